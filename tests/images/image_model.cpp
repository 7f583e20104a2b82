#include "images/image_model.h"

#include <CL/cl_half.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <map>
#include <random>

namespace clast::test {
namespace {

bool isSrgb(cl_image_format format) {
  return format.image_channel_order == CL_sRGBA || format.image_channel_order == CL_sBGRA;
}

template <class T> T at(const std::vector<uint8_t> &bytes, size_t index) {
  T value;
  std::memcpy(&value, &bytes[index * sizeof(T)], sizeof(T));
  return value;
}

/// The texels along one axis that a coordinate reads, and the weight of the second.
struct Taps {
  std::array<int, 2> index;
  double weight;
};

Taps tapsOf(const SamplerMode &mode, double coordinate, int size) {
  if (mode.addressing == CL_ADDRESS_REPEAT)
    coordinate -= std::floor(coordinate);
  else if (mode.addressing == CL_ADDRESS_MIRRORED_REPEAT)
    coordinate = std::fabs(coordinate - 2 * std::rint(coordinate / 2));
  bool linear = mode.filter == CL_FILTER_LINEAR;
  double position = coordinate * (mode.normalized ? size : 1) - (linear ? 0.5 : 0);
  int first = static_cast<int>(std::floor(position));
  Taps taps{{first, first + 1}, linear ? position - first : 0};
  for (int &index : taps.index) {
    if (mode.addressing == CL_ADDRESS_REPEAT)
      index = (index + size) % size;
    else if (mode.addressing != CL_ADDRESS_CLAMP)
      index = std::clamp(index, 0, size - 1);
  }
  return taps;
}

} // namespace

std::string SamplerMode::literal() const {
  constexpr const char *names[] = {"NONE", "CLAMP_TO_EDGE", "CLAMP", "REPEAT", "MIRRORED_REPEAT"};
  return std::string("CLK_ADDRESS_") + names[addressing - CL_ADDRESS_NONE] +
         " | CLK_NORMALIZED_COORDS_" + (normalized ? "TRUE" : "FALSE") + " | CLK_FILTER_" +
         (filter == CL_FILTER_LINEAR ? "LINEAR" : "NEAREST");
}

Handle<cl_sampler> SamplerMode::create() const {
  const std::vector<cl_sampler_properties> properties{CL_SAMPLER_NORMALIZED_COORDS,
                                                      normalized,
                                                      CL_SAMPLER_ADDRESSING_MODE,
                                                      addressing,
                                                      CL_SAMPLER_FILTER_MODE,
                                                      filter,
                                                      0};
  return test::create(clReleaseSampler, clCreateSamplerWithProperties, context(),
                      properties.data());
}

std::vector<SamplerMode> samplerModes() {
  std::vector<SamplerMode> modes;
  for (cl_filter_mode filter : {CL_FILTER_NEAREST, CL_FILTER_LINEAR})
    for (cl_addressing_mode addressing : {CL_ADDRESS_CLAMP_TO_EDGE, CL_ADDRESS_CLAMP,
                                          CL_ADDRESS_REPEAT, CL_ADDRESS_MIRRORED_REPEAT})
      for (bool normalized : {false, true})
        if (normalized || addressing < CL_ADDRESS_REPEAT)
          modes.push_back({normalized, addressing, filter});
  return modes;
}

std::string ImageKind::coordinateType(const std::string &scalar) const {
  unsigned count = axes + arrayed;
  return scalar + (count == 1 ? "" : count == 2 ? "2" : "4");
}

std::string ImageKind::lanes() const {
  unsigned count = axes + arrayed;
  return count == 1 ? ".x" : count == 2 ? ".xy" : "";
}

std::vector<cl_image_format> supportedFormats(cl_mem_flags flags, cl_mem_object_type type) {
  cl_uint count = 0;
  check(clGetSupportedImageFormats(context(), flags, type, 0, nullptr, &count));
  std::vector<cl_image_format> formats(count);
  check(clGetSupportedImageFormats(context(), flags, type, count, formats.data(), nullptr));
  return formats;
}

std::string accessSuffix(cl_image_format format) {
  cl_channel_type type = format.image_channel_data_type;
  return type >= CL_SIGNED_INT8 && type <= CL_SIGNED_INT32       ? "i"
         : type >= CL_UNSIGNED_INT8 && type <= CL_UNSIGNED_INT32 ? "ui"
                                                                 : "f";
}

ImageModel::ImageModel(const ImageKind &kind, cl_image_format format) : kind(kind), format(format) {
  const std::map<cl_channel_order, const char *> orders{
      {CL_R, "r"},        {CL_A, "a"},        {CL_RG, "rg"},      {CL_RA, "ra"},
      {CL_RGBA, "rgba"},  {CL_BGRA, "bgra"},  {CL_ARGB, "argb"},  {CL_ABGR, "abgr"},
      {CL_DEPTH, "r"},    {CL_sRGBA, "rgba"}, {CL_sBGRA, "bgra"}, {CL_INTENSITY, "i"},
      {CL_LUMINANCE, "l"}};
  channels = orders.at(format.image_channel_order);
  std::copy_n(std::array{5, 3, 4}.begin(), kind.axes, size.begin());
  if (kind.arrayed)
    size[kind.axes] = 3;

  bytes.resize(rowPitch() * size[1] * size[2]);
  std::mt19937 random(format.image_channel_order * 31 + format.image_channel_data_type);
  for (size_t offset = 0; offset < bytes.size(); offset += channelBytes()) {
    float number = static_cast<float>(random() % 2048) / 1024 - 1;
    uint32_t bits = format.image_channel_data_type == CL_FLOAT ? std::bit_cast<uint32_t>(number)
                    : format.image_channel_data_type == CL_HALF_FLOAT
                        ? cl_half_from_float(number, CL_HALF_RTE)
                        : random();
    std::memcpy(&bytes[offset], &bits, channelBytes());
  }
}

size_t ImageModel::channelBytes() const {
  switch (format.image_channel_data_type) {
  case CL_UNORM_INT8:
  case CL_SNORM_INT8:
  case CL_SIGNED_INT8:
  case CL_UNSIGNED_INT8: return 1;
  case CL_FLOAT:
  case CL_SIGNED_INT32:
  case CL_UNSIGNED_INT32: return 4;
  default: return 2;
  }
}

/// A flat image has texels to spare after each row.
size_t ImageModel::rowPitch() const {
  return (size[0] + (kind.inBuffer && kind.axes == 2 ? 2 : 0)) * channels.size() * channelBytes();
}

Handle<cl_mem> ImageModel::upload(cl_mem_flags flags) const {
  auto sizes = std::to_array<size_t>({size_t(size[0]), size_t(size[1]), size_t(size[2])});
  cl_image_desc description{
      kind.type, sizes[0], sizes[1], sizes[2], kind.arrayed ? sizes[kind.axes] : 0, rowPitch()};
  if (!kind.inBuffer)
    return create(clReleaseMemObject, clCreateImage, context(), flags | CL_MEM_COPY_HOST_PTR,
                  &format, &description, const_cast<uint8_t *>(bytes.data()));
  Handle<cl_mem> buffer = makeBuffer(bytes);
  description.buffer = buffer;
  return create(clReleaseMemObject, clCreateImage, context(), flags, &format, &description,
                nullptr);
}

void ImageModel::download(cl_mem image) {
  const size_t origin[3] = {};
  const size_t region[] = {size_t(size[0]), size_t(size[1]), size_t(size[2])};
  check(clEnqueueReadImage(queue(), image, CL_TRUE, origin, region, rowPitch(), 0, bytes.data(), 0,
                           nullptr, nullptr));
}

double ImageModel::channel(size_t index) const {
  switch (format.image_channel_data_type) {
  case CL_UNORM_INT8: return at<uint8_t>(bytes, index) / 255.0;
  case CL_UNORM_INT16: return at<uint16_t>(bytes, index) / 65535.0;
  case CL_SNORM_INT8: return std::max(at<int8_t>(bytes, index) / 127.0, -1.0);
  case CL_SNORM_INT16: return std::max(at<int16_t>(bytes, index) / 32767.0, -1.0);
  case CL_SIGNED_INT8: return at<int8_t>(bytes, index);
  case CL_SIGNED_INT16: return at<int16_t>(bytes, index);
  case CL_SIGNED_INT32: return at<int32_t>(bytes, index);
  case CL_UNSIGNED_INT8: return at<uint8_t>(bytes, index);
  case CL_UNSIGNED_INT16: return at<uint16_t>(bytes, index);
  case CL_UNSIGNED_INT32: return at<uint32_t>(bytes, index);
  case CL_HALF_FLOAT: return cl_half_to_float(at<cl_half>(bytes, index));
  default: return at<float>(bytes, index);
  }
}

Colour ImageModel::texel(std::array<int, 3> position) const {
  bool inside = true;
  for (int axis = 0; axis < 3; ++axis)
    inside &= position[axis] >= 0 && position[axis] < size[axis];
  size_t first = (position[2] * size[1] + position[1]) * rowPitch() / channelBytes() +
                 position[0] * channels.size();
  Colour colour{0, 0, 0, 1};
  for (size_t index = 0; index < channels.size(); ++index) {
    double value = inside ? channel(first + index) : 0;
    if (isSrgb(format) && channels[index] != 'a')
      value = value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
    if (channels[index] == 'i' || channels[index] == 'l')
      std::fill_n(colour.begin(), channels[index] == 'i' ? 4 : 3, value);
    else
      colour[std::string_view("rgba").find(channels[index])] = value;
  }
  return colour;
}

Colour ImageModel::sample(const SamplerMode &mode, const Point &point) const {
  std::array<Taps, 3> taps{};
  for (unsigned axis = 0; axis < kind.axes; ++axis)
    taps[axis] = tapsOf(mode, point[axis], size[axis]);
  if (kind.arrayed)
    taps[kind.axes].index[0] =
        std::clamp<int>(std::lrint(point[kind.axes]), 0, size[kind.axes] - 1);

  Colour sum{};
  for (unsigned corner = 0; corner < 8; ++corner) {
    std::array<int, 3> position{};
    double weight = 1;
    for (unsigned axis = 0; axis < 3; ++axis) {
      unsigned side = corner >> axis & 1;
      position[axis] = taps[axis].index[side];
      weight *= side == 1 ? taps[axis].weight : 1 - taps[axis].weight;
    }
    for (int component = 0; component < 4; ++component)
      sum[component] += weight * texel(position)[component];
  }
  return sum;
}

std::vector<std::array<int, 4>> ImageModel::positions() const {
  std::vector<std::array<int, 4>> all;
  for (int z = 0; z < size[2]; ++z)
    for (int y = 0; y < size[1]; ++y)
      for (int x = 0; x < size[0]; ++x)
        all.push_back({x, y, z, 0});
  return all;
}

Colour colourFromBits(const std::array<uint32_t, 4> &bits, cl_image_format format) {
  std::string suffix = accessSuffix(format);
  Colour colour;
  std::ranges::transform(bits, colour.begin(), [&](uint32_t word) {
    return suffix == "f"   ? double(std::bit_cast<float>(word))
           : suffix == "i" ? double(static_cast<int32_t>(word))
                           : double(word);
  });
  return colour;
}

std::string difference(const Colour &actual, const Colour &expected, double tolerance) {
  auto isClose = [&](double first, double second) {
    return std::fabs(first - second) <= tolerance;
  };
  if (std::ranges::equal(actual, expected, isClose))
    return {};
  std::string text;
  for (const Colour *colour : {&actual, &expected}) {
    text += colour == &actual ? "got" : ", not";
    for (double component : *colour)
      text += ' ' + std::to_string(component);
  }
  return text;
}

} // namespace clast::test
