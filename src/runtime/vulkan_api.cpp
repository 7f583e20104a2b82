#include "runtime/vulkan_api.h"

#include "support/os/shared_libraries.h"

namespace clast::runtime {

Outcome<PFN_vkGetInstanceProcAddr> openVulkanLoader() {
  // Never closed: drivers keep threads and exit handlers of their own.
  Result<void *> function = os::loadFunction("libvulkan.so.1", "vkGetInstanceProcAddr");
  if (!function)
    return Failure{Fault::Unsupported,
                   "cannot load Vulkan; is it installed? " + function.error().message};
  return reinterpret_cast<PFN_vkGetInstanceProcAddr>(*function);
}

#define CLAST_LOAD_FUNCTION(name)                                                                  \
  functions.name = reinterpret_cast<PFN_vk##name>(lookUp(owner, "vk" #name));

InstanceFunctions loadFunctions(PFN_vkGetInstanceProcAddr lookUp, VkInstance owner) {
  InstanceFunctions functions;
  CLAST_INSTANCE_FUNCTIONS(CLAST_LOAD_FUNCTION)
  return functions;
}

DeviceFunctions loadFunctions(PFN_vkGetDeviceProcAddr lookUp, VkDevice owner) {
  DeviceFunctions functions;
  CLAST_DEVICE_FUNCTIONS(CLAST_LOAD_FUNCTION)
  return functions;
}

Status check(VkResult result, const char *action) {
  if (result >= VK_SUCCESS)
    return {};
  auto failure = [&](Fault fault, const std::string &reason) {
    return Failure{fault, std::string("cannot ") + action + ": " + reason};
  };
  switch (result) {
  case VK_ERROR_OUT_OF_HOST_MEMORY: return failure(Fault::OutOfHostMemory, "out of host memory");
  case VK_ERROR_OUT_OF_DEVICE_MEMORY:
  case VK_ERROR_TOO_MANY_OBJECTS:
  case VK_ERROR_MEMORY_MAP_FAILED: return failure(Fault::OutOfDeviceMemory, "out of device memory");
  case VK_ERROR_DEVICE_LOST: return failure(Fault::DeviceLost, "the device was lost");
  case VK_ERROR_INCOMPATIBLE_DRIVER: return failure(Fault::Unsupported, "no Vulkan driver found");
  case VK_ERROR_INITIALIZATION_FAILED:
    return failure(Fault::Unsupported, "the Vulkan driver could not initialize");
  case VK_ERROR_INVALID_EXTERNAL_HANDLE:
    return failure(Fault::InvalidArgument, "the Vulkan driver refuses the file descriptor");
  case VK_ERROR_LAYER_NOT_PRESENT:
    return failure(Fault::Unsupported, "the validation layer is not installed");
  default: return failure(Fault::Unsupported, "Vulkan error " + std::to_string(result));
  }
}

} // namespace clast::runtime
