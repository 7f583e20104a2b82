; RUN: %pass=endless-waits | FileCheck %s
; A loop that waits asks whether anyone has trapped, but only in a kernel that can.

target triple = "spir"

declare void @llvm.trap()

; CHECK-LABEL: @may_trap(
; CHECK: call i1 @clast.has_fault
; CHECK: load volatile
; CHECK: call void @clast.note_fault
define spir_kernel void @may_trap(ptr addrspace(1) %flag) {
entry:
  br label %wait
wait:
  %state = load volatile i32, ptr addrspace(1) %flag
  switch i32 %state, label %done [i32 0, label %wait
                                  i32 1, label %fail]
fail:
  call void @llvm.trap()
  unreachable
done:
  ret void
}

; CHECK-LABEL: @cannot(
; CHECK-NOT: call
; CHECK: ret void
define spir_kernel void @cannot(ptr addrspace(1) %flag) {
entry:
  br label %wait
wait:
  %state = load volatile i32, ptr addrspace(1) %flag
  switch i32 %state, label %done [i32 0, label %wait]
done:
  ret void
}
