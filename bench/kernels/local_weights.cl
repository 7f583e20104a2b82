#define WEIGHTS 64
#define SUMS 16

// All work-items read the same weights from local memory, at indices that are constant.
kernel void weigh(global const float *weights, global const float *in, global float *out,
                  int rounds) {
  local float shared[WEIGHTS];
  float x = in[get_global_id(0)];
  float sums[SUMS] = {0};
  for (int round = 0; round < rounds; round++) {
    shared[get_local_id(0)] = weights[round * WEIGHTS + get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < WEIGHTS; i++)
      sums[i % SUMS] += x * shared[i];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int i = 0; i < SUMS; i++)
    out[i * get_global_size(0) + get_global_id(0)] = sums[i];
}
