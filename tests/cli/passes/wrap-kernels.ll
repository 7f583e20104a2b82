; RUN: %pass=wrap-kernels | FileCheck %s
; A kernel that is also called becomes a function behind a new kernel.

target triple = "spir"

; CHECK-DAG: define {{.*}}spir_kernel void @inner(
; CHECK-DAG: define internal spir_func void @[[BODY:[^(]+]](
define spir_kernel void @inner(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  ret void
}

; CHECK: spir_kernel void @outer(
; CHECK-NEXT: call spir_func void @[[BODY]](
define spir_kernel void @outer(ptr addrspace(1) %out) {
  call spir_func void @inner(ptr addrspace(1) %out)
  ret void
}
