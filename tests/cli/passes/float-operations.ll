; RUN: %pass=float-operations | FileCheck %s
; What Vulkan lacks, or does too roughly, comes from the library.

target triple = "spir"

; CHECK-LABEL: @remainder(
; CHECK-NEXT: call {{.*}}@__clast_fmod_f32(float %x, float %y)
define spir_func float @remainder(float %x, float %y) {
  %result = frem float %x, %y
  ret float %result
}

; CHECK-LABEL: @sum(
; CHECK-NEXT: fadd float %x, %y
define spir_func float @sum(float %x, float %y) {
  %result = fadd float %x, %y
  ret float %result
}
