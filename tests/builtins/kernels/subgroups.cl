#include "check.h"

#define LANE (int)get_sub_group_local_id()
#define SIZE (int)get_sub_group_size()

TEST(shape) {
  CHECK(work_group_reduce_add(LANE == 0 ? SIZE : 0) == get_local_size(0));
  CHECK(work_group_reduce_max(get_sub_group_id()) == get_num_sub_groups() - 1);
  CHECK(get_enqueued_num_sub_groups() == get_num_sub_groups());
  CHECK(LANE < SIZE && SIZE <= get_max_sub_group_size());
  CHECK(sub_group_elect() == (LANE == 0));
}

TEST(collectives) {
  CHECK(sub_group_reduce_add(1) == SIZE);
  CHECK(sub_group_scan_inclusive_add(0x80000000L) == (LANE + 1L) << 31);
  CHECK(sub_group_scan_exclusive_add(0.5f) == LANE * 0.5f);
  CHECK(sub_group_scan_exclusive_min((char)-LANE) == (LANE ? 1 - LANE : CHAR_MAX));
  CHECK(sub_group_scan_exclusive_max((short)LANE) == (LANE ? LANE - 1 : SHRT_MIN));
  CHECK(sub_group_reduce_max((uchar)(LANE + 128)) == SIZE + 127);
  CHECK(sub_group_clustered_reduce_add(LANE, 2) == ((LANE | 1) < SIZE ? 2 * (LANE | 1) - 1 : LANE));
  CHECK(sub_group_all(LANE + 1));
  CHECK(sub_group_any(LANE) == (SIZE > 1));
}

TEST(some_lanes) {
  if (LANE % 2 == 0)
    return;
  CHECK(sub_group_non_uniform_reduce_add(1UL) == SIZE / 2);
  CHECK(sub_group_non_uniform_scan_inclusive_mul(-1) == (LANE % 4 == 1 ? -1 : 1));
  CHECK(sub_group_non_uniform_scan_exclusive_logical_xor(LANE) == (LANE % 4 == 3));
  CHECK(sub_group_non_uniform_scan_exclusive_logical_and(0) == (LANE == 1));
  CHECK(sub_group_non_uniform_all_equal(LANE % 2));
  CHECK(sub_group_non_uniform_all_equal((float)LANE) == (SIZE < 4));
  CHECK(sub_group_broadcast_first((ulong)LANE << 32) == 1UL << 32);
}

TEST(ballots) {
  uint4 odd = sub_group_ballot(LANE % 2);
  CHECK(sub_group_ballot_bit_count(odd) == SIZE / 2);
  CHECK(sub_group_ballot_inclusive_scan(odd) == (LANE + 1) / 2);
  CHECK(sub_group_ballot_exclusive_scan(odd) == LANE / 2);
  CHECK(sub_group_inverse_ballot(odd) == LANE % 2 && !sub_group_ballot_bit_extract(odd, 0));
  CHECK(sub_group_ballot_find_lsb(get_sub_group_ge_mask()) == LANE);
  CHECK(sub_group_ballot_find_msb(get_sub_group_le_mask()) == LANE);
}

TEST(moves) {
  CHECK_ALL(sub_group_broadcast((char3)(LANE, 1, -LANE), SIZE - 1), (char3)(SIZE - 1, 1, 1 - SIZE));
  CHECK(sub_group_shuffle(-0x100000001L * LANE, SIZE - 1 - LANE) ==
        -0x100000001L * (SIZE - 1 - LANE));
  CHECK(sub_group_shuffle_xor(LANE, 1) == (LANE ^ 1) || (LANE ^ 1) >= SIZE);
  CHECK(sub_group_shuffle_up((float)LANE, 1) == LANE - 1 || LANE == 0);
  CHECK(sub_group_shuffle_down((short)LANE, 1) == LANE + 1 || LANE + 1 == SIZE);
  int before = (LANE - 1) & (get_max_sub_group_size() - 1);
  CHECK(sub_group_rotate(LANE, -1) == before || before >= SIZE);
  CHECK(sub_group_clustered_rotate(LANE, 1, 2) == (LANE ^ 1) || (LANE ^ 1) >= SIZE);
}
