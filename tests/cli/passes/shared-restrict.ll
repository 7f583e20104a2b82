; RUN: %pass=shared-restrict | FileCheck %s
; Where a barrier can run, `noalias` gives way to a promise that other work-items may share.

target triple = "spir"

declare spir_func void @_Z7barrierj(i32) convergent

; CHECK: @waits(ptr addrspace(1) "clast.distinct" %p)
; CHECK-NEXT: call spir_func void @_Z7barrierj(i32 2){{$}}
define spir_func void @waits(ptr addrspace(1) noalias %p) {
  call spir_func void @_Z7barrierj(i32 2), !noalias !0
  ret void
}

; CHECK: @calls(ptr addrspace(1) "clast.distinct" %p)
define spir_kernel void @calls(ptr addrspace(1) noalias %p) {
  call spir_func void @waits(ptr addrspace(1) %p)
  ret void
}

; CHECK: @alone(ptr addrspace(1) noalias %p)
define spir_kernel void @alone(ptr addrspace(1) noalias %p) {
  store i32 1, ptr addrspace(1) %p
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
