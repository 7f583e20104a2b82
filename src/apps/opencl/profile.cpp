#include "apps/opencl/profile.h"

#include "apps/opencl/image_limits.h"
#include "model/instructions.h"

namespace clast::opencl {

uint32_t maxConstantArguments(const runtime::Adapter &adapter) {
  constexpr uint32_t enough = 64;
  // For values, constants, variables, printf, large private variables and the status.
  constexpr uint32_t reserved = 6;
  if (adapter.hasDeviceAddresses())
    return enough;
  return std::clamp(adapter.limits().maxPerStageDescriptorStorageBuffers, reserved + 1,
                    reserved + enough) -
         reserved;
}

bool hasFullProfile(const runtime::Adapter &adapter) {
  const VkPhysicalDeviceLimits &limits = adapter.limits();
  const ImageLimits images(adapter);
  return limits.maxComputeSharedMemorySize >= 32 << 10 && maxConstantArguments(adapter) >= 8 &&
         limits.maxPerStageDescriptorSampledImages >= 128 &&
         limits.maxPerStageDescriptorStorageImages >= 64 && images.size2D >= 16384 &&
         images.size3D >= 2048 && images.layers >= 2048;
}

const char *profileName(const runtime::Adapter &adapter) {
  return hasFullProfile(adapter) ? "FULL_PROFILE" : "EMBEDDED_PROFILE";
}

std::vector<std::string> extensionsPastLimits(const runtime::Adapter &adapter) {
  constexpr uint32_t texelsOfAPhotograph = 4096 * 4096;
  const VkPhysicalDeviceLimits &limits = adapter.limits();
  std::vector<std::string> names;
  if (limits.maxTexelBufferElements < texelsOfAPhotograph)
    names.emplace_back("cl_khr_image2d_from_buffer");
  if (limits.maxPerStageDescriptorStorageImages < reflection::storageMipLevels)
    names.emplace_back("cl_khr_mipmap_image_writes");
  return names;
}

} // namespace clast::opencl
