#pragma once

#include "apps/opencl/memory.h"

namespace clast::opencl {

/// What the properties of a new buffer or image ask for.
struct MemoryProperties {
  std::vector<cl_mem_properties> list;
  bool isAddressed = false;
  std::optional<runtime::ExternalMemory> external;
  /// The device that imports it.
  Device *importer = nullptr;
};

Checked<MemoryProperties> readMemoryProperties(const Context &context,
                                               const cl_mem_properties *list, cl_mem_flags flags,
                                               bool isBuffer);

/// Gives a new object the external memory as its storage. An image that is linear is one in a
/// buffer, and any other has the device's own tiling.
Status importMemory(Memory &memory, const MemoryProperties &properties, bool isLinear);

} // namespace clast::opencl
