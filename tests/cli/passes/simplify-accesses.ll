; RUN: %pass=simplify-accesses | FileCheck %s
; A struct is stored member by member, and a pointer goes into memory as an integer.

target triple = "spir"

; CHECK-LABEL: @pair(
; CHECK: store i32
; CHECK: store float
define spir_func void @pair(ptr addrspace(1) %out, { i32, float } %value) {
  store { i32, float } %value, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @pointer(
; CHECK: [[NUMBER:%.+]] = ptrtoint ptr addrspace(1) %p to i32
; CHECK: store i32 [[NUMBER]], ptr %slot
define spir_func void @pointer(ptr %slot, ptr addrspace(1) %p) {
  store ptr addrspace(1) %p, ptr %slot
  ret void
}
