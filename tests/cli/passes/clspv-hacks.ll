; RUN: %pass=clspv-hacks -hack-scf | FileCheck %s
; RUN: %pass=clspv-hacks | grep 'icmp slt'
; A signed comparison becomes an unsigned one, on request.

target triple = "spir"

; CHECK: [[A:%.+]] = xor i32 %a, -2147483648
; CHECK: [[B:%.+]] = xor i32 %b, -2147483648
; CHECK: icmp ult i32 [[A]], [[B]]
define spir_func i1 @less(i32 %a, i32 %b) {
  %result = icmp slt i32 %a, %b
  ret i1 %result
}
