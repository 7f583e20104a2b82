// One pass sorts by one digit: count_digits, a scan of the counts (scan.cl), then scatter.
#ifndef GROUP
#include "scan.cl"
#endif

#define DIGIT_BITS 4
#define DIGITS (1 << DIGIT_BITS)

uint digit_of(uint key, uint shift) { return (key >> shift) & (DIGITS - 1); }

kernel void count_digits(global const uint *keys, global uint *counts, uint shift) {
  local uint partial[DIGITS];
  uint lid = get_local_id(0);
  if (lid < DIGITS)
    partial[lid] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&partial[digit_of(keys[get_global_id(0)], shift)]);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lid < DIGITS)
    counts[lid * get_num_groups(0) + get_group_id(0)] = partial[lid];
}

uint inclusive_sum(local uint *sums, uint value) {
  uint lid = get_local_id(0);
  sums[lid] = value;
  for (uint stride = 1; stride < GROUP; stride *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lid >= stride)
      value += sums[lid - stride];
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[lid] = value;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return value;
}

kernel void scatter(global const uint *keys, global uint *sorted, global const uint *offsets,
                    uint shift) {
  local uint block[GROUP];
  local uint sums[GROUP];
  local uint starts[DIGITS];
  uint lid = get_local_id(0);
  uint key = keys[get_global_id(0)];
  for (uint bit = shift; bit < shift + DIGIT_BITS; bit++) {
    uint isSet = (key >> bit) & 1;
    uint setSoFar = inclusive_sum(sums, isSet);
    block[isSet ? GROUP - sums[GROUP - 1] + setSoFar - 1 : lid - setSoFar] = key;
    barrier(CLK_LOCAL_MEM_FENCE);
    key = block[lid];
  }
  uint digit = digit_of(key, shift);
  if (lid == 0 || digit != digit_of(block[lid - 1], shift))
    starts[digit] = lid;
  barrier(CLK_LOCAL_MEM_FENCE);
  sorted[offsets[digit * get_num_groups(0) + get_group_id(0)] + lid - starts[digit]] = key;
}
