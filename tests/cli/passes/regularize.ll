; RUN: %pass=regularize | FileCheck %s
; RUN: %pass=regularize --target=opencl | FileCheck %s --check-prefix=OPENCL
; Types and operations become those that the target has.

target triple = "spir"

; CHECK-LABEL: @remainder(
; CHECK-NEXT: [[QUOTIENT:%.+]] = sdiv i32 %a, %b
; CHECK-NEXT: [[PRODUCT:%.+]] = mul i32 [[QUOTIENT]], %b
; CHECK-NEXT: sub i32 %a, [[PRODUCT]]
; OPENCL: srem i32 %a, %b
define spir_func i32 @remainder(i32 %a, i32 %b) {
  %result = srem i32 %a, %b
  ret i32 %result
}

; CHECK-LABEL: @longVector(
; CHECK-COUNT-8: add i32
; OPENCL: add <8 x i32>
define spir_func <8 x i32> @longVector(<8 x i32> %a, <8 x i32> %b) {
  %result = add <8 x i32> %a, %b
  ret <8 x i32> %result
}

; CHECK-LABEL: @oddWidth(
; CHECK-NOT: i24
; CHECK: mul i32
; CHECK: and i32 {{%.+}}, 16777215
; OPENCL-NOT: i24
define spir_func i32 @oddWidth(i32 %x) {
  %narrow = trunc i32 %x to i24
  %square = mul i24 %narrow, %narrow
  %result = zext i24 %square to i32
  ret i32 %result
}
