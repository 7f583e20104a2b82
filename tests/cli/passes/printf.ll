; RUN: %pass=printf | FileCheck %s --implicit-check-not='call {{.*}}@printf'
; A call takes room in the buffer, and writes its record there or notes that it is lost.

target triple = "spir"

@format = private addrspace(2) constant [4 x i8] c"%d\0A\00"
declare spir_func i32 @printf(ptr addrspace(2), ...)

; CHECK-DAG: call ptr addrspace(1) @clast.printf
; CHECK-DAG: atomicrmw add
; CHECK-DAG: i32 1234
; CHECK-DAG: call void @clast.note_fault
define spir_kernel void @k(i32 %x) {
  call spir_func i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @format, i32 1234)
  ret void
}
