#include "runtime/missing_driver.h"

#include <cstdlib>

namespace clast::runtime {
namespace {

VkBool32 addComplaint(VkDebugUtilsMessageSeverityFlagBitsEXT, VkDebugUtilsMessageTypeFlagsEXT,
                      const VkDebugUtilsMessengerCallbackDataEXT *data, void *lines) {
  std::string &text = *static_cast<std::string *>(lines);
  std::string line = std::string("\n  ") + data->pMessage;
  if (text.find(line) == std::string::npos)
    text += line;
  return VK_FALSE;
}

std::string collectComplaints(PFN_vkGetInstanceProcAddr lookUp) {
  std::string lines;
  VkDebugUtilsMessengerCreateInfoEXT listener{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                         VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT,
      .pfnUserCallback = addComplaint,
      .pUserData = &lines};
  const char *extension = "VK_EXT_debug_utils";
  VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                            .pNext = &listener,
                            .enabledExtensionCount = 1,
                            .ppEnabledExtensionNames = &extension};
  auto create = reinterpret_cast<PFN_vkCreateInstance>(lookUp(nullptr, "vkCreateInstance"));
  VkInstance instance = VK_NULL_HANDLE;
  if (create(&info, nullptr, &instance) != VK_SUCCESS)
    return lines;

  InstanceFunctions vk = loadFunctions(lookUp, instance);
  VkDebugUtilsMessengerEXT messenger = VK_NULL_HANDLE;
  vk.CreateDebugUtilsMessengerEXT(instance, &listener, nullptr, &messenger);
  uint32_t count = 0;
  vk.EnumeratePhysicalDevices(instance, &count, nullptr);
  vk.DestroyDebugUtilsMessengerEXT(instance, messenger, nullptr);
  vk.DestroyInstance(instance, nullptr);
  return lines;
}

} // namespace

std::string explainMissingDriver(PFN_vkGetInstanceProcAddr lookUp) {
  std::string lines = collectComplaints(lookUp);
  for (const char *name : {"VK_DRIVER_FILES", "VK_ICD_FILENAMES", "VK_LOADER_DRIVERS_SELECT",
                           "VK_LOADER_DRIVERS_DISABLE"})
    if (const char *value = std::getenv(name))
      return lines + "\n  The search is limited by " + name + '=' + value;
  return lines + "\n  Debian's package mesa-vulkan-drivers has drivers for CPUs and most GPUs";
}

} // namespace clast::runtime
