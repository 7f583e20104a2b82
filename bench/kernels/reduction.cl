// Each work-group leaves the sum of its share of the input.
kernel void reduce(global const float *in, global float *sums, local float *scratch, uint count) {
  uint lid = get_local_id(0);
  float sum = 0.0f;
  for (uint i = get_global_id(0); i < count; i += get_global_size(0))
    sum += in[i];
  scratch[lid] = sum;
  for (uint stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lid < stride)
      scratch[lid] += scratch[lid + stride];
  }
  if (lid == 0)
    sums[get_group_id(0)] = scratch[0];
}
