#include "check.h"

TEST(dot_products) {
  char4 s = HIDE((char4)(-128, 2, -3, 127));
  uchar4 u = HIDE((uchar4)(255, 5, 6, 200));
  CHECK(dot(s, s) == 32526 && dot(u, u) == 105086 && dot(s, u) == -7248 && dot(u, s) == -7248);
  CHECK(dot_4x8packed_su_int(as_uint(s), as_uint(u)) == -7248);
  CHECK(dot_4x8packed_us_int(as_uint(u), as_uint(s)) == -7248);
  CHECK(dot_acc_sat(s, u, 48) == -7200 && dot_acc_sat(s, u, INT_MIN + 5) == INT_MIN);
  CHECK(dot_acc_sat_4x8packed_uu_uint(as_uint(u), as_uint(u), UINT_MAX - 5) == UINT_MAX);
  CHECK(arm_dot(s, s) == 32526 && arm_dot_acc_sat(s, s, INT_MAX - 5) == INT_MAX);
  CHECK(arm_dot_acc(HIDE((short2)(-300, 2)), (short2)(300, 4), 1) == -89991);
}

TEST(widening) {
  CHECK(mad24(HIDE(-0x7fffff), 3, 2) == -0x17ffffb && mul24(HIDE(0xffffffU), 0x101U) == 0xfffeff);
  CHECK_ALL(upsample(HIDE((char2)(-2, 1)), (uchar2)(0x80, 2)), (short2)(-384, 0x102));
  CHECK(upsample(HIDE(-1), 0x80000000U) == -0x80000000L);
}
