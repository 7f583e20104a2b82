// What pipelines ask of a device whose subgroup size varies.

#include "runtime/device.h"
#include "runtime/probe_shaders.h"
#include "runtime/subgroup_size.h"

#include <gtest/gtest.h>

namespace clast::runtime {
namespace {

TEST(SubgroupRequests, AreMadeOnlyForModulesThatUseSubgroups) {
  auto instance = std::move(*Instance::create());
  Adapter adapter = instance->adapters().front();
  auto device = std::move(*Device::open(*instance, adapter, {""}));
  adapter.subgroupSize = 16;
  adapter.subgroupSizes = {8, 16};
  adapter.vulkanFeatures.subgroupSizeControl.computeFullSubgroups = true;
  auto requestFor = [&](bool usesSubgroups, uint32_t width, const char *attributes = "") {
    spirv::Words words = loopProbeShader();
    if (usesSubgroups)
      words.insert(words.begin() + spirv::headerWords,
                   {2U << spv::WordCountShift | spv::OpCapability, spv::CapabilityGroupNonUniform});
    Reflection reflection;
    reflection.kernels.push_back({.name = "probe", .attributes = attributes});
    reflection.specConstants.workGroupSize = {0, 1, 2};
    auto kernel = *(*Module::create(*device, words, reflection, {}))->kernel("probe");
    const SubgroupRequest request = subgroupRequestOf(*kernel, {.specConstants = {{0, width}}});
    return std::pair(request.size, request.full);
  };
  EXPECT_EQ(requestFor(false, 64), std::pair(0U, false));
  EXPECT_EQ(requestFor(true, 64), std::pair(16U, true));
  EXPECT_EQ(requestFor(true, 40), std::pair(16U, false));
  EXPECT_EQ(requestFor(true, 40, "intel_reqd_sub_group_size(8)"), std::pair(8U, true));
}

} // namespace
} // namespace clast::runtime
