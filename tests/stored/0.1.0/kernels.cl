// The source of the stored files. Each kernel runs as one work-group of 8.

constant int primes[8] = {2, 3, 5, 7, 11, 13, 17, 19};
global int calls = 100;
global int *global latest = &calls;

typedef struct {
  int add;
  float scale;
} Step;

kernel void values(global int *out, const global int *in, local int *tile, Step step) {
  size_t i = get_local_id(0);
  tile[i] = in[i] * primes[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = tile[7 - i] * step.scale + step.add + get_global_id(0) - i;
}

kernel void addresses(global int *out, global int *a, global int *b) {
  int i = get_local_id(0);
  global int *volatile kept = (i & 1) && b ? b : a;
  size_t number = (size_t)(kept + i);
  out[i] = 1000 * (a == b) + 100 * (b == 0) + *(global int *)number;
}

kernel void variables(global int *out) {
  if (get_local_id(0) == 0)
    *out = ++*latest;
}

kernel void prints(global int *in) {
  if (get_local_id(0) == 2)
    printf("%s %d %.1f %v2hld\n", "stored", in[2], 0.5f, (int2)(3, 4));
}

constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void images(write_only image2d_t out, read_only image2d_t in, sampler_t given) {
  int2 at = (int2)(get_local_id(0), 0);
  float4 sum = read_imagef(in, edge, at + 1) + read_imagef(in, given, at - (int2)(1, 0));
  write_imagef(out, at, sum + 100 * get_image_width(in) + (get_image_channel_order(in) == CLK_R) * 1000);
}
