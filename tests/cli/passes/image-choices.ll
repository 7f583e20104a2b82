; RUN: %pass=image-choices | FileCheck %s
; A read of a chosen image becomes a choice between reads.

target triple = "spir"

declare spir_func <4 x float> @_Z11read_imagef14ocl_image2d_roDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), <2 x i32>)

; CHECK: {{br i1|switch}}
; CHECK-DAG: call {{.*}}read_imagef{{.*}} %a,
; CHECK-DAG: call {{.*}}read_imagef{{.*}} %b,
; CHECK: phi <4 x float>
define spir_kernel void @k(ptr addrspace(1) %out, i32 %which,
                           target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %a,
                           target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %b) {
  %first = icmp eq i32 %which, 0
  %image = select i1 %first, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %a,
                             target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %b
  %texel = call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_roDv2_i(
      target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, <2 x i32> zeroinitializer)
  store <4 x float> %texel, ptr addrspace(1) %out
  ret void
}
