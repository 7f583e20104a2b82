; RUN: %pass=unpack-arguments,interface-reads | FileCheck %s
; A value's words are loaded from their block, and the kernel loses its parameters.

target triple = "spir"

; CHECK: @k.values = {{.*}}[2 x i32]
; CHECK: define {{.*}}void @k()
; CHECK: [[WORD:%.+]] = call ptr @clast.element{{.*}}(ptr @k.values, i32 1)
; CHECK: load i32, ptr [[WORD]]
define spir_kernel void @k(ptr addrspace(1) %out, i32 %unread, i32 %value) {
  store i32 %value, ptr addrspace(1) %out
  ret void
}
