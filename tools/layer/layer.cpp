// The layer's place in the Vulkan loader's chains.

#include "layer.h"

#include <vulkan/vk_layer.h>

#include <cstdlib>
#include <utility>

#ifdef __x86_64__
#include <pmmintrin.h>
#endif

namespace clast::layer {
namespace {

// Every instance and device of a process has the same layers, so these are the same for all.
PFN_vkGetInstanceProcAddr nextInstanceLookUp = nullptr;
PFN_vkGetDeviceProcAddr nextDeviceLookUp = nullptr;
PFN_vkCreateDevice nextCreateDevice = nullptr;

/// Takes this layer's link off the list that the loader passes down.
template <class Links> auto takeLink(const void *chain, VkStructureType type) {
  auto *links = static_cast<Links *>(const_cast<void *>(chain));
  while (links->sType != type || links->function != VK_LAYER_LINK_INFO)
    links = const_cast<Links *>(static_cast<const Links *>(links->pNext));
  return *std::exchange(links->u.pLayerInfo, links->u.pLayerInfo->pNext);
}

VkResult onCreateInstance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator,
                          VkInstance *instance) {
  if (!chooseSmallDevice())
    return VK_ERROR_INITIALIZATION_FAILED;
  nextInstanceLookUp = takeLink<VkLayerInstanceCreateInfo>(
                           info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)
                           .pfnNextGetInstanceProcAddr;
  auto create =
      reinterpret_cast<PFN_vkCreateInstance>(nextInstanceLookUp(nullptr, "vkCreateInstance"));
  const VkResult result = create(info, allocator, instance);
  if (result == VK_SUCCESS)
    nextCreateDevice =
        reinterpret_cast<PFN_vkCreateDevice>(nextInstanceLookUp(*instance, "vkCreateDevice"));
  return result;
}

/// The threads that a CPU device starts inherit this. Clast restores its own thread's modes.
void flushDenormalsIfAsked() {
#ifdef __x86_64__
  if (std::getenv("CLAST_FLUSH_DENORMALS"))
    _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
#endif
}

VkResult onCreateDevice(VkPhysicalDevice adapter, const VkDeviceCreateInfo *info,
                        const VkAllocationCallbacks *allocator, VkDevice *device) {
  nextDeviceLookUp =
      takeLink<VkLayerDeviceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO)
          .pfnNextGetDeviceProcAddr;
  VkDeviceCreateInfo real = *info;
  VkDeviceQueueCreateInfo firstQueue = *info->pQueueCreateInfos;
  firstQueue.queueCount = 1;
  if (sharesOneQueue()) {
    real.queueCreateInfoCount = 1;
    real.pQueueCreateInfos = &firstQueue;
  }
  flushDenormalsIfAsked();
  return createDevice(nextCreateDevice, nextDeviceLookUp, adapter, real, allocator, device);
}

PFN_vkVoidFunction lookUpInDevice(VkDevice device, const char *name) {
  if (name == std::string_view("vkGetDeviceProcAddr"))
    return reinterpret_cast<PFN_vkVoidFunction>(lookUpInDevice);
  return actAsSmallDevice(name, reportStatistics(name, nextDeviceLookUp(device, name)));
}

PFN_vkVoidFunction lookUpInInstance(VkInstance instance, const char *name) {
  if (name == std::string_view("vkGetInstanceProcAddr"))
    return reinterpret_cast<PFN_vkVoidFunction>(lookUpInInstance);
  if (name == std::string_view("vkCreateInstance"))
    return reinterpret_cast<PFN_vkVoidFunction>(onCreateInstance);
  if (name == std::string_view("vkCreateDevice"))
    return reinterpret_cast<PFN_vkVoidFunction>(onCreateDevice);
  return nextInstanceLookUp ? actAsSmallDevice(name, nextInstanceLookUp(instance, name)) : nullptr;
}

} // namespace
} // namespace clast::layer

VkResult vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct) {
  pVersionStruct->loaderLayerInterfaceVersion = 2;
  pVersionStruct->pfnGetInstanceProcAddr = clast::layer::lookUpInInstance;
  pVersionStruct->pfnGetDeviceProcAddr = clast::layer::lookUpInDevice;
  pVersionStruct->pfnGetPhysicalDeviceProcAddr = nullptr;
  return VK_SUCCESS;
}
