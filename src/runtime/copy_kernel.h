#pragma once

#include "runtime/vulkan_api.h"

#include <memory>

namespace clast::runtime {

class Device;

/// The workaround "copy-by-kernel": a kernel that copies words from one device address to another.
class CopyKernel {
public:
  /// Null on a device that does not need it.
  static Outcome<std::unique_ptr<CopyKernel>> create(const Device &device);
  explicit CopyKernel(const Device &device) : device(device) {}

  /// Whether it can do this copy, and sooner than Vulkan's own command.
  static bool suits(VkDeviceAddress to, VkDeviceAddress from, uint64_t size);
  void record(VkCommandBuffer commands, VkDeviceAddress to, VkDeviceAddress from,
              uint64_t size) const;

private:
  const Device &device;
  Owned<VkPipelineLayout> layout;
  Owned<VkPipeline> pipeline;
};

} // namespace clast::runtime
