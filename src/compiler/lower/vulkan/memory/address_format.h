#pragma once

#include "options/forward.h"

#include <cstdint>

namespace llvm {
class Module;
}

namespace clast::vulkan {

/// What the address of a buffer is in one module, and how an access is made when the address is
/// all that is known of its pointer.
struct AddressFormat {
  static AddressFormat of(const llvm::Module &module, const Options &options);

  /// The host says where buffers and program-scope variables are. Otherwise the addresses of those
  /// behind descriptors are tags, which mean something within one dispatch only.
  bool lasts = false;
  /// An address that no variable of the kernel has is a device address. Otherwise it is compared
  /// with the launch's buffers.
  bool reachesDevice = false;
  unsigned pointerBits = 32;
  /// Loops often run a pointer to just before its object, so this many offsets count as negative.
  uint32_t offsetBias = 1U << 28;
};

} // namespace clast::vulkan
