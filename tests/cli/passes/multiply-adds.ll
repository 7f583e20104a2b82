; RUN: %pass=multiply-adds | FileCheck %s
; What may be fused but not regrouped is fused here. The rest is left to the driver, or must stay.

target triple = "spir"

; CHECK-LABEL: @subtracted(
; CHECK: [[NEGATED:%.+]] = fneg float %a
; CHECK-NEXT: call float @llvm.fmuladd.f32(float [[NEGATED]], float %b, float %c)
define spir_func float @subtracted(float %a, float %b, float %c) {
  %product = fmul contract float %a, %b
  %result = fsub contract float %c, %product
  ret float %result
}

; CHECK-LABEL: @roundedProduct(
; CHECK-NEXT: fmul float
; CHECK-NEXT: fadd contract float
; CHECK-NEXT: ret
define spir_func float @roundedProduct(float %a, float %b, float %c) {
  %product = fmul float %a, %b
  %result = fadd contract float %product, %c
  ret float %result
}

; CHECK-LABEL: @regroupable(
; CHECK-NEXT: fmul reassoc contract float
; CHECK-NEXT: fadd reassoc contract float
; CHECK-NEXT: ret
define spir_func float @regroupable(float %a, float %b, float %c) {
  %product = fmul reassoc contract float %a, %b
  %result = fadd reassoc contract float %product, %c
  ret float %result
}
