#include "options/profile.h"

#include "clast/options.h"

#include <algorithm>

namespace clast::target {
namespace {

Profile vulkan(uint32_t version) {
  return {.flavour = Flavour::Shader,
          .spirvVersion = version,
          .typesAreOptional = true,
          .hasBitReverse = true,
          .texelsHaveSigns = true,
          .hasSubgroups = version >= spirvVersion(1, 3)};
}

Profile openCL(uint32_t version, bool hasOpenCL2) {
  return {.flavour = Flavour::Kernel,
          .spirvVersion = version,
          .hasLongVectors = true,
          .hasWideIndices = true,
          .hasOpenclStd = true,
          .hasSignedRemainder = true,
          .hasDirectedRounding = true,
          .emptyFencesOrderAll = true,
          .hasOpenCL2 = hasOpenCL2,
          .hasPipes = true,
          .hasSubgroups = true,
          .subgroupsProgressIndependently = true,
          .linksModules = true,
          .hasFullCalls = true,
          .unrollsLoops = true};
}

} // namespace

Profile profileOf(const Options &options) {
  const auto versionOr = [&](uint32_t minor) {
    return options.spirv.version != 0 ? options.spirv.version : spirvVersion(1, minor);
  };
  switch (options.target) {
  case Target::Vulkan1_0: return vulkan(versionOr(0));
  case Target::Vulkan1_1: return vulkan(versionOr(3));
  case Target::Vulkan1_2: return vulkan(versionOr(5));
  case Target::Vulkan1_3: return vulkan(versionOr(6));
  case Target::OpenCL1_2: return openCL(versionOr(0), /*hasOpenCL2=*/false);
  case Target::OpenCL2_2: return openCL(versionOr(2), /*hasOpenCL2=*/true);
  default: return openCL(versionOr(6), /*hasOpenCL2=*/true);
  }
}

bool allowsExtension(const Options &options, std::string_view name) {
  bool allowed = false;
  for (std::string_view item : options.spirv.extensions)
    if (!item.empty() && (item.substr(1) == name || item.substr(1) == "all"))
      allowed = item[0] == '+';
  return allowed;
}

bool asksForExtension(const Options &options, std::string_view name) {
  return allowsExtension(options, name) &&
         std::ranges::count(options.spirv.extensions, "+" + std::string(name)) != 0;
}

bool prefersWithout(const Options &options, const std::string &name) {
  return std::ranges::count(options.spirv.extensions, '-' + name) != 0;
}

} // namespace clast::target
