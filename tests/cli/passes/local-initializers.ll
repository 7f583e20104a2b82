; RUN: %pass=local-initializers | FileCheck %s
; A kernel copies in the initial values of the local variables that it uses, before it reads them.

target triple = "spir"

; CHECK: @count = {{.*}}addrspace(3) global i32 undef
; CHECK: [[SOURCE:@.+]] = internal addrspace(2) constant i32 7
@count = internal addrspace(3) global i32 7

; CHECK-LABEL: @reader(
; CHECK-DAG: getelementptr i32, ptr addrspace(2) [[SOURCE]]
; CHECK-DAG: getelementptr i32, ptr addrspace(3) @count
; CHECK: store i32 {{%.+}}, ptr addrspace(3)
; Opcode 224 is OpControlBarrier.
; CHECK: call void @clast.op.224.
; CHECK-NEXT: %value = load i32, ptr addrspace(3) @count
define spir_kernel void @reader(ptr addrspace(1) %out) {
  %value = load i32, ptr addrspace(3) @count
  store i32 %value, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @bystander(
; CHECK-NEXT: store i32 1
; CHECK-NEXT: ret
define spir_kernel void @bystander(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  ret void
}
