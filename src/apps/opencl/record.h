#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// A list of byte strings as one: each is preceded by its size, as 8 little-endian bytes.
namespace clast::opencl {

std::string joinFields(const std::vector<std::string_view> &fields);

/// The fields point into `record`. Nothing if it is cut short.
std::optional<std::vector<std::string_view>> splitFields(std::string_view record);

} // namespace clast::opencl
