#pragma once

#include "runtime/box.h"

/// Memory that another program or API has exported. `Allocator` imports it.
namespace clast::runtime {

struct Adapter;
class Stream;

VkExternalMemoryHandleTypeFlags findImportableMemory(const InstanceFunctions &vk,
                                                     const Adapter &adapter, bool hasDmaBuffers);

/// Takes the whole object of a box from its other users, or gives it back.
Status recordHandover(Device &device, Stream &stream, const DeviceBox &box, bool acquires);

} // namespace clast::runtime
