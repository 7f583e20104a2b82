; RUN: %pass=bindings -pod-pushconstant -max-pushconstant-size=256 | grep @k
; RUN: not %pass=bindings -pod-pushconstant 2>&1 | FileCheck %s
; This pass leaves the IR alone, and refuses values that do not fit the place that was asked for.

target triple = "spir"

; CHECK: error: the arguments of kernel 'k' do not fit in the 128 bytes of push constants
define spir_kernel void @k(i8 %padded, <16 x i32> %first, i32 %last) {
  ret void
}
