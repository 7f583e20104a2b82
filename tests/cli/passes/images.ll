; RUN: %pass=images | FileCheck %s
; A read without a sampler becomes OpImageFetch, 95, of a variable.

target triple = "spir"

declare spir_func <4 x float> @_Z11read_imagef14ocl_image2d_roDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), <2 x i32>)

; CHECK: [[PLACE:%.+]] = call ptr @clast.element{{.*}}(ptr @image)
; CHECK: [[IMAGE:%.+]] = load {{.*}} ptr [[PLACE]]
; CHECK: call <4 x float> @{{"?}}clast.op.95.{{.*}} [[IMAGE]],
define spir_kernel void @k(ptr addrspace(1) %out, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image) {
  %texel = call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_roDv2_i(
      target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, <2 x i32> zeroinitializer)
  store <4 x float> %texel, ptr addrspace(1) %out
  ret void
}
