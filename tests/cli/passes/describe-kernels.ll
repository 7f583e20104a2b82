; RUN: not %pass=describe-kernels 2>&1 | FileCheck %s --implicit-check-not=fits
; This pass leaves the IR alone, and refuses a kernel whose arguments it cannot list.

target triple = "spir"

define spir_kernel void @fits(ptr byval([8192 x i32]) %values) {
  ret void
}

; CHECK: error: the arguments of kernel 'large' take more than the limit
define spir_kernel void @large(ptr byval([8192 x i32]) %values, i32 %more) {
  ret void
}
