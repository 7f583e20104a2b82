#include "runtime/image_format.h"

#include <CL/cl.h>
#include <CL/cl_half.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <string_view>

namespace clast::runtime {
namespace {

struct DataType {
  uint32_t code;
  uint32_t bytes;
  /// With one, two and four channels.
  VkFormat formats[3];
  spv::ImageFormat inShaders[3];
};

#define FORMATS(bits, kind, suffix)                                                                \
  (bits) / 8,                                                                                      \
      {VK_FORMAT_R##bits##_##kind, VK_FORMAT_R##bits##G##bits##_##kind,                            \
       VK_FORMAT_R##bits##G##bits##B##bits##A##bits##_##kind},                                     \
  {                                                                                                \
    spv::ImageFormatR##bits##suffix, spv::ImageFormatRg##bits##suffix,                             \
        spv::ImageFormatRgba##bits##suffix                                                         \
  }
constexpr DataType dataTypes[] = {
    {CL_UNORM_INT8, FORMATS(8, UNORM, )},       {CL_UNORM_INT16, FORMATS(16, UNORM, )},
    {CL_SNORM_INT8, FORMATS(8, SNORM, Snorm)},  {CL_SNORM_INT16, FORMATS(16, SNORM, Snorm)},
    {CL_SIGNED_INT8, FORMATS(8, SINT, i)},      {CL_SIGNED_INT16, FORMATS(16, SINT, i)},
    {CL_SIGNED_INT32, FORMATS(32, SINT, i)},    {CL_UNSIGNED_INT8, FORMATS(8, UINT, ui)},
    {CL_UNSIGNED_INT16, FORMATS(16, UINT, ui)}, {CL_UNSIGNED_INT32, FORMATS(32, UINT, ui)},
    {CL_HALF_FLOAT, FORMATS(16, SFLOAT, f)},    {CL_FLOAT, FORMATS(32, SFLOAT, f)}};
#undef FORMATS

struct Order {
  uint32_t code;
  /// The colour component that each stored channel holds; `x` is padding.
  std::string_view stored;
  /// The stored channel that each colour component is read from, where Vulkan needs a swizzle.
  std::string_view swizzle;
};

constexpr Order orders[] = {{CL_R, "r"},
                            {CL_RG, "rg"},
                            {CL_RGBA, "rgba"},
                            {CL_BGRA, "bgra"},
                            {CL_DEPTH, "r"},
                            {CL_sRGBA, "rgba"},
                            {CL_sBGRA, "bgra"},
                            {CL_A, "a", "000r"},
                            {CL_RA, "ra", "r00g"},
                            {CL_INTENSITY, "r", "rrrr"},
                            {CL_LUMINANCE, "r", "rrr1"},
                            {CL_ARGB, "argb", "gbar"},
                            {CL_ABGR, "abgr", "abgr"},
                            {CL_Rx, "rx"},
                            {CL_RGx, "rgx"},
                            {CL_sRGB, "rgb"},
                            {CL_sRGBx, "rgbx"}};

template <class Row, size_t count> const Row *find(const Row (&rows)[count], uint32_t code) {
  const Row *row = std::ranges::find(rows, code, &Row::code);
  return row == std::end(rows) ? nullptr : row;
}

bool isSigned(uint32_t type) { return type >= CL_SIGNED_INT8 && type <= CL_SIGNED_INT32; }
bool isUnsigned(uint32_t type) { return type >= CL_UNSIGNED_INT8 && type <= CL_UNSIGNED_INT32; }

bool canCombine(ImageFormat format, const DataType &type) {
  switch (format.order) {
  case CL_INTENSITY:
  case CL_LUMINANCE: return !isSigned(type.code) && !isUnsigned(type.code);
  case CL_DEPTH: return type.code == CL_UNORM_INT16 || type.code == CL_FLOAT;
  case CL_BGRA:
  case CL_ARGB:
  case CL_ABGR: return type.bytes == 1;
  default: return !isSrgb(format) || type.code == CL_UNORM_INT8;
  }
}

VkFormat bgraFormat(uint32_t type) {
  return type == CL_UNORM_INT8    ? VK_FORMAT_B8G8R8A8_UNORM
         : type == CL_SNORM_INT8  ? VK_FORMAT_B8G8R8A8_SNORM
         : type == CL_SIGNED_INT8 ? VK_FORMAT_B8G8R8A8_SINT
                                  : VK_FORMAT_B8G8R8A8_UINT;
}

VkComponentMapping mappingOf(std::string_view swizzle) {
  auto component = [&](int index) {
    size_t position = std::string_view("01rgba").find(swizzle[index]);
    return static_cast<VkComponentSwizzle>(VK_COMPONENT_SWIZZLE_ZERO + position);
  };
  return {component(0), component(1), component(2), component(3)};
}

float linearToSrgb(float value) {
  return value < 0.0031308F ? 12.92F * value : 1.055F * std::pow(value, 1 / 2.4F) - 0.055F;
}

/// The low bytes of the result are the channel.
uint32_t packChannel(const DataType &type, uint32_t bits) {
  auto value = std::bit_cast<float>(bits);
  int64_t unsignedMax = (int64_t{1} << 8 * type.bytes) - 1;
  int64_t signedMax = unsignedMax / 2;
  auto scaled = [&](float scale, float lowest) {
    return std::isnan(value) ? 0 : std::lrint(std::clamp(value * scale, lowest, scale));
  };
  if (isSigned(type.code))
    return std::clamp<int64_t>(static_cast<int32_t>(bits), -signedMax - 1, signedMax);
  if (isUnsigned(type.code))
    return std::min<int64_t>(bits, unsignedMax);
  switch (type.code) {
  case CL_FLOAT: return bits;
  case CL_HALF_FLOAT: return cl_half_from_float(value, CL_HALF_RTE);
  case CL_SNORM_INT8:
  case CL_SNORM_INT16: return scaled(signedMax, -signedMax - 1);
  default: return scaled(unsignedMax, 0);
  }
}

} // namespace

bool isSrgb(ImageFormat format) { return format.order >= CL_sRGB && format.order <= CL_sBGRA; }

bool needsReordering(ImageFormat format) {
  const Order *order = find(orders, format.order);
  return order && !order->swizzle.empty() && order->stored != "r";
}

uint32_t texelSize(ImageFormat format) {
  bool packedOrder = format.order == CL_RGB || format.order == CL_RGBx;
  switch (format.dataType) {
  case CL_UNORM_SHORT_565:
  case CL_UNORM_SHORT_555: return packedOrder ? 2 : 0;
  case CL_UNORM_INT_101010: return packedOrder ? 4 : 0;
  case CL_UNORM_INT_101010_2: return format.order == CL_RGBA ? 4 : 0;
  default: break;
  }
  const Order *order = find(orders, format.order);
  const DataType *type = find(dataTypes, format.dataType);
  return order && type && canCombine(format, *type) ? order->stored.size() * type->bytes : 0;
}

std::optional<VulkanFormat> vulkanFormat(ImageFormat format) {
  const Order *order = find(orders, format.order);
  const DataType *type = find(dataTypes, format.dataType);
  if (!order || !type || !canCombine(format, *type) || order->stored.size() == 3 ||
      order->stored.ends_with('x'))
    return std::nullopt;
  switch (format.order) {
  case CL_sRGBA: return VulkanFormat{VK_FORMAT_R8G8B8A8_SRGB};
  case CL_sBGRA: return VulkanFormat{VK_FORMAT_B8G8R8A8_SRGB};
  case CL_BGRA: return VulkanFormat{bgraFormat(type->code)};
  default: break;
  }
  VulkanFormat result{type->formats[order->stored.size() / 2]};
  if (!order->swizzle.empty())
    result.swizzle = mappingOf(order->swizzle);
  return result;
}

std::optional<spv::ImageFormat> spirvFormat(VkFormat format) {
  for (const DataType &type : dataTypes)
    if (const VkFormat *found = std::ranges::find(type.formats, format);
        found != std::end(type.formats))
      return type.inShaders[found - type.formats];
  return std::nullopt;
}

VkFormat plainFormatLike(ImageFormat format) {
  return isSigned(format.dataType)     ? VK_FORMAT_R32_SINT
         : isUnsigned(format.dataType) ? VK_FORMAT_R32_UINT
                                       : VK_FORMAT_R32_SFLOAT;
}

std::vector<ImageFormat> knownImageFormats() {
  std::vector<ImageFormat> formats;
  for (const Order &order : orders)
    for (const DataType &type : dataTypes)
      if (vulkanFormat({order.code, type.code}))
        formats.push_back({order.code, type.code});
  return formats;
}

std::vector<uint8_t> packTexel(ImageFormat format, const std::array<uint32_t, 4> &colour) {
  const DataType &type = *find(dataTypes, format.dataType);
  std::vector<uint8_t> texel;
  for (char component : find(orders, format.order)->stored) {
    uint32_t bits = colour[std::string_view("rgba").find(component)];
    if (isSrgb(format) && component != 'a')
      bits = std::bit_cast<uint32_t>(linearToSrgb(std::bit_cast<float>(bits)));
    uint32_t channel = packChannel(type, bits);
    for (uint32_t byte = 0; byte < type.bytes; ++byte)
      texel.push_back(channel >> 8 * byte);
  }
  return texel;
}

} // namespace clast::runtime
