; RUN: %pass=specialize | FileCheck %s
; A function is copied for each object that it is called with, and no more often.

target triple = "spir"

define internal spir_func void @clear(ptr addrspace(1) %p) {
  store i32 0, ptr addrspace(1) %p
  ret void
}

; CHECK: call spir_func void [[OF_A:@clear[.0-9]*]](ptr addrspace(1) %a)
; CHECK: call spir_func void [[OF_A]](ptr addrspace(1) %next)
; CHECK-NOT: [[OF_A]](
; CHECK: (ptr addrspace(1) %b)
define spir_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b) {
  call spir_func void @clear(ptr addrspace(1) %a)
  %next = getelementptr i32, ptr addrspace(1) %a, i32 1
  call spir_func void @clear(ptr addrspace(1) %next)
  call spir_func void @clear(ptr addrspace(1) %b)
  ret void
}
