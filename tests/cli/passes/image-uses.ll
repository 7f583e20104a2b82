; RUN: %pass=image-uses | grep 'define .*@k'
; RUN: echo 'CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR' > map
; RUN: not %pass=image-uses -samplermap=map 2>&1 | FileCheck %s
; This pass leaves the IR alone. It lists the literal samplers, and refuses one that the map lacks.

target triple = "spir"

declare spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32)
declare spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(
    target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), target("spirv.Sampler"), <2 x i32>)

; CHECK: error: this sampler is not in the sampler map
define spir_kernel void @k(ptr addrspace(1) %out,
                           target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image) {
  %sampler = call spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32 16)
  %texel = call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(
      target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, target("spirv.Sampler") %sampler,
      <2 x i32> zeroinitializer)
  store <4 x float> %texel, ptr addrspace(1) %out
  ret void
}
