#include "clast/compiler.h"
#include "runtime/launch.h"

#include <gtest/gtest.h>

#include <set>

namespace clast::runtime {
namespace {

class Pipelines : public testing::Test {
protected:
  void SetUp() override {
    auto created = Instance::create();
    ASSERT_TRUE(created) << created.error().message;
    instance = std::move(*created);
    device = std::move(*Device::open(*instance, instance->adapters().front(), {.cacheFolder = ""}));
    first = *Buffer::create(*device, 1 << 16);
    second = *Buffer::create(*device, 1 << 16);
  }

  std::shared_ptr<Kernel> build(const std::string &source) {
    Options options{.target = device->adapter().target, .device = device->features()};
    options.spirv.validate = true;
    device->describeHost(options.interface);
    const CompileResult result = compile({{{"k.cl", source}}, {}, options});
    EXPECT_TRUE(result.succeeded);
    return *(*Module::create(*device, result.words(), {.regions = true}))->kernel("k");
  }

  static Range line(uint64_t items, std::optional<uint32_t> group = {}) {
    return {.globalSize = {items, 1, 1},
            .localSize = group ? std::optional(Size3{*group, 1, 1}) : std::nullopt};
  }

  std::unique_ptr<Instance> instance;
  std::unique_ptr<Device> device;
  BufferRange first;
  BufferRange second;
};

TEST_F(Pipelines, OnlyALaunchThatKeepsItsPromisesTakesTheVariant) {
  const auto kernel = build("kernel void k(global int *a, global int *b) { *a = b[1]; }");
  auto takesVariant = [&](const BufferRange &other, const Range &range) {
    return prepareLaunch(kernel, {first, other}, range)->kernel != kernel;
  };
  EXPECT_TRUE(takesVariant(second, line(1)));
  EXPECT_FALSE(takesVariant(first, line(1)));
  EXPECT_FALSE(takesVariant(second, {.globalOffset = {uint64_t{1} << 31, 0, 0}}));
}

TEST_F(Pipelines, NewRangesAndGroupSizesShareAFew) {
  const auto kernel = build("kernel void k(global int *a) { a[get_global_id(0)]++; }");
  std::set<Pipeline> used;
  for (uint32_t size = 1; size <= 100; ++size)
    for (const Range &range : {line(1000 + size), line(uint64_t{40} * size, size)})
      used.insert(prepareLaunch(kernel, {first}, range)->dispatches.at(0).pipeline);
  EXPECT_LE(used.size(), 7U);
}

TEST_F(Pipelines, NewSizesOfALocalArgumentShareOne) {
  const auto kernel = build("kernel void k(global int *a, local int *t) { t[*a] = 1; *a = *t; }");
  std::set<Pipeline> used;
  for (uint64_t size = 4; size <= 4096; size += 4)
    used.insert(
        prepareLaunch(kernel, {first, LocalMemory{size}}, line(8, 8))->dispatches[0].pipeline);
  EXPECT_EQ(used.size(), 1U);
}

TEST_F(Pipelines, TheOneUsedLongestAgoIsDropped) {
  const auto kernel = build("kernel void k(global int *a) { a[get_local_id(0)] = 1; }");
  auto pipelineFor = [&](uint32_t size) {
    return std::weak_ptr(prepareLaunch(kernel, {first}, line(size, size))->dispatches[0].pipeline);
  };
  const auto often = pipelineFor(1);
  const auto once = pipelineFor(2);
  for (uint32_t size = 3; size <= Kernel::mostPipelines + 1; ++size) {
    pipelineFor(1);
    pipelineFor(size);
  }
  EXPECT_FALSE(often.expired());
  EXPECT_TRUE(once.expired());
}

} // namespace
} // namespace clast::runtime
