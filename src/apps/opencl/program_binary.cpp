// A binary is the magic string, the digest of what follows, and a record whose first field is the
// format's version.

#include "apps/opencl/program_binary.h"

#include "apps/opencl/record.h"
#include "runtime/disk_cache.h"
#include "support/text.h"

namespace clast::opencl {
namespace {

constexpr std::string_view magic = "CLASTBIN";
constexpr std::string_view formatVersion = "1";

enum Field { Version, Device, Type, LinkOptions, Code, FieldCount };

std::string headerFor(std::string_view record) {
  return std::string(magic).append(runtime::bytesOf(runtime::digestOf(record)));
}

} // namespace

std::string encodeBinary(const ProgramBinary &binary, std::string_view device) {
  std::string record = joinFields(
      {formatVersion, device, std::to_string(binary.type), binary.linkOptions, binary.code});
  return headerFor(record) + record;
}

Result<ProgramBinary> decodeBinary(std::string_view bytes, std::string_view device) {
  constexpr size_t headerSize = magic.size() + sizeof(runtime::Digest);
  if (!bytes.starts_with(magic))
    return Error{"this is not a program binary of Clast"};
  std::string_view record = bytes.substr(std::min(headerSize, bytes.size()));
  auto fields = bytes.starts_with(headerFor(record)) ? splitFields(record) : std::nullopt;
  if (fields && !fields->empty() && (*fields)[Version] != formatVersion)
    return Error{"the program binary is from a later version of Clast"};
  auto type = fields && fields->size() == FieldCount ? parseNumber<cl_uint>((*fields)[Type]) : 0;
  if (type != CL_PROGRAM_BINARY_TYPE_EXECUTABLE && type != CL_PROGRAM_BINARY_TYPE_LIBRARY &&
      type != CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT)
    return Error{"the program binary is damaged"};
  if ((*fields)[Device] != device)
    return Error{"the program binary is for another device or Vulkan driver"};
  return ProgramBinary{*type, std::string((*fields)[Code]), std::string((*fields)[LinkOptions])};
}

} // namespace clast::opencl
