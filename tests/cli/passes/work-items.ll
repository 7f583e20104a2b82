; RUN: %pass=builtins,work-items | FileCheck %s --implicit-check-not='call {{.*}}work_item'
; RUN: %pass=builtins,work-items -global-offset | FileCheck %s --check-prefixes=CHECK,OFFSET
; The global ID is Vulkan's GlobalInvocationId, 28, plus an offset if the host gives one.

target triple = "spir"

declare spir_func i32 @_Z13get_global_idj(i32)

; CHECK: [[IDS:%.+]] = call <3 x i32> @clast.builtin.28.
; CHECK: extractelement <3 x i32> [[IDS]], i{{32|64}} 1
; OFFSET: call i32 @clast.spec
; OFFSET: add i32
define spir_kernel void @k(ptr addrspace(1) %out) {
  %id = call spir_func i32 @_Z13get_global_idj(i32 1)
  store i32 %id, ptr addrspace(1) %out
  ret void
}
