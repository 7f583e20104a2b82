; RUN: not %pass=check-calls 2>&1 | FileCheck %s --implicit-check-not=unused
; A function without a body is an error only if it is called.

target triple = "spir"

declare spir_func void @unused()
declare spir_func void @missing()

; CHECK: error: undefined function 'missing'
define spir_kernel void @caller() {
  call spir_func void @missing()
  ret void
}
