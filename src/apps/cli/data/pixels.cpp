#include "apps/cli/data/pixels.h"

#include <algorithm>
#include <cmath>

namespace clast::cli {
namespace {

size_t channelsOf(const Array &pixels) { return pixels.shape[2]; }
bool hasAlpha(size_t channels) { return channels % 2 == 0; }

bool isGrey(const Array &pixels) {
  size_t channels = channelsOf(pixels);
  for (size_t i = 0; channels >= 3 && i < pixels.count(); i += channels)
    if (pixels.at(i) != pixels.at(i + 1) || pixels.at(i) != pixels.at(i + 2))
      return false;
  return true;
}

bool isOpaque(const Array &pixels) {
  size_t channels = channelsOf(pixels);
  for (size_t i = channels - 1; hasAlpha(channels) && i < pixels.count(); i += channels)
    if (pixels.at(i) != pixels.type.highest())
      return false;
  return true;
}

/// Gives each pixel `lanes` channels.
Result<Array> matchChannels(const Array &pixels, uint32_t lanes) {
  size_t channels = channelsOf(pixels);
  if (channels == lanes)
    return pixels;
  if (lanes > 4 || (lanes == 2 && !hasAlpha(channels)))
    return Error{"a picture of " + std::to_string(channels) +
                 " channels does not make vectors of " + std::to_string(lanes)};
  if (lanes < 3 && !isGrey(pixels))
    return Error{"it has colours, and the elements hold only grey; give a type of 3 or 4 lanes, or "
                 "save it as greyscale"};
  if (!hasAlpha(lanes) && !isOpaque(pixels))
    return Error{"it has transparent pixels, and the elements hold no alpha; give a type of " +
                 std::to_string(lanes + 1) + " lanes, or save it without transparency"};
  Result<Array> matched = Array::zeros(pixels.type, {pixels.shape[0], pixels.shape[1], lanes});
  for (size_t i = 0; matched && i < matched->count(); ++i) {
    size_t lane = i % lanes;
    size_t pixel = i / lanes * channels;
    bool isAlpha = hasAlpha(lanes) && lane == lanes - 1;
    matched->set(i, !isAlpha             ? pixels.at(pixel + (channels < 3 ? 0 : lane))
                    : hasAlpha(channels) ? pixels.at(pixel + channels - 1)
                                         : pixels.type.highest());
  }
  return matched;
}

/// The channels of a colour picture as scalars, unless one scalar for each pixel is as likely
/// meant.
Result<Array> interleave(const Array &pixels, ScalarType scalar) {
  std::string eachChannel =
      "NAME:" + ElementType{scalar, static_cast<uint32_t>(channelsOf(pixels))}.name();
  if (isGrey(pixels) && isOpaque(pixels))
    return Error{"it is grey, but stored in colour; save it as greyscale for one value a pixel, or "
                 "give " +
                 eachChannel + " for all of its channels"};
  if (scalar.kind != ScalarType::Float && scalar.size > pixels.type.size)
    return Error{"its channels are narrower than " + std::string(scalar.name()) + "; give " +
                 eachChannel + " to widen each" +
                 (scalar.size == 4 * pixels.type.size
                      ? ", or NAME:" + ElementType{pixels.type, 4}.name() + " to pack each pixel"
                      : "")};
  return pixels;
}

std::string describeValue(const Array &array, size_t index) {
  return "its value " + formatNumber(array.at(index), array.type) + ", at index " +
         std::to_string(index) + ", ";
}

Result<Levels> levelsOfIntegers(const Array &array) {
  ScalarType type = array.type == ushortType ? ushortType : ucharType;
  for (size_t i = 0; array.type != type && i < array.count(); ++i) {
    if (!ushortType.holds(array.at(i)))
      return Error{describeValue(array, i) +
                   "is not among a PNG file's levels, 0 to 65535; use .npy"};
    if (!type.holds(array.at(i)))
      type = ushortType;
  }
  Result<Array> pixels = convert(array, type);
  if (!pixels)
    return pixels.error();
  return Levels{std::move(*pixels)};
}

Result<Levels> levelsOfFloats(const Array &array, ScalarType type) {
  // Filters and lighting overshoot, but not by more than the whole range.
  constexpr Number overshoot = 1;
  Result<Array> pixels = Array::zeros(type, array.shape);
  if (!pixels)
    return pixels.error();
  Levels levels{std::move(*pixels)};
  for (size_t i = 0; i < array.count(); ++i) {
    Number value = array.at(i);
    if (std::isnan(value) || value < -overshoot || value > 1 + overshoot)
      return Error{describeValue(array, i) + "is far from a picture's range, 0 to 1; use .npy"};
    Number level = std::round(value * type.highest());
    levels.clipped += type.holds(level) ? 0 : 1;
    levels.pixels.set(i, std::clamp<Number>(level, 0, type.highest()));
  }
  return levels;
}

} // namespace

Result<Grid> arrangePicture(const Picture &picture, ElementType type, PixelUse use) {
  const Array &pixels = picture.pixels;
  Result<Array> array = use == PixelUse::Buffer && type.lanes == 1 && picture.isPlainColour
                            ? interleave(pixels, type.scalar)
                            : matchChannels(pixels, type.lanes);
  if (!array)
    return array.error();
  Number white = type.scalar.kind == ScalarType::Float ? 1
                 : use == PixelUse::NormalizedImage    ? type.scalar.highest()
                                                       : pixels.type.highest();
  array = convert(*array, type.scalar, white, pixels.type.highest());
  if (!array)
    return array.error();
  if (array->shape.back() == 1)
    array->shape.pop_back();
  return Grid{std::move(*array), {pixels.shape[1], pixels.shape[0]}, pixels.type == ushortType};
}

Result<Levels> toLevels(const Array &array, bool deep) {
  return array.type.kind == ScalarType::Float ? levelsOfFloats(array, deep ? ushortType : ucharType)
                                              : levelsOfIntegers(array);
}

} // namespace clast::cli
