; RUN: %pass=idle-lanes | FileCheck %s
; RUN: %pass=idle-lanes --stop-idle-lanes=false | not grep 'br i1'
; Lanes past the work-group's size return, and variables stay in the entry block.

target triple = "spir"

; CHECK: %variable = alloca i32
; CHECK-COUNT-2: icmp uge
; CHECK: br i1 {{%.+}}, label %[[IDLE:.+]], label %[[BODY:.+]]
; CHECK: [[BODY]]:
; CHECK-NEXT: store i32 1
; CHECK: [[IDLE]]:
; CHECK-NEXT: ret void
define spir_kernel void @k(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  %variable = alloca i32
  ret void
}
