; RUN: %pass=float-order | FileCheck %s
; A kernel that passes a float through a volatile variable may no longer regroup. Others still may.

target triple = "spir"

; CHECK-LABEL: @compensated(
; CHECK: fadd nsz float %a, %b
; CHECK: fsub nsz float %kept, %a
define spir_kernel void @compensated(ptr addrspace(1) %out, float %a, float %b) {
  %slot = alloca float
  %sum = fadd reassoc nsz float %a, %b
  store volatile float %sum, ptr %slot
  %kept = load volatile float, ptr %slot
  %error = fsub reassoc nsz float %kept, %a
  store float %error, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @flagged(
; CHECK: fadd reassoc nsz float %a, %b
define spir_kernel void @flagged(ptr addrspace(1) %out, ptr addrspace(1) %flag, float %a, float %b) {
  %sum = fadd reassoc nsz float %a, %b
  store float %sum, ptr addrspace(1) %out
  store volatile i32 1, ptr addrspace(1) %flag
  ret void
}
