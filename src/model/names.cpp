#include "model/names.h"

#include "model/instructions.h"

namespace clast::reflection {

std::string_view nameOf(ArgumentKind kind) { return formOf(kind).name; }

std::string_view nameOf(ArgumentProperty property) {
  return propertyNames.at(static_cast<size_t>(property));
}

std::string_view nameOf(ImplicitStorage storage) {
  constexpr std::array names = {"spec_constant", "pushconstant", "buffer_ubo", "buffer"};
  return names.at(static_cast<size_t>(storage));
}

std::string_view nameOf(PushConstantKind kind) {
  constexpr std::array names = {"global_offset", "enqueued_local_size", "global_size",
                                "region_offset", "num_workgroups",      "region_group_offset"};
  return names.at(static_cast<size_t>(kind));
}

std::string_view nameOf(ModuleBufferBinding::Kind kind) {
  constexpr std::array names = {"buffer", "buffer_ubo", "pointer_pushconstant"};
  return names.at(static_cast<size_t>(kind));
}

std::vector<std::pair<std::string, uint32_t>> namedSpecIds(const SpecConstants &constants) {
  std::vector<std::pair<std::string, uint32_t>> named;
  auto addAxes = [&](const std::string &prefix, const auto &ids) {
    for (size_t axis = 0; ids && axis < 3; ++axis)
      named.emplace_back(prefix + "xyz"[axis], (*ids)[axis]);
  };
  addAxes("workgroup_size_", constants.workGroupSize);
  addAxes("global_offset_", constants.globalOffset);
  if (constants.workDimensions)
    named.emplace_back("work_dim", *constants.workDimensions);
  if (constants.maxSubgroupSize)
    named.emplace_back("subgroup_max_size", *constants.maxSubgroupSize);
  if (constants.rangeHighWords)
    named.emplace_back("range_high_words", *constants.rangeHighWords);
  return named;
}

} // namespace clast::reflection
