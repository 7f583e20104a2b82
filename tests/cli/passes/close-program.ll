; RUN: %pass=close-program | FileCheck %s --implicit-check-not=@unused
; Only kernels stay visible, and what they do not reach goes.

target triple = "spir"

define spir_func void @unused() {
  ret void
}

; CHECK: define internal spir_func void @used(
define spir_func void @used() {
  ret void
}

; CHECK: define spir_kernel void @k(
define spir_kernel void @k() {
  call spir_func void @used()
  ret void
}
