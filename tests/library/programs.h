#pragma once

#include <string>

namespace clast::test {

/// A kernel with one argument of each sort, and a literal sampler.
inline const std::string shade = R"(
constant sampler_t nearest =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
kernel void shade(global float4 *out, float gain, read_only image2d_t in, local float *tile,
                  uint row) {
  tile[get_local_id(0)] = gain;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = tile[0] * read_imagef(in, nearest, (int2)((int)row));
})";

/// The sampler of `shade` is the second.
inline const std::string samplerMap =
    "CLK_FILTER_LINEAR | CLK_ADDRESS_REPEAT | CLK_NORMALIZED_COORDS_TRUE,\n"
    "CLK_ADDRESS_CLAMP_TO_EDGE | CLK_NORMALIZED_COORDS_FALSE | CLK_FILTER_NEAREST\n";

/// Has an error at line 2, column 10.
inline const std::string faulty = "kernel void k(global int *out) {\n  *out = oops;\n}\n";

} // namespace clast::test
