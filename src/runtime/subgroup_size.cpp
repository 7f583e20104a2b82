#include "runtime/subgroup_size.h"

#include "runtime/device.h"

#include <algorithm>
#include <charconv>

namespace clast::runtime {

uint32_t requiredSubgroupSize(const clast::Kernel &kernel) {
  constexpr std::string_view attribute = "intel_reqd_sub_group_size(";
  std::string_view text = kernel.attributes;
  uint32_t size = 0;
  if (size_t found = text.find(attribute); found != text.npos)
    std::from_chars(text.data() + found + attribute.size(), text.data() + text.size(), size);
  return size;
}

uint32_t subgroupSizeOf(const clast::Kernel &kernel, const Adapter &adapter) {
  const uint32_t required = requiredSubgroupSize(kernel);
  return std::ranges::count(adapter.subgroupSizes, required) != 0 ? required : adapter.subgroupSize;
}

SubgroupRequest subgroupRequestOf(const Kernel &kernel, const PipelineKey &key) {
  const Module &module = kernel.module();
  const Adapter &adapter = module.device().adapter();
  if (!module.usesSubgroups())
    return {};
  const uint32_t size = subgroupSizeOf(kernel.reflection(), adapter);
  const auto &sizeIds = module.reflection().specConstants.workGroupSize;
  const uint32_t width = sizeIds ? key.specConstants.at((*sizeIds)[0])
                                 : (*kernel.reflection().requiredWorkGroupSize)[0];
  return {.size = adapter.subgroupSizes.size() > 1 ? size : 0,
          .full =
              adapter.vulkanFeatures.subgroupSizeControl.computeFullSubgroups && width % size == 0};
}

Status checkSubgroupSize(const Kernel &kernel) {
  uint32_t required = requiredSubgroupSize(kernel.reflection());
  uint32_t actual = subgroupSizeOf(kernel.reflection(), kernel.module().device().adapter());
  if (required == 0 || required == actual ||
      !kernel.module().observesSubgroups(kernel.reflection()))
    return {};
  return Failure{Fault::Unsupported, "kernel '" + kernel.reflection().name +
                                         "' requires subgroups of " + std::to_string(required) +
                                         ", but the device's have " + std::to_string(actual)};
}

} // namespace clast::runtime
