; RUN: %pass=sequential-atomics | FileCheck %s
; Loads and stores that take part in the total order become updates.

target triple = "spir"

; CHECK-LABEL: @sequential(
; CHECK-NEXT: atomicrmw xchg ptr addrspace(1) %mine, i32 1 seq_cst
; CHECK-NEXT: atomicrmw or ptr addrspace(1) %other, i32 0 seq_cst
define spir_kernel void @sequential(ptr addrspace(1) %mine, ptr addrspace(1) %other) {
  store atomic i32 1, ptr addrspace(1) %mine seq_cst, align 4
  %seen = load atomic i32, ptr addrspace(1) %other seq_cst, align 4
  ret void
}

; CHECK-LABEL: @fenced(
; CHECK-NEXT: atomicrmw xchg ptr addrspace(1) %mine, i32 1 monotonic
; CHECK-NEXT: fence seq_cst
; CHECK-NEXT: atomicrmw or ptr addrspace(1) %other, i32 0 monotonic
define spir_kernel void @fenced(ptr addrspace(1) %mine, ptr addrspace(1) %other) {
  store atomic i32 1, ptr addrspace(1) %mine monotonic, align 4
  fence seq_cst
  %seen = load atomic i32, ptr addrspace(1) %other monotonic, align 4
  ret void
}

; CHECK-LABEL: @weaker(
; CHECK-NEXT: store atomic i32 1, ptr addrspace(1) %mine release
; CHECK-NEXT: load atomic i32, ptr addrspace(1) %other acquire
define spir_kernel void @weaker(ptr addrspace(1) %mine, ptr addrspace(1) %other) {
  store atomic i32 1, ptr addrspace(1) %mine release, align 4
  %seen = load atomic i32, ptr addrspace(1) %other acquire, align 4
  ret void
}
