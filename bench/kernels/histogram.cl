#define BINS 256

kernel void clear(global uint *bins) { bins[get_global_id(0)] = 0; }

kernel void histogram(global const uchar4 *bytes, global uint *bins, uint count) {
  local uint partial[BINS];
  for (uint i = get_local_id(0); i < BINS; i += get_local_size(0))
    partial[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = get_global_id(0); i < count; i += get_global_size(0)) {
    uchar4 four = bytes[i];
    atomic_inc(&partial[four.x]);
    atomic_inc(&partial[four.y]);
    atomic_inc(&partial[four.z]);
    atomic_inc(&partial[four.w]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = get_local_id(0); i < BINS; i += get_local_size(0))
    atomic_add(&bins[i], partial[i]);
}
