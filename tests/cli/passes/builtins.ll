; RUN: %pass=builtins | FileCheck %s --check-prefix=VULKAN
; RUN: %pass=builtins --target=opencl | FileCheck %s --check-prefix=OPENCL
; A built-in becomes an intrinsic for Vulkan, and a SPIR-V instruction for OpenCL.

target triple = "spir"

declare spir_func i32 @_Z3maxjj(i32, i32)

; VULKAN: call i32 @llvm.umax.i32(i32 %a, i32 %b)
; OPENCL: call spir_func i32 @{{.*}}__spirv_ocl_u_max{{.*}}(i32 %a, i32 %b)
define spir_func i32 @larger(i32 %a, i32 %b) {
  %result = call spir_func i32 @_Z3maxjj(i32 %a, i32 %b)
  ret i32 %result
}
