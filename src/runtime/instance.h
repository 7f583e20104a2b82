#pragma once

#include "runtime/adapter.h"

#include <atomic>
#include <functional>
#include <memory>
#include <string_view>
#include <vector>

namespace clast::runtime {

struct InstanceOptions {
  /// When set, Vulkan's validation layer runs, with synchronization checks, and reports here.
  /// After a message every wait for a device fails.
  std::function<void(std::string_view)> onValidationMessage;
};

/// The connection to Vulkan. It must outlive the devices that are opened through it.
class Instance {
public:
  static Outcome<std::unique_ptr<Instance>> create(InstanceOptions options = {});
  ~Instance();

  /// At least one, best first: discrete GPUs, other GPUs, CPU devices.
  const std::vector<Adapter> &adapters() const { return found; }
  /// The adapter with that index, or whose name contains that text in any case. Empty: the first.
  Outcome<const Adapter *> findAdapter(std::string_view selector) const;

  const InstanceFunctions &functions() const { return vk; }
  bool isValidating() const { return messenger != VK_NULL_HANDLE; }
  bool validationFailed() const { return sawMessage; }

private:
  Instance() = default;
  Status connect(PFN_vkGetInstanceProcAddr lookUp);
  Status findAdapters();
  static VkBool32 onMessage(VkDebugUtilsMessageSeverityFlagBitsEXT, VkDebugUtilsMessageTypeFlagsEXT,
                            const VkDebugUtilsMessengerCallbackDataEXT *data, void *self);

  InstanceOptions options;
  InstanceFunctions vk;
  VkInstance handle = VK_NULL_HANDLE;
  VkDebugUtilsMessengerEXT messenger = VK_NULL_HANDLE;
  /// The validation layer reports every use of an extension that is newer than itself.
  uint32_t newestRevision = UINT32_MAX;
  std::atomic<bool> sawMessage = false;
  std::vector<Adapter> found;
};

} // namespace clast::runtime
