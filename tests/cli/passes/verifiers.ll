; Each verifier refuses IR that its phase has not seen, and accepts what the phase makes of it.
; RUN: not %pass=verify-prepare 2>&1 | grep 'internal error: a phase left a call of a kernel'
; RUN: not %pass=verify-simplify 2>&1 | grep 'a floating-point operation of the library: .*frem'
; RUN: not %pass=verify-lower 2>&1 | grep 'an operation on a pointer: .*getelementptr'
; RUN: not %pass=verify-legalize 2>&1 | grep 'arithmetic on a type that the target lacks: .*i24'
; RUN: not %pass=verify-arrange 2>&1 | grep 'a branch outside the structure'
; RUN: not %pass=verify-lower --target=opencl 2>&1 | grep 'an atomic instruction'
; RUN: clast %s --validate --time-report 2>&1 | FileCheck %s
; RUN: clast %s --validate --target=opencl
; RUN: clast %s --time-report 2>&1 | not grep verify-
; CHECK: verify-prepare
; CHECK-NEXT: = phase prepare
; CHECK: verify-simplify
; CHECK: verify-lower
; CHECK: verify-legalize
; CHECK: clspv-hacks
; CHECK: check
; CHECK: verify-arrange
; CHECK: write

target triple = "spir"

define spir_kernel void @inner(ptr addrspace(1) %out, float %x, i32 %n) {
entry:
  %rest = frem float %x, 3.0
  %place = getelementptr float, ptr addrspace(1) %out, i32 %n
  %narrow = trunc i32 %n to i24
  %square = mul i24 %narrow, %narrow
  %odd = icmp ult i24 %square, 9
  br i1 %odd, label %write, label %count
write:
  store float %rest, ptr addrspace(1) %place
  ret void
count:
  %old = atomicrmw add ptr addrspace(1) %out, i32 1 monotonic
  ret void
}

define spir_kernel void @outer(ptr addrspace(1) %out, i32 %n) {
  call spir_func void @inner(ptr addrspace(1) %out, float 7.0, i32 %n)
  ret void
}
