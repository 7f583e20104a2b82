; RUN: %pass=read-only-loads | FileCheck %s
; Only a buffer that no pointer of the kernel can write is read-only.

target triple = "spir"

; CHECK: %only.read = load {{.*}} !invariant.load
; CHECK: %also.written = load i32, ptr addrspace(1) %out, align 4{{$}}
; CHECK: %perhaps.shared = load i32, ptr addrspace(1) %any, align 4{{$}}
; CHECK: %constant = load {{.*}} !invariant.load
define spir_kernel void @k(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out,
                           ptr addrspace(1) %any, ptr addrspace(2) %table) {
  %only.read = load i32, ptr addrspace(1) %in
  %also.written = load i32, ptr addrspace(1) %out
  %perhaps.shared = load i32, ptr addrspace(1) %any
  %constant = load i32, ptr addrspace(2) %table
  store i32 1, ptr addrspace(1) %out
  ret void
}

; CHECK: %reached = load i32, ptr addrspace(1) %in, align 4{{$}}
define spir_kernel void @follows(ptr addrspace(1) "clast.distinct" %in, ptr addrspace(1) %list) {
  %pointer = load ptr addrspace(1), ptr addrspace(1) %list
  store i32 1, ptr addrspace(1) %pointer
  %reached = load i32, ptr addrspace(1) %in
  ret void
}
