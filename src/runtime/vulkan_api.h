#pragma once

#include "runtime/outcome.h"

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <utility>

#ifndef VK_KHR_cooperative_matrix
// Debian's headers are older than this extension.
constexpr auto VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_FEATURES_KHR =
    static_cast<VkStructureType>(1000506000);
constexpr auto VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_KHR =
    static_cast<VkStructureType>(1000506001);
using VkPhysicalDeviceCooperativeMatrixFeaturesKHR = VkPhysicalDeviceCooperativeMatrixFeaturesNV;
struct VkCooperativeMatrixPropertiesKHR {
  VkStructureType sType;
  void *pNext;
  uint32_t MSize, NSize, KSize, AType, BType, CType, ResultType;
  VkBool32 saturatingAccumulation;
  uint32_t scope;
};
using PFN_vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR =
    VkResult (*)(VkPhysicalDevice, uint32_t *, VkCooperativeMatrixPropertiesKHR *);
#endif

// clang-format off
#define CLAST_INSTANCE_FUNCTIONS(X)                                                                \
  X(CreateDebugUtilsMessengerEXT) X(CreateDevice) X(DestroyDebugUtilsMessengerEXT)                 \
  X(DestroyInstance) X(EnumerateDeviceExtensionProperties) X(EnumeratePhysicalDevices)             \
  X(GetDeviceProcAddr) X(GetPhysicalDeviceCalibrateableTimeDomainsEXT)                             \
  X(GetPhysicalDeviceFeatures2) X(GetPhysicalDeviceFormatProperties2)                              \
  X(GetPhysicalDeviceImageFormatProperties2) X(GetPhysicalDeviceMemoryProperties)                  \
  X(GetPhysicalDeviceProperties) X(GetPhysicalDeviceProperties2)                                   \
  X(GetPhysicalDeviceQueueFamilyProperties) X(GetPhysicalDeviceCooperativeMatrixPropertiesKHR)     \
  X(GetPhysicalDeviceExternalBufferProperties) X(GetPhysicalDeviceExternalSemaphoreProperties)

#define CLAST_DEVICE_FUNCTIONS(X)                                                                  \
  X(AllocateCommandBuffers) X(AllocateDescriptorSets) X(AllocateMemory) X(BeginCommandBuffer)      \
  X(BindBufferMemory) X(BindImageMemory) X(CmdBindDescriptorSets) X(CmdBindPipeline)               \
  X(CmdCopyBuffer) X(CmdCopyBufferToImage) X(CmdCopyImage) X(CmdCopyImageToBuffer) X(CmdDispatch)  \
  X(CmdFillBuffer) X(CmdPipelineBarrier) X(CmdPushConstants) X(CmdPushDescriptorSetKHR)            \
  X(CmdResetQueryPool) X(CmdUpdateBuffer) X(CmdWriteTimestamp) X(CreateBuffer) X(CreateBufferView) \
  X(CreateCommandPool) X(CreateComputePipelines) X(CreateDescriptorPool)                           \
  X(CreateDescriptorSetLayout) X(CreateFence) X(CreateImage) X(CreateImageView)                    \
  X(CreatePipelineCache) X(CreatePipelineLayout) X(CreateQueryPool) X(CreateSampler)               \
  X(CreateSemaphore) X(CreateShaderModule) X(DestroyBuffer) X(DestroyBufferView)                   \
  X(DestroyCommandPool) X(DestroyDescriptorPool) X(DestroyDescriptorSetLayout) X(DestroyDevice)    \
  X(DestroyFence) X(DestroyImage) X(DestroyImageView) X(DestroyPipeline) X(DestroyPipelineCache)   \
  X(DestroyPipelineLayout) X(DestroyQueryPool) X(DestroySampler) X(DestroySemaphore)               \
  X(DestroyShaderModule) X(DeviceWaitIdle) X(EndCommandBuffer) X(FreeMemory)                       \
  X(GetBufferDeviceAddress) X(GetBufferMemoryRequirements) X(GetCalibratedTimestampsEXT)           \
  X(GetDeviceQueue) X(GetFenceStatus) X(GetImageMemoryRequirements)                                \
  X(GetMemoryHostPointerPropertiesEXT) X(GetPipelineCacheData) X(GetQueryPoolResults) X(MapMemory) \
  X(QueueBindSparse) X(QueueSubmit) X(ResetCommandPool) X(ResetDescriptorPool) X(ResetFences)      \
  X(ResetQueryPool) X(UpdateDescriptorSets) X(WaitForFences) X(CmdExecuteCommands)                 \
  X(GetMemoryFdPropertiesKHR) X(GetSemaphoreFdKHR) X(ImportSemaphoreFdKHR)
// clang-format on

namespace clast::runtime {

/// The Vulkan loader is opened at run time, so that a program that only compiles does not need it.
/// A function that the driver lacks is null.
#define CLAST_DECLARE_FUNCTION(name) PFN_vk##name name = nullptr;
struct InstanceFunctions {
  CLAST_INSTANCE_FUNCTIONS(CLAST_DECLARE_FUNCTION)
};
struct DeviceFunctions {
  CLAST_DEVICE_FUNCTIONS(CLAST_DECLARE_FUNCTION)
};
#undef CLAST_DECLARE_FUNCTION

Outcome<PFN_vkGetInstanceProcAddr> openVulkanLoader();
InstanceFunctions loadFunctions(PFN_vkGetInstanceProcAddr lookUp, VkInstance instance);
DeviceFunctions loadFunctions(PFN_vkGetDeviceProcAddr lookUp, VkDevice device);

/// Turns an error code into a failure that reads "cannot `action`: reason".
Status check(VkResult result, const char *action);

/// A Vulkan object that is destroyed with this value.
template <class Handle> class Owned {
public:
  using Destroy = void (*)(VkDevice, Handle, const VkAllocationCallbacks *);

  Owned() = default;
  Owned(VkDevice device, Handle handle, Destroy destroy)
      : device(device), handle(handle), destroy(destroy) {}
  Owned(Owned &&other) noexcept { *this = std::move(other); }
  Owned &operator=(Owned &&other) noexcept {
    std::swap(device, other.device);
    std::swap(handle, other.handle);
    std::swap(destroy, other.destroy);
    return *this;
  }
  ~Owned() {
    if (handle)
      destroy(device, handle, nullptr);
  }

  operator Handle() const { return handle; }

private:
  VkDevice device = VK_NULL_HANDLE;
  Handle handle = VK_NULL_HANDLE;
  Destroy destroy = nullptr;
};

constexpr uint64_t roundUp(uint64_t value, uint64_t unit) {
  return (value + unit - 1) / unit * unit;
}

} // namespace clast::runtime
