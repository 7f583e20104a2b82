; RUN: %pass=inline -O0 | FileCheck %s --implicit-check-not=call
; Even without optimization, no call returns a pointer.

target triple = "spir"

define internal spir_func ptr addrspace(1) @next(ptr addrspace(1) %p) noinline {
  %q = getelementptr i32, ptr addrspace(1) %p, i32 1
  ret ptr addrspace(1) %q
}

; CHECK: [[NEXT:%.+]] = getelementptr i32, ptr addrspace(1) %out, i32 1
; CHECK-NEXT: store i32 7, ptr addrspace(1) [[NEXT]]
define spir_kernel void @k(ptr addrspace(1) %out) {
  %p = call spir_func ptr addrspace(1) @next(ptr addrspace(1) %out)
  store i32 7, ptr addrspace(1) %p
  ret void
}
