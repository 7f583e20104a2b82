#define GROUP 256
#define BLOCK (2 * GROUP)

// Blelloch's exclusive scan of each block. `totals` gets the sum of each.
kernel void scan_blocks(global const uint *in, global uint *out, global uint *totals, uint count) {
  local uint tree[BLOCK];
  uint lid = get_local_id(0);
  uint first = get_group_id(0) * BLOCK + lid;
  uint second = first + GROUP;
  tree[lid] = first < count ? in[first] : 0;
  tree[lid + GROUP] = second < count ? in[second] : 0;

  uint stride = 1;
  for (uint active = GROUP; active > 0; active /= 2, stride *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lid < active)
      tree[stride * (2 * lid + 2) - 1] += tree[stride * (2 * lid + 1) - 1];
  }
  if (lid == 0) {
    totals[get_group_id(0)] = tree[BLOCK - 1];
    tree[BLOCK - 1] = 0;
  }
  for (uint active = 1; active <= GROUP; active *= 2) {
    stride /= 2;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lid < active) {
      uint left = stride * (2 * lid + 1) - 1;
      uint right = stride * (2 * lid + 2) - 1;
      uint carried = tree[left];
      tree[left] = tree[right];
      tree[right] += carried;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (first < count)
    out[first] = tree[lid];
  if (second < count)
    out[second] = tree[lid + GROUP];
}

kernel void add_offsets(global uint *values, global const uint *offsets, uint count) {
  uint i = get_global_id(0);
  if (i < count)
    values[i] += offsets[i / BLOCK];
}
