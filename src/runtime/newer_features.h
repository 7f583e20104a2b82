#pragma once

#include "runtime/vulkan_api.h"

/// Features that Debian's Vulkan headers lack, or have only as provisional.
namespace clast::runtime {

/// Of VK_KHR_shader_fma.
struct FmaFeatures {
  VkStructureType sType = static_cast<VkStructureType>(1000579000);
  void *pNext = nullptr;
  VkBool32 shaderFmaFloat16 = VK_FALSE;
  VkBool32 shaderFmaFloat32 = VK_FALSE;
  VkBool32 shaderFmaFloat64 = VK_FALSE;
};

/// Of VK_KHR_portability_subset: what a device has of the things that other devices must.
struct PortabilityFeatures {
  VkStructureType sType = static_cast<VkStructureType>(1000163000);
  void *pNext = nullptr;
  VkBool32 constantAlphaColorBlendFactors = VK_FALSE;
  VkBool32 events = VK_TRUE;
  VkBool32 imageViewFormatReinterpretation = VK_TRUE;
  VkBool32 imageViewFormatSwizzle = VK_TRUE;
  VkBool32 onlyForGraphics[11] = {};
};

} // namespace clast::runtime
