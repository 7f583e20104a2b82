#pragma once

#include <cstdint>
#include <string_view>

namespace clast::layer {

/// What a device may lack, as bits.
enum Lack : uint32_t {
  Float64 = 1 << 0,
  Int64 = 1 << 1,
  /// 8- and 16-bit types, in arithmetic and in storage.
  NarrowTypes = 1 << 2,
  Int64Atomics = 1 << 3,
  FloatAtomics = 1 << 4,
  DeviceAddresses = 1 << 5,
  PushDescriptors = 1 << 6,
  ImportedMemory = 1 << 7,
  CachedMemory = 1 << 8,
  DenormalsMode = 1 << 9,
  WritesWithoutFormat = 1 << 10,
  /// Of 32-bit floats.
  LinearFiltering = 1 << 11,
  Timestamps = 1 << 12,
  Vulkan13 = 1 << 13,
};

struct SmallDevice {
  static constexpr uint32_t plenty = UINT32_MAX;

  std::string_view name;
  uint32_t lacks = 0;
  uint32_t workGroupSize = plenty;
  uint32_t localMemory = plenty;
  uint32_t pushConstants = plenty;
  uint32_t uniformRange = plenty;
  uint32_t storageRange = plenty;
  uint32_t storageBuffers = plenty;
  uint32_t sampledImages = plenty;
  uint32_t storageImages = plenty;
  uint32_t imageSize2D = plenty;
  uint32_t imageSize3D = plenty;
  uint32_t imageLayers = plenty;
  uint32_t bufferTexels = plenty;
  /// All of them are the real device's first.
  uint32_t queues = 1;
};

constexpr uint32_t lackedByAll = Float64 | FloatAtomics | ImportedMemory;

/// As Mesa 26.2's drivers report them.
inline constexpr SmallDevice smallDevices[] = {
    {.name = "adreno-740",
     .lacks = lackedByAll | Int64Atomics | DenormalsMode,
     .storageRange = 1 << 27,
     .imageSize3D = 2048},
    {.name = "apple-m1", .lacks = lackedByAll | Int64Atomics | DenormalsMode},
    {.name = "mali-g610", .lacks = lackedByAll | CachedMemory | DenormalsMode, .queues = 2},
    {.name = "powervr-bxs",
     .lacks = lackedByAll | Int64 | NarrowTypes | Int64Atomics | DeviceAddresses | PushDescriptors |
              CachedMemory | DenormalsMode | LinearFiltering | Timestamps | Vulkan13,
     .workGroupSize = 128,
     .localMemory = 16 << 10,
     .pushConstants = 128,
     .uniformRange = 16 << 10,
     .storageRange = 1 << 27,
     .storageBuffers = 12,
     .sampledImages = 16,
     .storageImages = 4,
     .imageSize2D = 4096,
     .imageSize3D = 256,
     .imageLayers = 256,
     .bufferTexels = 1 << 16,
     .queues = 2},
    {.name = "radeon-integrated", .queues = 4},
    {.name = "raspberry-pi-5",
     .lacks = lackedByAll | Int64 | Int64Atomics | PushDescriptors | CachedMemory |
              WritesWithoutFormat | LinearFiltering,
     .workGroupSize = 256,
     .storageBuffers = 8,
     .sampledImages = 16,
     .storageImages = 4,
     .imageSize2D = 7680}};

} // namespace clast::layer
