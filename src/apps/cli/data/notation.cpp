#include "apps/cli/data/notation.h"

#include "apps/cli/data/cells.h"
#include "support/text.h"
#include "support/try.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>

namespace clast::cli {
namespace {

/// Reads a float in its own precision, so that it is rounded only once.
std::optional<Number> readNumber(std::string_view text, ScalarType type) {
  bool isNegative = text.starts_with("-0x");
  if (std::optional<uint64_t> whole = parseNumber<uint64_t>(text.substr(isNegative ? 1 : 0)))
    return isNegative ? -static_cast<Number>(*whole) : *whole;
  if (type.kind != ScalarType::Float)
    return parseNumber<Number>(text);
  if (text.ends_with('f') && !parseNumber<double>(text))
    return parseNumber<float>(text.substr(0, text.size() - 1));
  if (type.size == sizeof(float))
    return parseNumber<float>(text);
  return parseNumber<double>(text);
}

Result<Number> parseScalar(std::string_view text, ScalarType type) {
  CLAST_TRY(checkNoLeadingZero(text));
  std::optional<Number> value = readNumber(text, type);
  if (!value || !type.holds(*value) || (*value != 0 && type.round(*value) == 0))
    return Error{inQuotes(text) + " is not a value of type " + std::string(type.name())};
  return *value;
}

Result<Array> parseNumbers(std::span<const std::string_view> texts, ScalarType type) {
  CLAST_TRY_ASSIGN(Array array, Array::zeros(type, {texts.size()}));
  for (size_t i = 0; i < texts.size(); ++i) {
    CLAST_TRY_ASSIGN(Number number, parseScalar(texts[i], type));
    array.set(i, number);
  }
  return array;
}

Result<std::vector<uint8_t>> parseLanes(std::vector<std::string_view> lanes, ElementType type) {
  if (lanes.size() == 1)
    lanes.resize(type.lanes, std::string_view(lanes[0]));
  if (lanes.size() != type.lanes)
    return Error{std::to_string(lanes.size()) + " numbers do not make one " + type.name()};
  lanes.resize(type.storedLanes(), "0");
  CLAST_TRY_ASSIGN(Array numbers, parseNumbers(lanes, type.scalar));
  return std::move(numbers.bytes);
}

Result<Grid> parseList(std::string_view bytes, ElementType type) {
  // A list often comes from a file, by way of the shell.
  Result<std::string> text = decodeText(bytes);
  if (!text)
    return text.error();
  Result<std::vector<std::string_view>> cells = splitCells(*text);
  if (!cells)
    return cells.error();
  if (type.scalar.kind == ScalarType::Float && type.lanes == 1 && mayHaveDecimalCommas(*text))
    return Error{"the commas may be decimal ones; write fractions with a point, and put the same "
                 "separator between all numbers"};
  Result<Array> numbers = parseNumbers(*cells, type.scalar);
  if (!numbers && cells->size() == 1)
    return Error{numbers.error().message + ", a .npy or .png file, or data such as zeros:1024"};
  if (!numbers)
    return numbers.error();
  return arrange(*numbers, type);
}

using Generator = std::function<Number(size_t index)>;

/// The sequence of std::mt19937_64 is the same everywhere, unlike that of a distribution.
Generator randomValues(ScalarType type, uint64_t seed) {
  return [type, engine = std::mt19937_64(seed)](size_t) mutable -> Number {
    if (type.kind != ScalarType::Float)
      return engine() & static_cast<uint64_t>(type.highest());
    int digits = type.size == 2 ? 11 : type.size == 4 ? 24 : 53;
    return std::ldexp(static_cast<Number>(engine() >> (64 - digits)), -digits);
  };
}

Result<Generator> findGenerator(std::span<const std::string_view> parts, ScalarType type) {
  std::string_view name = parts[0];
  auto constant = [](Number value) { return Generator([value](size_t) { return value; }); };
  if (parts.size() == 2 && (name == "zeros" || name == "ones"))
    return constant(name == "ones" ? 1 : 0);
  if (parts.size() == 3 && name == "fill") {
    CLAST_TRY_ASSIGN(Number filler, parseScalar(parts[2], type));
    return constant(filler);
  }
  if (parts.size() == 2 && name == "iota") {
    uint64_t mask = type.kind == ScalarType::Float ? ~uint64_t{0} : uint64_t(type.highest());
    return Generator([mask](size_t index) { return index & mask; });
  }
  if (parts.size() <= 3 && name == "random") {
    CLAST_TRY_ASSIGN(Number seed,
                     parseScalar(parts.size() == 3 ? parts[2] : "0", {ScalarType::Unsigned}));
    return randomValues(type, static_cast<uint64_t>(seed));
  }
  return Error{"expected zeros:SIZE, ones:SIZE, iota:SIZE, fill:SIZE:VALUE or random:SIZE[:SEED]"};
}

} // namespace

Result<void> checkNoLeadingZero(std::string_view number) {
  std::string_view digits = number.substr(std::min(number.find_first_not_of("+-"), number.size()));
  if (digits.size() > 1 && digits[0] == '0' && digits[1] >= '0' && digits[1] <= '9')
    return Error{inQuotes(number) + " has a leading zero; write numbers in decimal, with a point " +
                 "and no separator of thousands"};
  return {};
}

Result<std::vector<size_t>> parseExtent(std::string_view text, std::string_view separators,
                                        size_t largest) {
  const Error invalid = {inQuotes(text) + " is not a size such as 1024, 640x480 or 64x64x64"};
  std::vector<size_t> extent;
  for (std::string_view part : splitAtEach(text, separators)) {
    CLAST_TRY(checkNoLeadingZero(part));
    extent.push_back(parseNumber<size_t>(part).value_or(0));
    if (extent.back() == 0 || extent.back() > largest)
      return invalid;
  }
  if (extent.size() > 3)
    return invalid;
  return extent;
}

Result<std::vector<uint8_t>> parseElement(std::string_view text, ElementType type) {
  Result<std::vector<std::string_view>> lanes = splitCells(text);
  if (!lanes)
    return lanes.error();
  return parseLanes(std::move(*lanes), type);
}

Result<std::vector<uint8_t>> parseStruct(std::string_view text) {
  std::vector<uint8_t> bytes;
  size_t alignment = 1;
  auto alignTo = [&bytes](size_t unit) { bytes.resize((bytes.size() + unit - 1) / unit * unit); };
  Result<std::vector<std::string_view>> fields = splitCells(text);
  if (!fields)
    return fields.error();
  for (std::string_view field : *fields) {
    std::vector<std::string_view> parts = splitAtEach(field, ":");
    std::optional<ElementType> type = parts.size() > 1 ? parseElementType(parts[0]) : std::nullopt;
    if (!type)
      return Error{"a struct is given as typed fields, such as int:3,float2:0.5:1, or a .npy file"};
    CLAST_TRY_ASSIGN(std::vector<uint8_t> value,
                     parseLanes({parts.begin() + 1, parts.end()}, *type));
    alignTo(value.size());
    bytes.insert(bytes.end(), value.begin(), value.end());
    alignment = std::max(alignment, value.size());
  }
  alignTo(alignment);
  return bytes;
}

Result<Grid> generate(std::string_view text, ElementType type) {
  std::vector<std::string_view> parts = splitAtEach(text, ":");
  if (parts.size() < 2)
    return parseList(text, type);
  CLAST_TRY_ASSIGN(Generator valueAt, findGenerator(parts, type.scalar));
  CLAST_TRY_ASSIGN(std::vector<size_t> extent, parseExtent(parts[1], "x"));
  std::vector<size_t> shape(extent.rbegin(), extent.rend());
  if (type.lanes > 1)
    shape.push_back(type.lanes);
  CLAST_TRY_ASSIGN(Array array, Array::zeros(type.scalar, std::move(shape)));
  if (parts[0] == "iota" && !type.scalar.holds(valueAt(array.count() - 1)))
    return Error{std::string(type.scalar.name()) + " cannot count that far"};
  for (size_t i = 0, count = parts[0] == "zeros" ? 0 : array.count(); i < count; ++i)
    array.set(i, valueAt(i));
  return Grid{std::move(array), std::move(extent)};
}

} // namespace clast::cli
