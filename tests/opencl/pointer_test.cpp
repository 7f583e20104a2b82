#include "support/driver.h"

#include <gtest/gtest.h>

#include <numeric>

namespace clast::test {
namespace {

Handle<cl_mem> subBuffer(cl_mem parent, size_t origin, size_t size) {
  cl_buffer_region region{origin, size};
  return create(clReleaseMemObject, clCreateSubBuffer, parent, cl_mem_flags{0},
                cl_buffer_create_type{CL_BUFFER_CREATE_TYPE_REGION}, &region);
}

/// Without device addresses, a pointer reaches only the buffers of its launch.
bool reachesEveryBuffer(const std::string &options) {
  return options.find("-arch=spir ") == std::string::npos &&
         options.find("=numbers") == std::string::npos && deviceHasAddresses();
}

/// The parameter is the build's options, one set for each format of addresses.
class Pointers : public testing::TestWithParam<std::string> {
protected:
  static Program build(const std::string &source) {
    return Program(source, GetParam() + " -cl-std=CL2.0");
  }
};

INSTANTIATE_TEST_SUITE_P(Formats, Pointers,
                         testing::Values("", "-O0", "-arch=spir ",
                                         "-physical-storage-buffers=0 --buffer-addresses=numbers"));

TEST_P(Pointers, LastFromOneLaunchToTheNext) {
  Program program = build(R"(typedef struct { global int *p; } Slot;
  kernel void keep(global int *a, global int *b, global Slot *s) { s[0].p = a + 1; s[1].p = b; }
  kernel void use(global Slot *s, global int *first, global int *second) {
    *s[0].p = 7;
    atomic_add(s[1].p, 10);
    first[0] += s[1].p == first ? 100 : s[0].p - second;
  })");
  Handle<cl_mem> a = makeBuffer(std::vector{1, 2});
  Handle<cl_mem> b = makeBuffer(std::vector{3});
  Handle<cl_mem> slots = makeBuffer(std::vector<cl_ulong>(2));
  program.run("keep", {{1}}, a, b, slots);
  program.run("use", {{1}}, slots, b, a);
  EXPECT_EQ(readBuffer<int>(a), (std::vector{1, 7}));
  EXPECT_EQ(readBuffer<int>(b), std::vector{113});
}

TEST_P(Pointers, ReachABufferThatIsNoArgumentOrFailTheLaunch) {
  Program program = build(R"(typedef struct { global int *p; } Slot;
  kernel void keep(global int *a, global Slot *s) { s->p = a; }
  kernel void use(global Slot *s, global int *other) { *s->p += 5; })");
  Handle<cl_mem> target = makeBuffer(std::vector{1});
  Handle<cl_mem> other = makeBuffer(std::vector{2});
  Handle<cl_mem> slot = makeBuffer(std::vector<cl_ulong>(1));
  program.run("keep", {{1}}, target, slot);
  // Nothing but their pointer tells that these must run one after the other.
  Kernel use(program, "use");
  use.bind(slot, other);
  for (int round = 0; round < 20; ++round)
    check(use.enqueue({{1}}));
  bool reaches = reachesEveryBuffer(GetParam());
  EXPECT_EQ(clFinish(queue()), reaches ? CL_SUCCESS : CL_OUT_OF_RESOURCES);
  EXPECT_EQ(readBuffer<int>(target), std::vector{reaches ? 101 : 1});
  EXPECT_EQ(readBuffer<int>(other), std::vector{2});
}

TEST_P(Pointers, IntoASubBufferAreIntoItsParent) {
  std::vector<int> values(1024);
  std::iota(values.begin(), values.end(), 0);
  Handle<cl_mem> whole = makeBuffer(values);
  std::vector<int> facts(3);
  build(R"(kernel void k(global int *to, global const int *from, global int *facts) {
    facts[0] = to - from;
    facts[1] = to == from + 256;
    facts[2] = (uintptr_t)to % 128;
    if (to <= from) for (int i = 0; i < 768; i++) to[i] = from[i];
    else for (int i = 768; i--;) to[i] = from[i];
  })")
      .run("k", {{1}}, subBuffer(whole, 1024, 3072), whole, facts);
  EXPECT_EQ(facts, (std::vector{256, 1, 0}));
  std::iota(values.begin() + 256, values.end(), 0);
  EXPECT_EQ(readBuffer<int>(whole), values);
}

TEST_P(Pointers, PassInsideAnArgumentToAnotherProgram) {
  Handle<cl_mem> target = makeBuffer(std::vector{0, 0});
  std::vector<cl_ulong> address(1);
  build("kernel void k(global int *a, global ulong *out) { *out = (uintptr_t)(a + 1); }")
      .run("k", {{1}}, target, address);
  Program user = build(R"(typedef struct { global int *p; } Capture;
  kernel void k(Capture c, global int *a) {
    int *p = *(int *volatile *)&c.p;
    *p = 42;
    a[0] = to_global(p) && !to_local(p);
  })");
  if (GetParam() == "-arch=spir ")
    user.run("k", {{1}}, cl_uint(address[0]), target);
  else
    user.run("k", {{1}}, address[0], target);
  EXPECT_EQ(readBuffer<int>(target), (std::vector{1, 42}));
}

TEST_P(Pointers, ToAProgramsVariablesAreItsOwn) {
  const char *source = R"(
  global int counts[2] = {1, 2};
  global int *global last = &counts[1];
  kernel void expose(global ulong *slot) { *slot = (uintptr_t)last; }
  kernel void bump(global ulong *slot) { *(global int *)(uintptr_t)*slot += 10; }
  kernel void show(global int *out) { *out = counts[1]; })";
  Program first = build(source);
  Program second = build(source);
  Handle<cl_mem> slot = makeBuffer(std::vector<cl_ulong>(1));
  first.run("expose", {{1}}, slot);
  first.run("bump", {{1}}, slot);
  check(Kernel(second, "bump").bind(slot).enqueue({{1}}));
  bool reaches = reachesEveryBuffer(GetParam());
  EXPECT_EQ(clFinish(queue()), reaches ? CL_SUCCESS : CL_OUT_OF_RESOURCES);
  std::vector<int> shown(1);
  first.run("show", {{1}}, shown);
  EXPECT_EQ(shown[0], reaches ? 22 : 12);
  second.run("show", {{1}}, shown);
  EXPECT_EQ(shown[0], 2);
}

TEST_P(Pointers, InAProgramsVariableOutlastTheLaunch) {
  Program program = build(R"(global int *global kept;
  kernel void keep(global int *a, global int *b) { kept = b; }
  kernel void use(global int *a, global int *b) { *kept = 9; })");
  Handle<cl_mem> a = makeBuffer(std::vector{1});
  Handle<cl_mem> b = makeBuffer(std::vector{2});
  program.run("keep", {{1}}, a, b);
  program.run("use", {{1}}, b, a);
  EXPECT_EQ(readBuffer<int>(a)[0] * 10 + readBuffer<int>(b)[0], 19);
}

TEST_P(Pointers, MayStartAnAccessInASubBufferAndEndItInTheParent) {
  std::vector<int> values(128);
  std::iota(values.begin(), values.end(), 0);
  Handle<cl_mem> whole = makeBuffer(values);
  build(R"(kernel void k(global int *whole, global int *part) {
    global int *volatile hidden = whole + 62;
    vstore4(vload4(0, hidden) + 100, 0, hidden);
  })")
      .run("k", {{1}}, whole, subBuffer(whole, 0, 256));
  std::iota(values.begin() + 62, values.begin() + 66, 162);
  EXPECT_EQ(readBuffer<int>(whole), values);
}

TEST_P(Pointers, ThatAreLoadedAsNullFailTheLaunch) {
  Handle<cl_mem> node = makeBuffer(std::vector<cl_ulong>(2));
  Program program = build(R"(typedef struct Node { global struct Node *next; int value; } Node;
  kernel void k(global Node *node) { node->value = node->next->value; })");
  check(Kernel(program, "k").bind(node).enqueue({{1}}));
  EXPECT_EQ(clFinish(queue()), CL_OUT_OF_RESOURCES);
}

TEST(PrivateArrays, MayBeLargerThanADriverTakes) {
  // Enough work-items for several dispatches, each of which reuses the memory.
  std::vector<int> values(1500);
  std::iota(values.begin(), values.end(), 0);
  Program(R"(void put(int *a, int at, int value) { a[at] = value; }
  kernel void k(global int *v) {
    int a[100000], g = get_global_id(0);
    char b[50001];
    put(a, v[g] % 7, g);
    a[99999 - g % 3] = 2 * g;
    b[50000 - v[g]] = g;
    barrier(CLK_LOCAL_MEM_FENCE);
    v[g] = a[g % 7] + a[99999 - v[g] % 3] + (b[50000 - g] == (char)g);
  })")
      .run("k", {{values.size()}}, values);
  for (int index = 0; index < std::ssize(values); ++index)
    ASSERT_EQ(values[index], 3 * index + 1);
}

} // namespace
} // namespace clast::test
