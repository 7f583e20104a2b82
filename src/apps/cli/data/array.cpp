#include "apps/cli/data/array.h"

#include "support/text.h"
#include "support/try.h"

#include <array>
#include <cmath>
#include <cstring>
#include <limits>

namespace clast::cli {
namespace {

static_assert(std::numeric_limits<Number>::digits >= 64);

constexpr size_t maxArrayBytes = size_t{1} << 34;

struct TypeTraits {
  ScalarType type;
  std::string_view name;
  Number (*load)(const uint8_t *);
  void (*store)(uint8_t *, Number);
};

/// `Wide` is a type that the compiler can convert both to `T` and to `Number`.
template <class T, class Wide = T>
constexpr TypeTraits traits(ScalarType::Kind kind, std::string_view name) {
  return {{kind, sizeof(T)},
          name,
          [](const uint8_t *from) -> Number {
            T value;
            std::memcpy(&value, from, sizeof value);
            return static_cast<Wide>(value);
          },
          [](uint8_t *to, Number number) {
            auto value = static_cast<T>(static_cast<Wide>(number));
            std::memcpy(to, &value, sizeof value);
          }};
}

constexpr std::array allTypes = {traits<float>(ScalarType::Float, "float"),
                                 traits<uint8_t>(ScalarType::Unsigned, "uchar"),
                                 traits<int32_t>(ScalarType::Signed, "int"),
                                 traits<uint32_t>(ScalarType::Unsigned, "uint"),
                                 traits<double>(ScalarType::Float, "double"),
                                 traits<int8_t>(ScalarType::Signed, "char"),
                                 traits<int16_t>(ScalarType::Signed, "short"),
                                 traits<uint16_t>(ScalarType::Unsigned, "ushort"),
                                 traits<int64_t>(ScalarType::Signed, "long"),
                                 traits<uint64_t>(ScalarType::Unsigned, "ulong"),
                                 traits<_Float16, double>(ScalarType::Float, "half")};

const TypeTraits *traitsOf(ScalarType type) {
  for (const TypeTraits &candidate : allTypes)
    if (candidate.type == type)
      return &candidate;
  return nullptr;
}

} // namespace

std::string_view ScalarType::name() const { return traitsOf(*this) ? traitsOf(*this)->name : ""; }

Number ScalarType::highest() const {
  return static_cast<Number>(~uint64_t{0} >> (64 - 8 * size + (kind == Signed ? 1 : 0)));
}

bool ScalarType::holds(Number value) const {
  if (kind == Float)
    return !std::isfinite(value) || std::isfinite(round(value));
  return value <= highest() && value >= (kind == Signed ? -highest() - 1 : 0) &&
         value == std::trunc(value);
}

Number ScalarType::round(Number value) const {
  std::array<uint8_t, sizeof(uint64_t)> stored{};
  traitsOf(*this)->store(stored.data(), value);
  return traitsOf(*this)->load(stored.data());
}

std::string ElementType::name() const {
  return std::string(scalar.name()) + (lanes > 1 ? std::to_string(lanes) : "");
}

std::optional<ElementType> parseElementType(std::string_view name) {
  std::string plain;
  for (std::string_view word : split(name, " ()"))
    if (word != "__attribute__" && word != "ext_vector_type" && word != "signed")
      plain += word == "unsigned" ? "u" : word;
  for (const TypeTraits &scalar : allTypes)
    for (uint32_t lanes : {1, 2, 3, 4, 8, 16})
      if (ElementType type{scalar.type, lanes}; type.name() == plain)
        return type;
  return std::nullopt;
}

Result<size_t> sizeInBytes(ScalarType type, const std::vector<size_t> &shape) {
  size_t size = type.size;
  for (size_t length : shape) {
    if (length != 0 && size > maxArrayBytes / length)
      return Error{"the array would take more than 16 GiB"};
    size *= length;
  }
  return size;
}

Result<Array> Array::zeros(ScalarType type, std::vector<size_t> shape) {
  CLAST_TRY_ASSIGN(size_t size, sizeInBytes(type, shape));
  return Array{type, std::move(shape), std::vector<uint8_t>(size)};
}

Number Array::at(size_t index) const { return traitsOf(type)->load(&bytes[index * type.size]); }

void Array::set(size_t index, Number value) {
  traitsOf(type)->store(&bytes[index * type.size], value);
}

Result<Array> convert(const Array &array, ScalarType type, Number times, Number over) {
  if (type == array.type && times == over)
    return array;
  CLAST_TRY_ASSIGN(Array converted, Array::zeros(type, array.shape));
  for (size_t i = 0, count = array.count(); i < count; ++i) {
    Number value = array.at(i) * times / over;
    if (!type.holds(value))
      return Error{"its " + std::string(array.type.name()) + " value " +
                   formatNumber(array.at(i), array.type) + ", at index " + std::to_string(i) +
                   ", does not fit in " + std::string(type.name())};
    converted.set(i, value);
  }
  return converted;
}

Result<Array> resizeLastAxis(const Array &array, size_t length, Number padding) {
  size_t oldLength = array.shape.back();
  if (oldLength == length)
    return array;
  std::vector<size_t> shape = array.shape;
  shape.back() = length;
  CLAST_TRY_ASSIGN(Array resized, Array::zeros(array.type, std::move(shape)));
  size_t size = array.type.size;
  for (size_t row = 0, rows = resized.count() / length; row < rows; ++row) {
    std::memcpy(&resized.bytes[row * length * size], &array.bytes[row * oldLength * size],
                std::min(length, oldLength) * size);
    for (size_t i = oldLength; i < length; ++i)
      resized.set(row * length + i, padding);
  }
  return resized;
}

std::string formatNumber(Number value, ScalarType type) {
  if (type.kind == ScalarType::Signed)
    return std::to_string(static_cast<int64_t>(value));
  if (type.kind == ScalarType::Unsigned)
    return std::to_string(static_cast<uint64_t>(value));
  constexpr int halfDigits = 5;
  std::array<char, 32> text{};
  auto single = static_cast<float>(value);
  std::to_chars_result end =
      type.size == 8 ? std::to_chars(text.begin(), text.end(), static_cast<double>(value))
      : type.size == 4
          ? std::to_chars(text.begin(), text.end(), single)
          : std::to_chars(text.begin(), text.end(), single, std::chars_format::general, halfDigits);
  return {text.begin(), end.ptr};
}

} // namespace clast::cli
