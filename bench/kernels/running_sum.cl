// Work-items of a group hand values on through a buffer: each round adds the one at twice the distance.
kernel void accumulate(global const uint *in, global uint *out, global uint *spare) {
  int i = get_global_id(0);
  out[i] = in[i];
  for (int distance = 1; distance < get_local_size(0); distance *= 2) {
    barrier(CLK_GLOBAL_MEM_FENCE);
    spare[i] = out[i] + (get_local_id(0) >= distance ? out[i - distance] : 0);
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[i] = spare[i];
  }
}
