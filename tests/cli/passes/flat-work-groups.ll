; RUN: %pass=builtins,flat-work-groups | FileCheck %s
; Beside a subgroup function, LocalInvocationId, 27, is computed from LocalInvocationIndex, 29.

target triple = "spir"

declare spir_func i32 @_Z12get_local_idj(i32)
declare spir_func i32 @_Z15sub_group_electv() convergent

; CHECK-NOT: @clast.builtin.27.
; CHECK: [[INDEX:%.+]] = call i32 @clast.builtin.29.
; CHECK: udiv i32 [[INDEX]]
; CHECK-NOT: @clast.builtin.27.
; CHECK: store i32
define spir_kernel void @k(ptr addrspace(1) %out) {
  %id = call spir_func i32 @_Z12get_local_idj(i32 1)
  %elected = call spir_func i32 @_Z15sub_group_electv()
  %sum = add i32 %id, %elected
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
