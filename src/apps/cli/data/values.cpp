#include "apps/cli/data/values.h"

#include "apps/cli/data/npy.h"
#include "apps/cli/data/png.h"
#include "support/files.h"
#include "support/text.h"
#include "support/try.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <random>

namespace clast::cli {
namespace {

bool hasEnding(std::string_view text, std::string_view ending) {
  return text.size() >= ending.size() &&
         std::ranges::equal(text.substr(text.size() - ending.size()), ending,
                            [](unsigned char a, char b) { return std::tolower(a) == b; });
}

Result<Number> parseScalar(std::string_view text, ScalarType type) {
  std::optional<Number> value;
  if (std::optional<uint64_t> whole = parseNumber<uint64_t>(text))
    value = *whole;
  else if (auto negative = parseNumber<int64_t>(text); negative && *negative != 0)
    value = *negative;
  else if (std::optional<double> real = parseNumber<double>(text))
    value = *real;
  else if (type.kind == ScalarType::Float && text.ends_with('f'))
    value = parseNumber<float>(text.substr(0, text.size() - 1));
  if (!value || !type.holds(*value))
    return Error{inQuotes(text) + " is not a value of type " + std::string(type.name())};
  return *value;
}

Result<Array> parseNumbers(std::span<const std::string_view> texts, ScalarType type) {
  Array array = CLAST_TRY(Array::zeros(type, {texts.size()}));
  for (size_t i = 0; i < texts.size(); ++i)
    array.set(i, CLAST_TRY(parseScalar(texts[i], type)));
  return array;
}

Result<std::vector<uint8_t>> parseLanes(std::vector<std::string_view> lanes, ElementType type) {
  if (lanes.size() == 1)
    lanes.resize(type.lanes, std::string_view(lanes[0]));
  if (lanes.size() != type.lanes)
    return Error{std::to_string(lanes.size()) + " numbers do not make one " + type.name()};
  lanes.resize(type.storedLanes(), "0");
  return CLAST_TRY(parseNumbers(lanes, type.scalar)).bytes;
}

/// Gives pixels the channels of an element: grey fills red, green and blue, and alpha is opaque.
Result<Array> matchChannels(const Array &picture, uint32_t lanes) {
  size_t channels = picture.shape[2];
  if (channels == lanes || lanes == 1)
    return picture;
  if (lanes != 3 && lanes != 4)
    return Error{"a picture of " + std::to_string(channels) +
                 " channels does not make vectors of " + std::to_string(lanes)};
  Array colour = CLAST_TRY(resizeLastAxis(picture, 4, picture.type.highest()));
  for (size_t pixel = 0; channels < 3 && pixel < colour.count(); pixel += 4) {
    colour.set(pixel + 3, colour.at(pixel + 1));
    colour.set(pixel + 1, colour.at(pixel));
    colour.set(pixel + 2, colour.at(pixel));
  }
  return resizeLastAxis(colour, lanes);
}

Result<Grid> arrangePicture(const Array &picture, ElementType type) {
  Number scale = type.scalar.kind == ScalarType::Float ? 1 / picture.type.highest() : 1;
  Array array =
      CLAST_TRY(convert(CLAST_TRY(matchChannels(picture, type.lanes)), type.scalar, scale));
  if (array.shape.back() == 1)
    array.shape.pop_back();
  return Grid{std::move(array), {picture.shape[1], picture.shape[0]}};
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
  if (parts.size() == 3 && name == "fill")
    return constant(CLAST_TRY(parseScalar(parts[2], type)));
  if (parts.size() == 2 && name == "iota") {
    uint64_t mask = type.kind == ScalarType::Float ? ~uint64_t{0} : uint64_t(type.highest());
    return Generator([mask](size_t index) { return index & mask; });
  }
  if (parts.size() <= 3 && name == "random") {
    Number seed =
        CLAST_TRY(parseScalar(parts.size() == 3 ? parts[2] : "0", {ScalarType::Unsigned}));
    return randomValues(type, static_cast<uint64_t>(seed));
  }
  return Error{"expected zeros:SIZE, ones:SIZE, iota:SIZE, fill:SIZE:VALUE or random:SIZE[:SEED]"};
}

} // namespace

Result<std::vector<size_t>> parseExtent(std::string_view text) {
  const Error invalid = {inQuotes(text) + " is not a size such as 1024, 640x480 or 64x64x64"};
  std::vector<size_t> extent;
  for (std::string_view part : split(text, "x,")) {
    extent.push_back(parseNumber<uint32_t>(part).value_or(0));
    if (extent.back() == 0)
      return invalid;
  }
  if (extent.empty() || extent.size() > 3)
    return invalid;
  return extent;
}

Result<std::vector<uint8_t>> parseElement(std::string_view text, ElementType type) {
  return parseLanes(split(text, ", "), type);
}

Result<std::vector<uint8_t>> parseStruct(std::string_view text) {
  std::vector<uint8_t> bytes;
  size_t alignment = 1;
  auto alignTo = [&bytes](size_t unit) { bytes.resize((bytes.size() + unit - 1) / unit * unit); };
  for (std::string_view field : split(text, ", ")) {
    std::vector<std::string_view> parts = split(field, ":");
    std::optional<ElementType> type = parts.size() > 1 ? parseElementType(parts[0]) : std::nullopt;
    if (!type)
      return Error{"a struct is given as typed fields, such as int:3,float2:0.5:1, or a .npy file"};
    std::vector<uint8_t> value = CLAST_TRY(parseLanes({parts.begin() + 1, parts.end()}, *type));
    alignTo(value.size());
    bytes.insert(bytes.end(), value.begin(), value.end());
    alignment = std::max(alignment, value.size());
  }
  alignTo(alignment);
  return bytes;
}

bool isPicture(std::string_view text) { return hasEnding(text, ".png"); }
bool isDataFile(std::string_view text) { return isPicture(text) || hasEnding(text, ".npy"); }

Result<Array> readDataFile(const std::string &path) {
  Result<Array> array = (isPicture(path) ? decodePng : decodeNpy)(CLAST_TRY(readFile(path)));
  if (!array)
    return Error{path + ": " + array.error().message};
  return array;
}

Result<std::string> encodeDataFile(const Grid &grid, std::string_view path) {
  if (!isPicture(path))
    return encodeNpy(grid.array);
  if (grid.extent.size() < 2)
    return Error{"a PNG file needs a width and a height, as from zeros:640x480"};
  return encodePng(grid.array);
}

Result<Grid> arrange(const Array &array, ElementType type, bool isPicture) {
  if (array.bytes.empty())
    return Error{"the array is empty"};
  if (isPicture)
    return arrangePicture(array, type);
  Grid grid{CLAST_TRY(convert(array, type.scalar))};
  std::vector<size_t> &shape = grid.array.shape;
  if (shape.empty())
    shape = {1};
  if (type.lanes > 1 && shape.size() == 1 && shape[0] % type.lanes == 0)
    shape = {shape[0] / type.lanes, type.lanes};
  if (type.lanes > 1 && shape.back() != type.lanes)
    return Error{"its last axis has " + std::to_string(shape.back()) + " numbers, but " +
                 type.name() + " has " + std::to_string(type.lanes)};
  grid.extent.assign(shape.rbegin() + (type.lanes > 1 ? 1 : 0), shape.rend());
  return grid;
}

Result<Grid> generate(std::string_view text, ElementType type) {
  std::vector<std::string_view> parts = split(text, ":");
  if (parts.size() < 2) {
    Result<Array> numbers = parseNumbers(split(text, ", "), type.scalar);
    if (!numbers)
      return Error{numbers.error().message + ", a .npy or .png file, or data such as zeros:1024"};
    return arrange(*numbers, type, false);
  }
  Generator valueAt = CLAST_TRY(findGenerator(parts, type.scalar));
  std::vector<size_t> extent = CLAST_TRY(parseExtent(parts[1]));
  std::vector<size_t> shape(extent.rbegin(), extent.rend());
  if (type.lanes > 1)
    shape.push_back(type.lanes);
  Array array = CLAST_TRY(Array::zeros(type.scalar, std::move(shape)));
  for (size_t i = 0, count = parts[0] == "zeros" ? 0 : array.count(); i < count; ++i)
    array.set(i, valueAt(i));
  return Grid{std::move(array), std::move(extent)};
}

std::string formatGrid(const Grid &grid, bool complete) {
  constexpr size_t mostNumbers = 64;
  const Array &array = grid.array;
  size_t count = std::reduce(grid.extent.begin(), grid.extent.end(), size_t{1}, std::multiplies());
  size_t lanes = array.count() / count;
  size_t shownAtEachEnd = complete || array.count() <= mostNumbers ? count : lanes > 1 ? 2 : 6;
  std::string text;
  for (size_t i = 0; i < count; ++i) {
    if (i == shownAtEachEnd) {
      text += " ...";
      i = count - shownAtEachEnd;
    }
    text += complete && grid.extent.size() > 1 && i % grid.extent[0] == 0 ? "\n  " : " ";
    std::vector<std::string> numbers(lanes);
    for (size_t lane = 0; lane < lanes; ++lane)
      numbers[lane] = formatNumber(array.at(i * lanes + lane), array.type);
    text += lanes > 1 ? '(' + join(numbers, ", ") + ')' : numbers[0];
  }
  return text;
}

} // namespace clast::cli
