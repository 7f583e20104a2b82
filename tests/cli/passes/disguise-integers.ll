; RUN: %pass=disguise-integers | FileCheck %s
; Each pattern has one operand mixed with a zero that a driver cannot know. Others are left alone.

target triple = "spir"

; CHECK-LABEL: @plain(
; CHECK-NEXT: mul i32 %a, %b
; CHECK-NEXT: ret
define spir_func i32 @plain(i32 %a, i32 %b) {
  %product = mul i32 %a, %b
  ret i32 %product
}

; CHECK-LABEL: @overflowTest(
; CHECK: [[HIDDEN:%.+]] = xor i32 {{%.+}}, %product
; CHECK: udiv i32 [[HIDDEN]], %a
define spir_func i32 @overflowTest(i32 %a, i32 %b) {
  %product = mul i32 %a, %b
  %back = udiv i32 %product, %a
  ret i32 %back
}

; CHECK-LABEL: @signExtension(
; CHECK: [[HIDDEN:%.+]] = xor i64 {{%.+}}, %wide
; CHECK: icmp slt i64 [[HIDDEN]], %bound
define spir_func i1 @signExtension(i32 %x, i64 %bound) {
  %wide = sext i32 %x to i64
  %less = icmp slt i64 %wide, %bound
  ret i1 %less
}

; CHECK-LABEL: @atomicOperand(
; CHECK: [[HIDDEN:%.+]] = xor i32 {{%.+}}, %bits
; CHECK: atomicrmw xchg ptr addrspace(1) %p, i32 [[HIDDEN]]
define spir_func void @atomicOperand(ptr addrspace(1) %p, float %x) {
  %bits = bitcast float %x to i32
  %old = atomicrmw xchg ptr addrspace(1) %p, i32 %bits monotonic
  ret void
}
