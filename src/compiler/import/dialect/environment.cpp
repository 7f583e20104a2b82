#include "compiler/import/dialect/environment.h"

#include <algorithm>

namespace clast::dialect {

uint32_t highestVersion(const Options &options) {
  if (options.spirv.version != 0)
    return options.spirv.version;
  return options.target == Target::OpenCL1_2   ? spirvVersion(1, 0)
         : options.target == Target::OpenCL2_2 ? spirvVersion(1, 2)
                                               : spirvVersion(1, 6);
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

} // namespace clast::dialect
