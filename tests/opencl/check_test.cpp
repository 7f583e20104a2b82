#include "support/driver.h"

#include <gtest/gtest.h>

#include <future>
#include <numeric>

namespace clast::test {
namespace {

constexpr int workItems = 128;
constexpr int groupSize = 64;
const Range twoGroups = {{workItems}, {groupSize}};

std::vector<int> iota(int count) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

/// What a launch prints. It must fail if it prints anything.
std::string reportOf(const Kernel &kernel, const Range &range = twoGroups) {
  testing::internal::CaptureStderr();
  const cl_int enqueued = kernel.enqueue(range);
  const cl_int finished = clFinish(queue());
  std::string text = testing::internal::GetCapturedStderr();
  EXPECT_EQ(enqueued, CL_SUCCESS);
  EXPECT_EQ(finished, text.empty() ? CL_SUCCESS : CL_OUT_OF_RESOURCES) << text;
  return text;
}

bool matches(const std::string &text, const std::string &regularExpression) {
  return testing::internal::RE::PartialMatch(text, regularExpression);
}

/// A kernel that has its bug if `bug` is 1, and is its own correct twin if that is 0.
struct Twins {
  const char *name;
  /// `a` and `c` hold 0 to 127. `i` is the global ID, and `l` the local one.
  const char *body;
  /// A regular expression.
  const char *report;
  /// What the correct twin leaves in `o[i]`.
  int (*expected)(int i);
  const char *functions = "";
};

std::ostream &operator<<(std::ostream &stream, const Twins &twins) { return stream << twins.name; }

int same(int i) { return i; }
int mirrored(int i) { return i ^ (groupSize - 1); }

const Twins bounds[] = {
    {"Read", "o[i] = a[i + bug];",
     "read of 4 bytes at offset 512 of 'a', which has 512 bytes.*work-item 127\n", same},
    {"Write", "o[i - 3 * bug] = i;",
     "write of 4 bytes at offset -12 of 'o'.*work-item 0 and 2 more", same},
    {"Constant", "o[i] = c[i + bug];", "offset 512 of 'c', which has 512 bytes", same},
    {"ConstantTable", "o[i] = table[i % 3 + bug];", "offset 12 of 'table', which has 12 bytes",
     [](int i) { return i % 3 + 5; }, "constant int table[] = {5, 6, 7};"},
    {"ProgramVariable", "if (i == 0) g[1 + bug] = 1; o[i] = i;", "offset 8 of 'g', which has 8",
     same, "global int g[2], h[2];"},
    {"LocalArgument", "s[l + bug] = i; o[i] = s[l + bug];",
     "write of 4 bytes at offset 256 of 's', which has 256 bytes.*work-item 63 and 1 more", same},
    {"LocalVariable", "local int t[64]; t[l - bug] = i; o[i] = t[l - bug];", "offset -4 of 't'",
     same},
    {"Private", "int p[4] = {0, 1, 2, 3}; o[i] = p[a[i] % 4 + bug];",
     "offset 16 of 'p', which has 16 bytes.*work-item 3 and 31 more", [](int i) { return i % 4; }},
    {"UnrolledLoop",
     "int p[4]; for (int k = 0; k <= 4; ++k) if (k < 4 || bug) p[k] = i; o[i] = p[3];",
     "write of 4 bytes at offset 16 of 'p'", same},
    {"UnusedRead", "int unused = a[i + bug]; o[i] = i;", "offset 512 of 'a'", same},
    {"OverwrittenStore", "o[i + 128 * bug] = 1; o[i + 128 * bug] = i;",
     "write.*o\\[i \\+ 128 \\* bug\\] = 1.*\n {2,25}\\^", same},
    {"GuardedRead", "o[i] = i < 127 + bug ? a[i + 1] : 128;", "offset 512 of 'a'",
     [](int i) { return i + 1; }},
    {"Vload", "o[i] = vload3(0, a + min(i, 125 + bug)).x;", "read of 12 bytes at offset 504 of 'a'",
     [](int i) { return std::min(i, 125); }},
    {"Vstore", "if (i < 32) vstore4(4 * i + (int4)(0, 1, 2, 3), i, o + bug);",
     "write of 16 bytes at offset 500 of 'o'", same},
    {"VloadHalf", "o[i] = i + vload_half(255 + bug, (global half *)a);",
     "read of 2 bytes at offset 512 of 'a'", same},
    {"Atomic", "atomic_add(o + i + bug, i);", "atomic update of 4 bytes at offset 512 of 'o'",
     same},
    {"ExchangeLoop", "while (atomic_cmpxchg(o + i + bug, 0, i) != 0 || i + bug > 127) {}",
     "atomic update of 4 bytes at offset 512 of 'o'", same},
    {"AsyncCopy",
     "event_t e = async_work_group_copy(s, a + i - l + bug, 64, 0); wait_group_events(1, &e);"
     "o[i] = s[l];",
     "read of 4 bytes at offset 512 of 'a'", same},
    {"StructCopy", "Five f = ((global Five *)a)[24 + bug]; o[i] = f.v[i % 5];",
     "read of 20 bytes at offset 500 of 'a'", [](int i) { return 120 + i % 5; },
     "typedef struct { int v[5]; } Five;"},
    {"Memset", "if (i == 0) __builtin_memset(a + 126, 0, 8 + bug); o[i] = i;",
     "write at offset 504 of 'a' runs past its 512 bytes", same},
    {"Chosen",
     "local int t[64]; t[l] = i; int *p = i & 1 ? (int *)(a + i) : (int *)(t + l);"
     "o[i] = p[i == 62 ? 2 * bug : 0];",
     "offset 256 of 't'.*work-item 62\n", same},
    {"Walking",
     "int n = 0; for (global int *p = a + 120; p != a + 128 + bug; ++p) n += *p; o[i] = n;",
     "offset 512 of 'a'", [](int) { return 988; }},
    {"Callee", "int p[2] = {0, 0}; o[i] = at(a, i) + at(p, 1 + bug);", "offset 8 of 'p'", same,
     "__attribute__((noinline)) int at(int *p, int k) { return p[k]; }"},
    {"InlinedResult", "int x; sincos(0.f, (float *)&x + bug); o[i] = i;", "offset 4 of 'x'", same},
    {"StoredPrivate",
     "int x[2] = {i, i}, y[3] = {i, i, i}, *p[2] = {x, y}; o[i] = p[i & 1][1 + bug];",
     "offset 8 of 'x', which has 8 bytes.*work-item 0 and 63 more", same},
    {"StoredGlobal", "global int *p[2] = {a + 1, o}; o[i] = p[a[0]][i - 1 + bug];",
     "offset 512 of 'a', which has 512 bytes", same},
    {"StoredEnd", "global int *p[2] = {a + 128, o + 128}; o[i] = p[a[0]][i - 128 - 999 * bug];",
     "read of 4 bytes at offset -3996 of 'a'", same},
    {"ThroughInteger", "o[i] = *(global int *)((size_t)a + 4 * (i + bug));", "offset 512 of 'a'",
     same},
    {"Null", "global int *p = bug ? 0 : a; o[i] = p[i];",
     "read of 4 bytes at offset 0 of a null pointer.*work-item 0 and 127 more", same},
    {"ConstantNull", "if (bug) *(global int *)0 = 1; o[i] = i;", "write.*of a null pointer", same},
    {"Misaligned", "o[i] = *(global int *)((global char *)a + 4 * (i % 8) + bug);",
     "offset 1 of 'a', which is not aligned to 4 bytes", [](int i) { return i % 8; }},
    {"MisalignedVector", "o[i] = ((global int4 *)(a + bug))[i % 8].y;",
     "offset 4 of 'a', which is not aligned to 16 bytes", [](int i) { return i % 8 * 4 + 1; }},
    {"EndlessSearch", "int k = 0; while (a[k] != 100 - 200 * bug) ++k; o[i] = k;",
     "offset 512 of 'a'", [](int) { return 100; }},
};

const Twins divisions[] = {
    {"Quotient", "o[i] = 1000 / (i + 1 - 6 * bug);", "integer division by zero.*work-item 5\n",
     [](int i) { return 1000 / (i + 1); }},
    {"VectorRemainder", "o[i] = ((uint3)i % (uint3)(7, 1, 1 - bug)).x;", "integer division by zero",
     [](int i) { return i % 7; }},
};

#define PARTLY "only part of the work-group reaches this barrier.*"
const Twins barriers[] = {
    {"InBranch", "if (l < 64 - 59 * bug) barrier(CLK_LOCAL_MEM_FENCE); o[i] = i;",
     PARTLY "work-item 0 and 9 more", same},
    {"AfterReturn", "o[i] = i; if (bug && i == 64) return; barrier(CLK_GLOBAL_MEM_FENCE);",
     PARTLY "work-item 65 and 62 more", same},
    {"InLoop",
     "for (int k = 0; k < 3 + bug * (l > 40); ++k) barrier(CLK_LOCAL_MEM_FENCE); o[i] = i;",
     PARTLY "work-item 41 and 45 more", same},
    {"InCallees", "if (bug && l & 1) meet(); else meet(); o[i] = i;", PARTLY "and 127 more", same,
     "__attribute__((noinline)) void meet(void) { barrier(CLK_LOCAL_MEM_FENCE); }"},
    {"Collective", "if (l >= bug) o[i] = work_group_reduce_max(l);", PARTLY "work-item 1 and",
     [](int) { return 63; }},
};

#define SYNC "barrier(CLK_LOCAL_MEM_FENCE);"
#define SYNC_UNLESS_BUG "if (!bug)" SYNC
const Twins races[] = {
    {"ReadAfterWrite", "s[l] = 0;" SYNC "s[l] = i;" SYNC_UNLESS_BUG "o[i] = s[63 - l];",
     "of 's' races with work-item [0-9]+.*no barrier between", mirrored},
    {"WriteAfterRead", "s[l] = i;" SYNC "o[i] = s[63 - l];" SYNC_UNLESS_BUG "s[l] = 0;",
     "of 's' races with", mirrored},
    {"WriteAfterOwnRead", "s[l] = 5;" SYNC "o[i] = s[0];" SYNC_UNLESS_BUG "if (l == 63) s[0] = 6;",
     "offset 0 of 's' races", [](int) { return 5; }},
    {"TwoWrites", "local int flag; flag = 7 + bug * l;" SYNC "o[i] = flag;",
     "write of 4 bytes at offset 0 of 'flag' races", [](int) { return 7; }},
    {"LastLanes", "local int4 t; t = (int4)(0, 0, 0, 7 + bug * l);" SYNC "o[i] = t.w;",
     "of 't' races", [](int) { return 7; }},
    {"VectorsOfThree", "local int3 t; t = (int3)(0, 0, 7 + bug * l);" SYNC "o[i] = t.z;",
     "of 't' races", [](int) { return 7; }},
    {"LaterMembers", "local Pair t; Pair p = {0, 7 + bug * l}; t = p;" SYNC "o[i] = t.b;",
     "of 't' races", [](int) { return 7; }, "typedef struct { int a, b; } Pair;"},
    {"AfterATicket", "int n = next(o + i); s[l] = i;" SYNC_UNLESS_BUG "o[i] = n + s[63 - l];",
     "of 's'(, which nothing has written| races)", mirrored,
     "int next(global int *n) { return atomic_inc(n); }"},
    {"Bytes", "local char t[64]; t[l >> bug] = l;" SYNC "o[i] = t[63 - l] + i - l;",
     "write of 1 byte at offset [0-9]+ of 't' races", mirrored},
    {"Lanes",
     "local int4 t[32]; if (l & 1) t[l / 2].x = i; else t[l / 2].y = i;"
     "o[i] = l & 1 || bug ? t[l / 2].x : t[l / 2].y;",
     "of 't'(, which nothing has written| races)", same},
    {"AtomicAfterWrite",
     "s[l] = 1;" SYNC "if (l == 0) s[0] = 0;" SYNC_UNLESS_BUG "atomic_inc(s);" SYNC "o[i] = s[0];",
     "of 's' races", [](int) { return 64; }},
    {"CopyNotAwaited",
     "s[l] = 0;" SYNC "event_t e = async_work_group_copy(s, a + i - l, 64, 0);"
     "if (!bug) wait_group_events(1, &e); o[i] = s[63 - l];",
     "of 's' races", mirrored},
    {"Lock",
     "s[l] = 0;" SYNC "if (bug) s[1] += l; else for (bool done = false; !done;)"
     "if (!atomic_xchg(s, 1)) { mem_fence(CLK_LOCAL_MEM_FENCE); s[1] += l;"
     "mem_fence(CLK_LOCAL_MEM_FENCE); atomic_xchg(s, 0); done = true; }" SYNC "o[i] = s[1];",
     "offset 4 of 's' races", [](int) { return 2016; }},
    {"AfterManyBarriers",
     "s[l] = i; for (int k = 0; k < 1100; ++k) {" SYNC "if (k == 0) o[i] = s[63 - l]; }"
     "s[l] += 1; if (bug) o[i] = s[63 - l];",
     "of 's' races", mirrored},
};

const Twins unwritten[] = {
    {"Gap", "if (l >= bug) s[l] = i;" SYNC "o[i] = s[63 - l];",
     "offset 0 of 's', which nothing has written.*work-item 63 and 1 more", mirrored},
    {"InOneGroup", "local int t[64]; if (i < 128 - 64 * bug) t[l] = i; o[i] = t[l];",
     "of 't', which nothing has written.*work-item 64 and 63 more", same},
    {"Counter", "local int n; if (l == 0 && !bug) n = 0;" SYNC "atomic_inc(&n);" SYNC "o[i] = n;",
     "atomic update of 4 bytes at offset 0 of 'n', which nothing has written",
     [](int) { return 64; }},
    {"Swizzle", "local int4 t[65]; t[l].xz = i; o[i] = t[bug ? 64 : l].z;",
     "offset 1032 of 't', which nothing", same},
    {"PaddedStruct",
     "local Padded t[64]; if (!bug) t[l].c = 1, t[l].v = i;" SYNC
     "Padded p = t[63 - l]; o[i] = p.v;",
     "of 't', which nothing has written", mirrored, "typedef struct { char c; int v; } Padded;"},
};

class Checked : public testing::TestWithParam<Twins> {};

TEST_P(Checked, ReportsOnlyTheFaultyTwin) {
  const Twins &twins = GetParam();
  const Program program(std::string(twins.functions) +
                            "\nkernel void k(global int *a, global int *o, constant int *c, "
                            "local int *s, int bug) {\n"
                            "int i = get_global_id(0), l = get_local_id(0);\n" +
                            twins.body + "\n}",
                        "--check -cl-std=CL2.0 -w");
  Kernel kernel(program, "k");
  for (int bug : {1, 0}) {
    const Handle<cl_mem> out = makeBuffer(std::vector<int>(workItems));
    const std::vector<int> in = iota(workItems);
    const std::string report =
        reportOf(kernel.bind(in, out, in, Local{groupSize * sizeof(int)}, bug));
    if (bug != 0) {
      EXPECT_PRED2(matches, report,
                   std::string("program.cl:[14]:[0-9]+: error: .*") + twins.report);
      continue;
    }
    EXPECT_EQ(report, "");
    std::vector<int> expected(workItems);
    std::ranges::transform(in, expected.begin(), twins.expected);
    EXPECT_EQ(readBuffer<int>(out), expected);
  }
}

INSTANTIATE_TEST_SUITE_P(Bounds, Checked, testing::ValuesIn(bounds),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Division, Checked, testing::ValuesIn(divisions),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Barriers, Checked, testing::ValuesIn(barriers),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Races, Checked, testing::ValuesIn(races),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Unwritten, Checked, testing::ValuesIn(unwritten),
                         testing::PrintToStringParamName());

constexpr const char *shifting = R"(kernel void k(global int *v, long by) {
  v[get_global_id(0) + by] += 100;
})";

TEST(CheckedLaunches, LeaveASubBuffersNeighboursAlone) {
  const size_t step = info<cl_uint>(clGetDeviceInfo, device(), CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
  const int first = static_cast<int>(step / sizeof(int));
  std::vector<int> expected = iota(3 * first);
  const Handle<cl_mem> parent = makeBuffer(expected);
  const cl_buffer_region region = {step, 8};
  const auto part = create(clReleaseMemObject, clCreateSubBuffer, cl_mem(parent), 0,
                           CL_BUFFER_CREATE_TYPE_REGION, &region);
  Kernel kernel(Program(shifting, "--check=bounds"), "k");
  EXPECT_EQ(reportOf(kernel.bind(part, cl_long{-1}), {{4}}),
            "clast: error: kernel 'k' failed its checks:\n"
            "program.cl:2:28: error: read of 4 bytes at offset -4 of 'v', which has 8 bytes\n"
            "  v[get_global_id(0) + by] += 100;\n"
            "                           ^\n"
            "note: in kernel 'k', work-item 0 and 1 more\n");
  expected[first] += 100;
  expected[first + 1] += 100;
  EXPECT_EQ(readBuffer<int>(parent), expected);
  EXPECT_PRED2(matches, reportOf(kernel.bind(nullptr, cl_long{2}), {{1}}),
               "offset 8 of 'v', which is null");
}

TEST(CheckedLaunches, SeeAnIndexThatWrapsIn32Bits) {
  Kernel kernel(Program(shifting, "--check=bounds -arch=spir64"), "k");
  EXPECT_PRED2(matches, reportOf(kernel.bind(makeBuffer(iota(4)), cl_long{1} << 32), {{1}}),
               "offset 17179869184 of 'v'");
}

TEST(CheckedLaunches, NameTheLowestOfManyWorkItems) {
  const Program program(R"(kernel void k(global int *v) {
    local int t[8][8];
    t[get_local_id(1)][get_local_id(0)] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_global_id(1) >= 107 && get_global_id(0) >= 9) v[4] = t[0][0];
  })",
                        "--check");
  EXPECT_PRED2(
      matches,
      reportOf(Kernel(program, "k").bind(makeBuffer(iota(4))), {{256, 256}, {8, 8}, {0, 7}}),
      "work-item \\(9, 107\\) and " + std::to_string(247 * 156 - 1) + " more");
}

TEST(CheckedLaunches, ReuseTheShadowInSeveralDispatches) {
  const Program program(R"(kernel void k(local char *s, global int *v) {
    int l = get_local_id(0);
    if (get_group_id(0) != 1099) s[l] = l;
    barrier(CLK_LOCAL_MEM_FENCE);
    v[get_global_id(0)] = s[63 - l];
  })",
                        "--check");
  // A group's shadow takes 256 KiB, so a dispatch has less than 1,024 of them.
  constexpr size_t size = 1100 * groupSize;
  const Handle<cl_mem> out = makeBuffer(std::vector<int>(size));
  EXPECT_PRED2(matches,
               reportOf(Kernel(program, "k").bind(Local{16384}, out), {{size}, {groupSize}}),
               "^[^\n]*\n[^\n]*nothing has written.*work-item 70336 and 63 more\n$");
  EXPECT_EQ(readBuffer<int>(out)[size - 2 * groupSize], 63);
}

TEST(CheckedLaunches, FollowSharedPointers) {
  if (info<cl_bitfield>(clGetDeviceInfo, device(), CL_DEVICE_SVM_CAPABILITIES) == 0)
    GTEST_SKIP() << "the device has no SVM";
  auto allocate = [](size_t size) {
    return std::shared_ptr<void>(clSVMAlloc(context(), 0, size, 0),
                                 [](void *pointer) { clSVMFree(context(), pointer); });
  };
  std::shared_ptr<void> memory = allocate(40);
  int *middle = static_cast<int *>(memory.get()) + 4;
  const Program program(std::string(shifting) + R"(
    kernel void indirect(global ulong *table, int k) { ((global int *)table[0])[k] = 1; })",
                        "--check -arch=spir64");
  Kernel direct(program, "k");
  direct.bind(nullptr, cl_long{-4});
  check(clSetKernelArgSVMPointer(direct, 0, middle));
  EXPECT_EQ(reportOf(direct, {{10}}), "");
  EXPECT_PRED2(matches, reportOf(direct, {{11}}), "offset 40 of 'v', which has 40 bytes");

  const Handle<cl_mem> table = makeBuffer(std::vector{middle});
  Kernel indirect(program, "indirect");
  EXPECT_EQ(reportOf(indirect.bind(table, 5), {{1}}), "");
  EXPECT_PRED2(matches, reportOf(indirect.bind(table, 6), {{1}}),
               "offset 40 of the buffer at 0x[0-9a-f]+, which has 40 bytes");
  memory.reset();
  check(clFinish(queue()));
  EXPECT_PRED2(matches, reportOf(indirect.bind(table, 0), {{1}}), "which is in no buffer");
}

TEST(CheckedLaunches, LookOnlyForTheKindsThatWereChosen) {
  constexpr const char *source = R"(kernel void k(global int *v) {
    local int t[1];
    t[0] = get_local_id(0);
    if (get_global_id(0) == 9) v[0] = t[0] / v[0];
  })";
  auto reportWith = [&](const char *options) {
    return reportOf(Kernel(Program(source, options), "k").bind(makeBuffer(iota(1))));
  };
  EXPECT_EQ(reportWith("--check=bounds,barriers,uninitialized"), "");
  EXPECT_PRED2(matches, reportWith("--check=division"), "division by zero");
  EXPECT_PRED2(matches, reportWith("--check=races"), "races with");
  EXPECT_THROW(Program(source, "--check=typos"), std::exception);
}

TEST(CheckedLaunches, TellTheContextAndKeepTheirChecksInABinary) {
  const Program built(shifting, "--check");
  std::vector<unsigned char> binary(info<size_t>(clGetProgramInfo, built, CL_PROGRAM_BINARY_SIZES));
  const unsigned char *bytes = binary.data();
  const size_t size = binary.size();
  check(clGetProgramInfo(built, CL_PROGRAM_BINARIES, sizeof bytes, static_cast<void *>(&bytes),
                         nullptr));

  std::promise<std::string> told;
  auto notify = [](const char *text, const void *, size_t, void *promise) {
    if (std::string_view(text).find("checks") != std::string_view::npos)
      static_cast<std::promise<std::string> *>(promise)->set_value(text);
  };
  cl_device_id id = device();
  const auto own = create(clReleaseContext, clCreateContext, nullptr, 1, &id, +notify, &told);
  const auto ownQueue =
      create(clReleaseCommandQueue, clCreateCommandQueueWithProperties, own, id, nullptr);
  const Program loaded(
      create(clReleaseProgram, clCreateProgramWithBinary, own, 1, &id, &size, &bytes, nullptr));
  Kernel kernel(loaded, "k");
  kernel.bind(create(clReleaseMemObject, clCreateBuffer, own, 0, 4, nullptr), cl_long{1});
  const size_t one = 1;
  cl_event event = nullptr;
  check(clEnqueueNDRangeKernel(ownQueue, kernel, 1, nullptr, &one, nullptr, 0, nullptr, &event));
  const Handle<cl_event> owned(event, clReleaseEvent);
  EXPECT_EQ(clWaitForEvents(1, &event), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  std::future<std::string> text = told.get_future();
  ASSERT_EQ(text.wait_for(std::chrono::seconds(30)), std::future_status::ready);
  EXPECT_PRED2(matches, text.get(), "offset 4 of 'v', which has 4 bytes\n  v\\[get_global_id");
}

} // namespace
} // namespace clast::test
