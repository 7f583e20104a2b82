#pragma once

#include "clast/reflection.h"

#include <span>
#include <string>

namespace clast::runtime {

/// The text that the records in a printf buffer stand for. Neither the buffer nor the strings are
/// trusted: a conversion that OpenCL C lacks, or that has no argument, is printed as it stands,
/// and a record that is cut short ends the text.
std::string formatPrintfBuffer(std::span<const uint32_t> buffer,
                               std::span<const PrintfString> strings);

} // namespace clast::runtime
