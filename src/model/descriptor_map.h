#pragma once

#include "clast/reflection.h"

#include <string>
#include <vector>

// The rows of a descriptor map, each without its line break.
namespace clast::reflection {

std::string samplerRow(const LiteralSampler &sampler, bool alphabetical);
std::string argumentRow(const std::string &kernelName, const Argument &argument);
/// `title` is `constant` or `variables`.
std::string dataRow(std::string_view title, const ModuleBufferBinding &binding,
                    const std::string &hexBytes);

/// A kernel's arguments as the map lists them: clustered values come last.
std::vector<const Argument *> argumentsInMapOrder(const Kernel &kernel);

} // namespace clast::reflection
