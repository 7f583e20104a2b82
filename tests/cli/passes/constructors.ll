; RUN: %pass=constructors | FileCheck %s --implicit-check-not=llvm.global_ctors
; What a constructor computes becomes the variable's initial value.

target triple = "spir"

; The bytes of 42.
; CHECK: @answer = {{.*}}addrspace(1) global {{.*}}c"*\00\00\00"
@answer = addrspace(1) global i32 6
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @construct, ptr null }]

define internal spir_func void @construct() {
  %before = load i32, ptr addrspace(1) @answer
  %after = mul i32 %before, 7
  store i32 %after, ptr addrspace(1) @answer
  ret void
}
