#pragma once

#include "runtime/vulkan_api.h"

#include <spirv/unified1/spirv.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace clast::runtime {

/// As `cl_image_format`: the members hold values such as CL_RGBA and CL_UNORM_INT8.
struct ImageFormat {
  uint32_t order = 0;
  uint32_t dataType = 0;

  bool operator==(const ImageFormat &) const = default;
};

/// The bytes of one texel; 0 if OpenCL has no such format.
uint32_t texelSize(ImageFormat format);

bool isSrgb(ImageFormat format);
/// Vulkan has no format with the channels in this order, so a kernel that writes must move them.
bool needsReordering(ImageFormat format);

/// The bytes of a texel with a colour, given as four floats or integers as the format asks.
std::vector<uint8_t> packTexel(ImageFormat format, const std::array<uint32_t, 4> &colour);

struct VulkanFormat {
  VkFormat format = VK_FORMAT_UNDEFINED;
  /// Vulkan has a swizzle only for reading, and not for texel buffers.
  std::optional<VkComponentMapping> swizzle;
};

std::optional<VulkanFormat> vulkanFormat(ImageFormat format);

/// Nothing for a format that a shader cannot declare.
std::optional<spv::ImageFormat> spirvFormat(VkFormat format);

/// The 32-bit format of one channel that shaders see as the same type: float, int or uint.
VkFormat plainFormatLike(ImageFormat format);

/// Every format for which `vulkanFormat` has an answer.
std::vector<ImageFormat> knownImageFormats();

} // namespace clast::runtime
