#include "check.h"

#define LANE (int)get_sub_group_local_id()
#define SIZE (int)get_sub_group_size()
// That many times the least double.
#define STEPS(count) as_double(HIDE((long)(count)))
#define CHECK_BITS(value, ...) CHECK(as_long(value) == as_long(__VA_ARGS__))

TEST(sums_and_choices) {
  CHECK_BITS(sub_group_reduce_add(STEPS(3)), 3L * SIZE);
  CHECK_BITS(sub_group_scan_exclusive_add(STEPS(1L << 50)), LANE * 0.25 * DBL_MIN);
  CHECK_BITS(sub_group_scan_inclusive_add(LANE < 2 ? STEPS(1) : 0x1p1000),
             LANE < 2 ? STEPS(LANE + 1) : (LANE - 1) * 0x1p1000);
  CHECK_BITS(sub_group_reduce_min(LANE == 1 ? DBL_MAX : STEPS(LANE + 5)), 5L);
  CHECK_BITS(sub_group_reduce_max(-STEPS(LANE + 5)), -STEPS(5));
  CHECK_BITS(sub_group_scan_exclusive_min(STEPS(7)), LANE ? STEPS(7) : (double)INFINITY);
  CHECK_BITS(work_group_reduce_add(STEPS(1)), (long)get_local_size(0));
  CHECK(sub_group_non_uniform_all_equal(STEPS(LANE)) == (SIZE == 1));
}

TEST(products) {
  CHECK_BITS(sub_group_non_uniform_scan_inclusive_mul(LANE ? 2.0 : STEPS(3)),
             ldexp(STEPS(3), LANE));
  CHECK_BITS(sub_group_non_uniform_scan_inclusive_mul(LANE ? 0.5 : -DBL_MIN),
             -ldexp(DBL_MIN, -LANE));
  CHECK_BITS(sub_group_non_uniform_scan_exclusive_mul(HIDE(0x1p1000)),
             LANE == 0 ? 1.0 : (LANE == 1 ? 0x1p1000 : (double)INFINITY));
  CHECK_BITS(sub_group_non_uniform_reduce_mul(LANE ? 0x1p-1000 : -0.0), -0.0);
  CHECK_BITS(sub_group_clustered_reduce_mul(LANE % 2 ? STEPS(1) : 0x1p1000, 2),
             (LANE | 1) < SIZE ? 0x1p-74 : 0x1p1000);
}

TEST(functions) {
  CHECK_BITS(exp2(HIDE(-1073.0)), 2L);
  CHECK(log2(STEPS(1)) == -1074);
  CHECK(rsqrt(STEPS(1)) == 0x1p537);
  CHECK_BITS(clamp(STEPS(9), STEPS(2), STEPS(5)), 5L);
  CHECK_BITS(length((double2)(STEPS(3), STEPS(4))), 5L);
  CHECK_BITS(dot((double2)(STEPS(3), 2), (double2)(2, STEPS(4))), 14L);
  CHECK(sign(-STEPS(1)) == -1);
  CHECK(convert_int_rtp(STEPS(1)) == 1);
}
