#include "clast/options.h"
#include "harness.h"

namespace clast::tests {
namespace {

class Printf : public BuiltinTest {
protected:
  /// `v` is a buffer that starts with 0, 1, 2 and 3.
  std::string print(const std::string &declarations, const std::string &body) const {
    Bytes values = {0, 1, 2, 3};
    return run(declarations + "\nkernel void k(global uchar *v) {" + body + "}", {&values}, {});
  }
};

TEST_P(Printf, Scalars) {
  EXPECT_EQ(print("", R"(printf("%d %5.2f %c %lx %% %hhd\n", -v[3], v[1] / 4.0f, 'a' + v[1],
                                 (ulong)v[1] << 40, (char)(v[1] - 2));
                         printf("plain\n");)"),
            "-3  0.25 b 10000000000 % -1\nplain\n");
}

TEST_P(Printf, SizesAndDifferences) {
  EXPECT_EQ(print("", R"(printf("%zu %td %tx", sizeof(int) * v[3], v - (v + v[2]), v + 31 - v);)"),
            "12 -2 1f");
}

TEST_P(Printf, Vectors) {
  EXPECT_EQ(print("", R"(uchar4 x = vload4(0, v);
                         printf("%v2hhu|%v3hhu|%v3hd|%.1v3hlf|%v2ld|%v8hlx", x.zw, x.yzw,
                                -convert_short3(x.yzw), convert_float3(x.xyz), convert_long2(x.lo),
                                convert_int8(x.xyzwwzyx) * 5);)"),
            "2,3|1,2,3|-1,-2,-3|0.0,1.0,2.0|0,1|0,5,a,f,f,a,5,0");
}

TEST_P(Printf, StringsThatAreChosenAtRunTime) {
  const std::string declarations = R"(
    constant char rows[][6] = {"zero", "one", "two"};
    constant char *constant names[] = {"a", "bc", "def"};
    __attribute__((noinline)) void say(constant char *format, constant char *text) {
      printf(format, text);
    })";
  EXPECT_EQ(
      print(declarations, R"(printf("%s %s %s ", v[1] ? "yes" : "no", rows[v[2]], names[v[1]]);
                                   printf(v[0] ? "%d " : "<%d> ", v[3]);
                                   say("[%s]", "first");
                                   say("{%s}", &"second"[v[3]]);)"),
      "yes two bc <3> [first]{ond}");
}

TEST_P(Printf, StringsThatAreMadeAtRunTime) {
  EXPECT_EQ(print("", R"(char own[] = {'a' + v[1], 'x', 'y', v[0]};
                         v[0] = 'g';
                         printf("%d%%s[%5s][%-4.2s][%.1s]%d", v[1], own, own, v, v[2]);)"),
            "1%s[  bxy][bx  ][g]2");
}

TEST_P(Printf, ARecordThatDoesNotFitIsDroppedWhole) {
  options.interface.printfBufferSize = 4 * sizeof(uint32_t);
  Bytes results(2);
  EXPECT_EQ(run(R"(kernel void k(global char *r) {
                     r[0] = printf("%d", 1);
                     r[1] = printf("%d", 2);
                   })",
                {&results}, {}),
            "1");
  EXPECT_EQ(results, Bytes({0, 0xff}));
}

CLAST_TEST_ON_PROFILES(Printf);

} // namespace
} // namespace clast::tests
