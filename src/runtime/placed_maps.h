#pragma once

#include "runtime/vulkan_api.h"

/// VK_KHR_map_memory2 and VK_EXT_map_memory_placed, which are newer than Debian's headers.
namespace clast::runtime::placedMaps {

struct MapInfo {
  VkStructureType sType = static_cast<VkStructureType>(1000271000);
  const void *pNext = nullptr;
  VkFlags flags = 0;
  VkDeviceMemory memory = VK_NULL_HANDLE;
  VkDeviceSize offset = 0;
  VkDeviceSize size = VK_WHOLE_SIZE;
};

struct Features {
  VkStructureType sType = static_cast<VkStructureType>(1000272000);
  void *pNext = nullptr;
  VkBool32 memoryMapPlaced = false;
  VkBool32 memoryMapRangePlaced = false;
  VkBool32 memoryUnmapReserve = false;
};

struct Properties {
  VkStructureType sType = static_cast<VkStructureType>(1000272001);
  void *pNext = nullptr;
  VkDeviceSize minPlacedMemoryMapAlignment = 0;
};

struct PlacedInfo {
  VkStructureType sType = static_cast<VkStructureType>(1000272002);
  const void *pNext = nullptr;
  void *pPlacedAddress = nullptr;
};

constexpr VkFlags placedFlag = 1;

using MapFunction = VkResult (*)(VkDevice, const MapInfo *, void **);
constexpr const char *mapFunctionName = "vkMapMemory2KHR";

} // namespace clast::runtime::placedMaps
