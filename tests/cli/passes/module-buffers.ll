; RUN: %pass=printf,module-buffers -physical-storage-buffers | FileCheck %s
; RUN: %pass=printf,module-buffers | not grep inttoptr
; With device addresses, printf's buffer is reached by one from the push constants.

target triple = "spir64"

@format = private addrspace(2) constant [4 x i8] c"%d\0A\00"
declare spir_func i32 @printf(ptr addrspace(2), ...)

; CHECK-DAG: call i32 @clast.range.100
; CHECK-DAG: inttoptr i64
define spir_kernel void @k() {
  call spir_func i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @format, i32 1234)
  ret void
}
