; RUN: %pass=keep-in-loops | FileCheck %s
; A loop waits even if it learns only from `expected` whether it has the lock, as in SPIR-V that has
; been read. The volatile variable is no tie, since drivers see through it.

target triple = "spir"

declare spir_func i1 @_Z30atomic_compare_exchange_strongPU3AS1VU7_AtomiciPii(ptr addrspace(1), ptr, i32)
declare spir_func void @_Z12atomic_storePU3AS1VU7_Atomicii(ptr addrspace(1), i32)

; CHECK: call spir_func void @_Z12atomic_store
; CHECK-NOT: load volatile
; CHECK: br i1 {{%.+}}, label %loop, label
define spir_kernel void @k(ptr addrspace(1) %lock) {
entry:
  %expected = alloca i32
  %never = alloca i32
  br label %loop
loop:
  store i32 0, ptr %expected
  call spir_func i1 @_Z30atomic_compare_exchange_strongPU3AS1VU7_AtomiciPii(ptr addrspace(1) %lock, ptr %expected, i32 1)
  %found = load i32, ptr %expected
  %mine = icmp eq i32 %found, 0
  br i1 %mine, label %inside, label %latch
inside:
  call spir_func void @_Z12atomic_storePU3AS1VU7_Atomicii(ptr addrspace(1) %lock, i32 0)
  store i32 0, ptr %never
  %zero = load volatile i32, ptr %never
  %leaves = icmp eq i32 %zero, 0
  br i1 %leaves, label %done, label %latch
latch:
  br label %loop
done:
  ret void
}
