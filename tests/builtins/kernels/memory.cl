#include "check.h"

TEST(vectors_need_only_their_elements_alignment) {
  global uchar *bytes = (global uchar *)scratch;
  for (int i = 0; i < 40; ++i)
    bytes[i] = HIDE(i);
  CHECK_ALL(vload3(2, bytes + 1), (uchar3)(7, 8, 9));
  CHECK_ALL(vload16(1, bytes + 3).s0f, (uchar2)(19, 34));
  vstore3((ushort3)0xffff, 1, (global ushort *)bytes);
  CHECK_ALL(vload8(0, bytes + 5), (uchar8)(5, 255, 255, 255, 255, 255, 255, 12));

  float values[7] = {0};
  vstore3(HIDE((float3)(1, 2, 3)), HIDE(1), values);
  CHECK_ALL(vload4(0, values + 3), (float4)(1, 2, 3, 0));
}

TEST(aligned_triples_of_halves_take_four_places) {
  global half *halves = (global half *)(scratch + 16);
  vstorea_half3(HIDE((float3)(1, 2, 3)), 1, halves);
  vstore_half3_rtz(HIDE((float3)(4, 5, 6.003f)), 0, halves);
  CHECK_ALL(vload_half8(0, halves), (float8)(4, 5, 6, 0, 1, 2, 3, 0));
  CHECK_ALL(vload_half3(1, halves), (float3)(0, 1, 2));
  CHECK_ALL(vloada_half3(1, halves), (float3)(1, 2, 3));
}

TEST(address_spaces) {
  local uint shared;
  uint own;
  for (int space = HIDE(0); space < 3; ++space) {
    uint *pointer = space == 0 ? (uint *)scratch : space == 1 ? (uint *)&shared : (uint *)&own;
    CHECK(to_global(pointer) == (space == 0 ? scratch : NULL));
    CHECK(to_local(pointer) == (space == 1 ? &shared : NULL));
    CHECK((to_private(pointer) != NULL) == (space == 2));
    CHECK(space == 2 || get_fence(pointer) == (space ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE));
  }
}
