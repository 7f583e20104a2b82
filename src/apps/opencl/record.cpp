#include "apps/opencl/record.h"

namespace clast::opencl {

std::string joinFields(const std::vector<std::string_view> &fields) {
  std::string record;
  for (std::string_view field : fields) {
    for (unsigned byte = 0; byte < sizeof(uint64_t); ++byte)
      record += static_cast<char>(uint64_t{field.size()} >> 8 * byte);
    record += field;
  }
  return record;
}

std::optional<std::vector<std::string_view>> splitFields(std::string_view record) {
  std::vector<std::string_view> fields;
  while (record.size() >= sizeof(uint64_t)) {
    uint64_t size = 0;
    for (unsigned byte = 0; byte < sizeof size; ++byte)
      size |= uint64_t{static_cast<uint8_t>(record[byte])} << 8 * byte;
    record.remove_prefix(sizeof size);
    if (size > record.size())
      return std::nullopt;
    fields.push_back(record.substr(0, size));
    record.remove_prefix(size);
  }
  return record.empty() ? std::optional(fields) : std::nullopt;
}

} // namespace clast::opencl
