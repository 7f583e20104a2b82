#include "compiler/lower/vulkan/memory/address_format.h"

#include "clast/options.h"

#include <llvm/IR/Module.h>

namespace clast::vulkan {

AddressFormat AddressFormat::of(const llvm::Module &module, const Options &options) {
  const InterfaceOptions &interface = options.interface;
  unsigned bits = module.getDataLayout().getPointerSizeInBits();
  bool holdsDeviceAddresses = bits == 64 && options.device.int64;
  AddressFormat format{.lasts = interface.bufferAddresses != BufferAddresses::None,
                       .reachesDevice = interface.physicalStorageBuffers ||
                                        (interface.bufferAddresses == BufferAddresses::Device &&
                                         holdsDeviceAddresses),
                       .pointerBits = bits};
  if (interface.interiorPointers && bits == 64)
    format.offsetBias = 1U << 31;
  return format;
}

} // namespace clast::vulkan
