; RUN: %pass=limit-private-memory --limit-private-memory | FileCheck %s
; The largest variables leave, until the rest of a kernel's and its helpers' fit.

target triple = "spir"

; CHECK: @large = internal global [8000 x i8] undef, align 4 #[[MARK:[0-9]+]]
; CHECK-NOT: internal global
; CHECK: %medium = alloca
; CHECK: %small = alloca
; CHECK: %alone = alloca
; CHECK: attributes #[[MARK]] = { "clast.private-buffer" }
define internal void @helper() {
  %medium = alloca [1500 x i32]
  ret void
}

define spir_kernel void @over() {
  %large = alloca [2000 x i32]
  %small = alloca [1000 x i32]
  call void @helper()
  ret void
}

define spir_kernel void @within() {
  %alone = alloca [3000 x i32]
  ret void
}
