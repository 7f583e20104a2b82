// A product of halves with sums in float. Each of a work-group's 2 by 4 subgroups has 4 by 4 tiles.

#define TILE 16
#define ITEMS 256
#define ROWS (8 * TILE)
#define COLUMNS (16 * TILE)
#define DEPTH 32
// In chunks of 8 halves. One more in each row spreads a tile over the banks of local memory.
#define A_WIDTH (DEPTH / 8)
#define B_WIDTH (COLUMNS / 8)
#define A_PITCH (A_WIDTH + 1)
#define B_PITCH (B_WIDTH + 1)
#define A_CHUNKS (ROWS * A_WIDTH / ITEMS)
#define B_CHUNKS (DEPTH * B_WIDTH / ITEMS)

// These are in `tiles.ll`, with the kernel. Strides count components.
typedef private struct Tiles *Tiles;
void load_a(Tiles tiles, local const ushort *from, int stride);
void load_b(Tiles tiles, int column, local const ushort *from, int stride);
void clear_sum(Tiles tiles, int row, int column);
void add_product(Tiles tiles, int row, int column);
void store_sum(Tiles tiles, int row, int column, global float *to, int stride);

// Constant indices keep the tiles in registers.
#define EACH_ROW(statement) ROW(0, statement) ROW(1, statement) ROW(2, statement) ROW(3, statement)
#define ROW(number, statement) { const int row = number; statement; }
#define EACH_COLUMN(statement) \
  COLUMN(0, statement) COLUMN(1, statement) COLUMN(2, statement) COLUMN(3, statement)
#define COLUMN(number, statement) { const int column = number; statement; }

void fetch(uint4 *chunks, int count, int width, global const uint4 *from, uint pitch) {
#pragma unroll
  for (int i = 0; i < count; ++i) {
    uint chunk = i * ITEMS + get_local_id(0);
    chunks[i] = from[chunk / width * pitch + chunk % width];
  }
}

void stage(const uint4 *chunks, int count, int width, local uint4 *to) {
#pragma unroll
  for (int i = 0; i < count; ++i) {
    uint chunk = i * ITEMS + get_local_id(0);
    to[chunk / width * (width + 1) + chunk % width] = chunks[i];
  }
}

void add_products(Tiles tiles, local const uint4 *a, local const uint4 *b) {
  EACH_COLUMN(load_b(tiles, column, (local const ushort *)(b + column * TILE / 8), B_PITCH * 8))
  EACH_ROW(load_a(tiles, (local const ushort *)(a + row * TILE * A_PITCH), A_PITCH * 8);
           EACH_COLUMN(add_product(tiles, row, column)))
}

void multiply_blocks(Tiles tiles, local uint4 *staged, global const uint4 *a,
                     global const uint4 *b, global float4 *c, uint n) {
  const uint pitch = n / 8;
  const uint top = get_sub_group_id() / 4 * 4 * TILE, left = get_sub_group_id() % 4 * 4 * TILE;
  local uint4 *stagedA = staged, *stagedB = staged + ROWS * A_PITCH;
  a += (uint)get_group_id(1) * ROWS * pitch;
  b += (uint)get_group_id(0) * B_WIDTH;
  EACH_ROW(EACH_COLUMN(clear_sum(tiles, row, column)))

  // The next blocks are on their way while these are multiplied.
  uint4 nextA[A_CHUNKS], nextB[B_CHUNKS];
  fetch(nextA, A_CHUNKS, A_WIDTH, a, pitch);
  fetch(nextB, B_CHUNKS, B_WIDTH, b, pitch);
  for (uint k = DEPTH; k <= n; k += DEPTH) {
    barrier(CLK_LOCAL_MEM_FENCE);
    stage(nextA, A_CHUNKS, A_WIDTH, stagedA);
    stage(nextB, B_CHUNKS, B_WIDTH, stagedB);
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint next = min(k, n - DEPTH);
    fetch(nextA, A_CHUNKS, A_WIDTH, a + next / 8, pitch);
    fetch(nextB, B_CHUNKS, B_WIDTH, b + next * pitch, pitch);
#pragma unroll
    for (int step = 0; step < DEPTH; step += TILE)
      add_products(tiles, stagedA + top * A_PITCH + step / 8, stagedB + step * B_PITCH + left / 8);
  }

  c += ((uint)get_group_id(1) * ROWS + top) * 2 * pitch + ((uint)get_group_id(0) * COLUMNS + left) / 4;
  EACH_ROW(EACH_COLUMN(store_sum(
      tiles, row, column, (global float *)(c + row * TILE * 2 * pitch + column * TILE / 4), 8 * pitch)))
}
