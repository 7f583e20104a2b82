; RUN: %pass=builtins,work-group-size -cl-uniform-work-group-size | FileCheck %s
; A required size is a constant, in that kernel alone.

target triple = "spir"

declare spir_func i32 @_Z14get_local_sizej(i32)

; CHECK-LABEL: @fixed(
; CHECK: store i32 4,
define spir_kernel void @fixed(ptr addrspace(1) %out) !reqd_work_group_size !{i32 8, i32 4, i32 1} {
  %size = call spir_func i32 @_Z14get_local_sizej(i32 1)
  store i32 %size, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @free(
; CHECK: [[SIZE:%.+]] = call i32 @clast.work_item
; CHECK: store i32 [[SIZE]],
define spir_kernel void @free(ptr addrspace(1) %out) {
  %size = call spir_func i32 @_Z14get_local_sizej(i32 1)
  store i32 %size, ptr addrspace(1) %out
  ret void
}
