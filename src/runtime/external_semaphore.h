#pragma once

#include "runtime/vulkan_api.h"

#include <memory>

namespace clast::runtime {

struct Adapter;
class Device;

/// Fills in the adapter's types of shared semaphores.
void findSharedSemaphores(const InstanceFunctions &vk, Adapter &adapter);

/// A binary semaphore that another program or API may hold too. Work keeps it alive.
class ExternalSemaphore {
public:
  using Type = VkExternalSemaphoreHandleTypeFlagBits;

  static Outcome<std::shared_ptr<ExternalSemaphore>> createForExport(Device &device, Type type);
  /// Takes over the file descriptor, unless it fails.
  static Outcome<std::shared_ptr<ExternalSemaphore>> import(Device &device, Type type, int file);
  ExternalSemaphore(Device &device, Type type, Owned<VkSemaphore> semaphore)
      : device(device), type(type), semaphore(std::move(semaphore)) {}

  /// A new file descriptor. A sync file takes the signal, which must have been queued.
  Outcome<int> exportFile() const;
  VkSemaphore handle() const { return semaphore; }

private:
  Device &device;
  Type type;
  Owned<VkSemaphore> semaphore;
};

} // namespace clast::runtime
