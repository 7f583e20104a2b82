#pragma once

#include <string_view>

namespace clast::frontend {

/// OpenCL C that the front end puts before every source: Clang's header, and the built-ins that
/// Clang's table lacks.
inline constexpr std::string_view declarations = R"(
// The header has a macro whose name OpenCL leaves to programs.
#pragma push_macro("MAX_WORK_DIM")
#undef MAX_WORK_DIM
#include <opencl-c-base.h>
#pragma pop_macro("MAX_WORK_DIM")
#pragma clang system_header
// Older compilers let `register` pass, and `static` and `extern` before OpenCL C 1.2.
#pragma OPENCL EXTENSION cl_clang_storage_class_specifiers : enable
// Clang's own takes the result for a bool if the pointer has an address space.
#define __builtin_assume_aligned(pointer, ...) (1 ? (pointer) : 0)
#ifdef cl_arm_integer_dot_product_int8
#define __CLAST_BUILTIN __attribute__((overloadable, const))
__CLAST_BUILTIN uint arm_dot(uchar4, uchar4);
__CLAST_BUILTIN int arm_dot(char4, char4);
__CLAST_BUILTIN uint arm_dot_acc(uchar4, uchar4, uint);
__CLAST_BUILTIN int arm_dot_acc(char4, char4, int);
__CLAST_BUILTIN uint arm_dot_acc(ushort2, ushort2, uint);
__CLAST_BUILTIN int arm_dot_acc(short2, short2, int);
__CLAST_BUILTIN uint arm_dot_acc_sat(uchar4, uchar4, uint);
__CLAST_BUILTIN int arm_dot_acc_sat(char4, char4, int);
#undef __CLAST_BUILTIN
#endif
#ifdef __CLAST_VULKAN__
// clspv's loads of halves that are kept in words.
#define __CLAST_LOADS(space) \
  __attribute__((overloadable)) float2 __clspv_vloada_half2(size_t, const space uint *); \
  __attribute__((overloadable)) float4 __clspv_vloada_half4(size_t, const space uint2 *);
__CLAST_LOADS(global) __CLAST_LOADS(constant) __CLAST_LOADS(local) __CLAST_LOADS(private)
#undef __CLAST_LOADS
#endif
#if defined(__CLAST_VULKAN__) && defined(__IMAGE_SUPPORT__)
// The number is an ArgumentProperty.
int __clast_image_property(int, ...) __attribute__((const));
int __clast_sampler_property(int, sampler_t) __attribute__((const));
#define clast_image_srgb_channel_order(image) __clast_image_property(9, image)
#define clast_sampler_address_mode(sampler) __clast_sampler_property(10, sampler)
#define clast_sampler_normalized_coords(sampler) __clast_sampler_property(11, sampler)
#define clast_sampler_needs_snap(sampler) __clast_sampler_property(12, sampler)
#define clast_sampler_filter_mode(sampler) __clast_sampler_property(20, sampler)
#define clast_image_is_flat(image) __clast_image_property(14, image)
#define clast_image_flat_offset(image) __clast_image_property(16, image)
#define clast_image_flat_width(image) __clast_image_property(17, image)
#define clast_image_flat_height(image) __clast_image_property(18, image)
#define clast_image_flat_pitch(image) __clast_image_property(19, image)
#endif
)";

} // namespace clast::frontend
