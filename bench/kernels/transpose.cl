#define TILE 32
#define ROW_STEP 8

// A work-group is TILE by ROW_STEP.
kernel void transpose(global const float *in, global float *out, int width, int height) {
  local float tile[TILE][TILE + 1];
  int x = get_local_id(0);
  int left = get_group_id(0) * TILE;
  int top = get_group_id(1) * TILE;
  for (int y = get_local_id(1); y < TILE; y += ROW_STEP)
    tile[y][x] = in[(top + y) * width + left + x];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int y = get_local_id(1); y < TILE; y += ROW_STEP)
    out[(left + y) * height + top + x] = tile[x][y];
}
