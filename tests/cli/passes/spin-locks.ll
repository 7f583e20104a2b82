; RUN: %pass=spin-locks | FileCheck %s
; The code that holds a lock becomes part of the loop that takes it.

target triple = "spir"

; A branch back, which is never taken, follows the release.
; CHECK: atomicrmw xchg ptr addrspace(1) %lock, i32 0 release
; CHECK-NOT: ret void
; CHECK: br i1 {{%.+}}, label %take, label
define spir_kernel void @count(ptr addrspace(1) %lock, ptr addrspace(1) %cell) {
entry:
  br label %take
take:
  %held = atomicrmw xchg ptr addrspace(1) %lock, i32 1 acquire
  %free = icmp eq i32 %held, 0
  br i1 %free, label %inside, label %take
inside:
  %old = load i32, ptr addrspace(1) %cell
  %new = add i32 %old, 1
  store i32 %new, ptr addrspace(1) %cell
  %released = atomicrmw xchg ptr addrspace(1) %lock, i32 0 release
  ret void
}
