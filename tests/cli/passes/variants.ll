; RUN: %pass=variants --variants | FileCheck %s --implicit-check-not=one.distinct
; RUN: %pass=variants | not grep distinct
; A kernel with several buffers gets a copy in which they differ.

target triple = "spir"

; CHECK: @two(ptr addrspace(1) %a, ptr addrspace(1) %b)
; CHECK: @two.distinct(ptr addrspace(1) align 16 "clast.distinct" %a, ptr addrspace(1) align 16 "clast.distinct" %b)
define spir_kernel void @two(ptr addrspace(1) %a, ptr addrspace(1) %b) {
  %value = load i32, ptr addrspace(1) %b
  store i32 %value, ptr addrspace(1) %a
  ret void
}

define spir_kernel void @one(ptr addrspace(1) %a) {
  store i32 1, ptr addrspace(1) %a
  ret void
}
