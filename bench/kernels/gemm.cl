#define TILE 32
#define ROWS_PER_ITEM 8
#define ROW_STEP (TILE / ROWS_PER_ITEM)

// c = a * b for square, row-major matrices. A work-group is TILE by ROW_STEP.
kernel void gemm(global const float *a, global const float *b, global float *c, int n) {
  local float tileA[TILE][TILE];
  local float tileB[TILE][TILE];
  int x = get_local_id(0);
  int y = get_local_id(1);
  int column = get_group_id(0) * TILE + x;
  int row = get_group_id(1) * TILE + y;

  float sums[ROWS_PER_ITEM];
  for (int w = 0; w < ROWS_PER_ITEM; w++)
    sums[w] = 0.0f;
  for (int t = 0; t < n; t += TILE) {
    for (int w = 0; w < ROWS_PER_ITEM; w++) {
      tileA[y + w * ROW_STEP][x] = a[(row + w * ROW_STEP) * n + t + x];
      tileB[y + w * ROW_STEP][x] = b[(t + y + w * ROW_STEP) * n + column];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; k++)
      for (int w = 0; w < ROWS_PER_ITEM; w++)
        sums[w] += tileA[y + w * ROW_STEP][k] * tileB[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int w = 0; w < ROWS_PER_ITEM; w++)
    c[(row + w * ROW_STEP) * n + column] = sums[w];
}
