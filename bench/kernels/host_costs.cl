// Kernels that do next to nothing, but whose runs can be counted.

kernel void bump(global uint *counts) { counts[get_global_id(0)] += 1; }

kernel void bump_through_local(global uint *counts, local uint *staged) {
  size_t lane = get_local_id(0);
  staged[lane] = counts[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  counts[get_global_id(0)] = staged[get_local_size(0) - 1 - lane] + 1;
}

#ifndef TRIPS
#define TRIPS 60000
#endif

// Takes long on a small part of a device. `x` tends to 1000.
kernel void bump_slowly(global uint *counts) {
  float x = counts[get_global_id(0)];
  for (int i = 0; i < TRIPS; i++)
    x = x * 0.999f + 1;
  counts[get_global_id(0)] += x > 0;
}
