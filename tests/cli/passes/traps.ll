; RUN: %pass=traps | FileCheck %s
; A trap becomes a return, and its callers return too before they do anything else.

target triple = "spir"

declare void @llvm.trap()

; CHECK-LABEL: @require(
; CHECK: fail:
; CHECK-NOT: {{llvm.trap|unreachable}}
; CHECK: ret void
define spir_func void @require(i1 %holds) {
  br i1 %holds, label %done, label %fail
done:
  ret void
fail:
  call void @llvm.trap()
  unreachable
}

; CHECK-LABEL: @caller(
; CHECK: call spir_func void @require(
; CHECK-NOT: store
; CHECK: br i1
; CHECK: store i32 %x
define spir_kernel void @caller(ptr addrspace(1) %out, i32 %x) {
  %positive = icmp sgt i32 %x, 0
  call spir_func void @require(i1 %positive)
  store i32 %x, ptr addrspace(1) %out
  ret void
}
