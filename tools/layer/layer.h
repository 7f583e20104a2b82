#pragma once

#include <vulkan/vulkan_core.h>

#include <string_view>

/// A Vulkan layer for tests. It goes below the validation layer, and has three jobs:
///
///   CLAST_SMALL_DEVICE=NAME       reports no more than that device has
///   CLAST_FLUSH_DENORMALS=1       makes lavapipe flush them, as it does in Mesa 26.2 (x86-64 only)
///   CLAST_PIPELINE_STATISTICS=1   prints what the driver tells of each pipeline
namespace clast::layer {

/// Each gives the function that stands in for `next`, or else `next` itself.
PFN_vkVoidFunction actAsSmallDevice(std::string_view name, PFN_vkVoidFunction next);
PFN_vkVoidFunction reportStatistics(std::string_view name, PFN_vkVoidFunction next);

/// False, with a message, if CLAST_SMALL_DEVICE is set to an unknown name.
bool chooseSmallDevice();
/// Whether all the queues that were reported are really the first.
bool sharesOneQueue();

/// Creates the device, with the extension for statistics if they are wanted.
VkResult createDevice(PFN_vkCreateDevice create, PFN_vkGetDeviceProcAddr lookUp,
                      VkPhysicalDevice adapter, VkDeviceCreateInfo info,
                      const VkAllocationCallbacks *allocator, VkDevice *device);

} // namespace clast::layer
