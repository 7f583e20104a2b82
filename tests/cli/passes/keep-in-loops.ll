; RUN: %pass=keep-in-loops | FileCheck %s
; A subgroup operation that only some rounds reach gets an edge back to its loop, never taken.

target triple = "spir"

declare spir_func i32 @_Z15sub_group_electv() convergent
declare spir_func i32 @_Z32sub_group_non_uniform_reduce_addi(i32) convergent

; CHECK: %count = call
; CHECK-NOT: label %latch
; CHECK: br i1 {{%.+}}, label %loop, label
define spir_kernel void @k(ptr addrspace(1) %out) {
entry:
  br label %loop
loop:
  %elected = call spir_func i32 @_Z15sub_group_electv()
  %mine = icmp ne i32 %elected, 0
  br i1 %mine, label %work, label %latch
work:
  %count = call spir_func i32 @_Z32sub_group_non_uniform_reduce_addi(i32 1)
  store i32 %count, ptr addrspace(1) %out
  br label %latch
latch:
  br i1 %mine, label %done, label %loop
done:
  ret void
}
