constant sampler_t nearest =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void shade(global float4 *out, float gain, read_only image2d_t in, local float *tile,
                  uint row) {
  tile[get_local_id(0)] = gain;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = tile[0] * read_imagef(in, nearest, (int2)(get_global_id(0), row));
}
