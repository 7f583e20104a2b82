; RUN: %pass=clean-up | FileCheck %s
; The forms that drivers get wrong give way to equal ones.

target triple = "spir"

; widen-narrow-casts
; CHECK-LABEL: @lowByte(
; CHECK-NEXT: and i32 %x, 255
; CHECK-NEXT: ret
define spir_func i32 @lowByte(i32 %x) {
  %byte = trunc i32 %x to i8
  %wide = zext i8 %byte to i32
  ret i32 %wide
}

; select-by-minimum
; CHECK-LABEL: @least(
; CHECK-NEXT: @llvm.smin.i32(i32 %x, i32 %y)
; CHECK-NEXT: ret
define spir_func i32 @least(i32 %x, i32 %y) {
  %less = icmp slt i32 %x, %y
  %result = select i1 %less, i32 %x, i32 %y
  ret i32 %result
}

; narrow-comparisons
; CHECK-LABEL: @isSmall(
; CHECK-NEXT: icmp slt i32 %x, 7
; CHECK-NEXT: ret
define spir_func i1 @isSmall(i32 %x) {
  %wide = sext i32 %x to i64
  %result = icmp slt i64 %wide, 7
  ret i1 %result
}
