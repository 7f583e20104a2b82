; RUN: not %pass=verify-arrange --target=opencl 2>&1 | grep 'a block ahead of its dominator'
; RUN: %pass=control-flow,verify-arrange --target=opencl | FileCheck %s --implicit-check-not=never
; Blocks follow their dominators, and those that nothing reaches go.

target triple = "spir"

; CHECK: middle:
; CHECK: last:
define spir_func void @backwards() {
entry:
  br label %middle
last:
  ret void
never:
  br label %last
middle:
  br label %last
}
