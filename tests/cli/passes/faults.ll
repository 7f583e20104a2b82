; RUN: %pass=traps,faults | FileCheck %s --implicit-check-not='call {{.*}}note_fault'
; A fault is a bit in a variable. A trap's store is volatile, so that a host can share it at once.

target triple = "spir"

declare void @llvm.trap()

; CHECK: @clast.status = {{.*}} i32 0
; CHECK: [[BITS:%.+]] = or i32 {{%.+}}, 1
; CHECK: store volatile i32 [[BITS]]
define spir_kernel void @k() {
  call void @llvm.trap()
  unreachable
}
