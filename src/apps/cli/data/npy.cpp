#include "apps/cli/data/npy.h"

#include "support/text.h"
#include "support/try.h"

#include <algorithm>
#include <cstring>

namespace clast::cli {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr size_t maxAxes = 64;

const Error truncated = {"the .npy file is truncated"};

struct DataType {
  ScalarType scalar;
  bool bigEndian = false;
  bool isComplex = false;
};

/// Removes the preamble and the header, a Python dictionary, from `bytes` and returns the latter.
Result<std::string_view> takeHeader(std::string_view &bytes) {
  if (!bytes.starts_with(magic))
    return Error{bytes.starts_with("PK") ? "this is a .npz archive, not a single .npy array"
                                         : "not a .npy file"};
  size_t lengthOffset = magic.size() + 2;
  if (bytes.size() < lengthOffset + sizeof(uint32_t))
    return truncated;
  auto version = static_cast<uint8_t>(bytes[magic.size()]);
  if (version < 1 || version > 3)
    return Error{"version " + std::to_string(version) + " of the .npy format is not supported"};
  uint32_t length = 0;
  size_t lengthSize = version == 1 ? 2 : 4;
  std::memcpy(&length, &bytes[lengthOffset], lengthSize);
  bytes.remove_prefix(lengthOffset + lengthSize);
  if (bytes.size() < length)
    return truncated;
  std::string_view header = bytes.substr(0, length);
  bytes.remove_prefix(length);
  return header;
}

/// The rest of the header, from the value of `key`.
Result<std::string_view> valueOf(std::string_view header, std::string_view key) {
  size_t start = header.find_first_not_of(": \t", header.find(':', header.find(key)));
  if (start == std::string_view::npos)
    return Error{"the .npy header has no " + inQuotes(key)};
  return header.substr(start);
}

Result<DataType> parseDataType(std::string_view value) {
  if (value.starts_with('['))
    return Error{"a structured dtype is not supported; save it with .view('uint8')"};
  std::string_view name = value.substr(1, value.find(value[0], 1) - 1);
  std::string_view code = name.substr(name.find_first_of("<>|=") == 0 ? 1 : 0);
  char kind = code.empty() ? '\0' : code[0];
  uint32_t size = code.empty() ? 0 : parseNumber<uint32_t>(code.substr(1)).value_or(0);
  DataType type{{static_cast<ScalarType::Kind>(kind), size}, name.starts_with('>'), kind == 'c'};
  if (type.isComplex)
    type.scalar = {ScalarType::Float, size / 2};
  else if (code == "b1")
    type.scalar = {ScalarType::Unsigned, 1};
  if (type.scalar.name().empty())
    return Error{"the dtype " + inQuotes(name.substr(0, 20)) + " is not supported"};
  return type;
}

Result<std::vector<size_t>> parseShape(std::string_view value) {
  const Error invalid = {"the .npy header has an invalid shape"};
  size_t end = value.find(')');
  if (!value.starts_with('(') || end == std::string_view::npos)
    return invalid;
  std::vector<size_t> shape;
  // Python 2 wrote long integers with an L.
  for (std::string_view text : split(value.substr(1, end - 1), ", L")) {
    std::optional<size_t> length = parseNumber<size_t>(text);
    if (!length || shape.size() == maxAxes)
      return invalid;
    shape.push_back(*length);
  }
  return shape;
}

/// Copies items that are stored with the first axis running fastest.
void copyFromFortranOrder(std::string_view from, size_t itemSize, Array &to) {
  size_t count = to.bytes.size() / itemSize;
  for (size_t source = 0; source < count; ++source) {
    size_t destination = 0;
    size_t rest = source;
    for (size_t length : to.shape) {
      destination = destination * length + rest % length;
      rest /= length;
    }
    std::memcpy(&to.bytes[destination * itemSize], &from[source * itemSize], itemSize);
  }
}

} // namespace

Result<Array> decodeNpy(std::string_view bytes) {
  CLAST_TRY_ASSIGN(std::string_view header, takeHeader(bytes));
  CLAST_TRY_ASSIGN(auto typeText, valueOf(header, "descr"));
  CLAST_TRY_ASSIGN(DataType type, parseDataType(typeText));
  CLAST_TRY_ASSIGN(auto orderText, valueOf(header, "fortran_order"));
  bool fortranOrder = orderText.starts_with("True");
  CLAST_TRY_ASSIGN(auto shapeText, valueOf(header, "shape"));
  CLAST_TRY_ASSIGN(auto shape, parseShape(shapeText));
  Array array{type.scalar, std::move(shape)};

  size_t parts = type.isComplex ? 2 : 1;
  CLAST_TRY_ASSIGN(size_t partSize, sizeInBytes(type.scalar, array.shape));
  size_t size = partSize * parts;
  if (bytes.size() < size)
    return truncated;
  if (bytes.substr(size).starts_with(magic))
    return Error{"the .npy file holds more than one array"};
  array.bytes.assign(bytes.begin(), bytes.begin() + size);
  if (fortranOrder)
    copyFromFortranOrder(bytes, type.scalar.size * parts, array);
  if (type.bigEndian)
    for (auto item = array.bytes.begin(); item != array.bytes.end(); item += type.scalar.size)
      std::reverse(item, item + type.scalar.size);
  if (type.isComplex)
    array.shape.push_back(parts);
  return array;
}

std::string encodeNpy(const Array &array) {
  std::string header = std::string("{'descr': '") + (array.type.size == 1 ? '|' : '<') +
                       static_cast<char>(array.type.kind) + std::to_string(array.type.size) +
                       "', 'fortran_order': False, 'shape': (";
  for (size_t length : array.shape)
    header += std::to_string(length) + ',';
  header += "), }";
  constexpr size_t alignment = 64;
  constexpr size_t preambleSize = magic.size() + 4;
  header.append(alignment - 1 - (preambleSize + header.size()) % alignment, ' ') += '\n';
  std::string file(magic);
  file += {1, 0, static_cast<char>(header.size()), static_cast<char>(header.size() >> 8)};
  return file.append(header).append(array.bytes.begin(), array.bytes.end());
}

} // namespace clast::cli
