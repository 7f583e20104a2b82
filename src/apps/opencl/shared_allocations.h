#pragma once

#include "apps/opencl/status.h"
#include "runtime/box.h"

#include <atomic>
#include <map>
#include <mutex>

/// Memory that the application knows by a pointer: OpenCL's SVM, and Intel's USM. Each pointer is
/// the device address of its byte, so kernels follow it as it is.
namespace clast::opencl {

class Device;

cl_device_svm_capabilities svmCapabilities(Device &device);
cl_bitfield usmCapabilities(Device &device, cl_unified_shared_memory_type_intel type);

struct SharedAllocation {
  std::byte *start() const { return reinterpret_cast<std::byte *>(range.pointer()); }
  uint64_t offsetOf(const void *pointer) const {
    return reinterpret_cast<uintptr_t>(pointer) - range.pointer();
  }
  bool holds(const void *pointer, uint64_t size) const {
    return offsetOf(pointer) <= range.size && size <= range.size - offsetOf(pointer);
  }
  runtime::BufferBox boxAt(const void *pointer) const {
    return {range.buffer, range.offset + offsetOf(pointer)};
  }
  runtime::BufferRange asArgument(uint64_t offset) const {
    runtime::BufferRange reach = range;
    reach.pointerOffset = offset;
    return reach;
  }

  runtime::BufferRange range;
  runtime::Placement placement = runtime::Placement::Reserved;
  /// As clGetMemAllocInfoINTEL gives them. The type of SVM is unknown.
  cl_unified_shared_memory_type_intel type = CL_MEM_TYPE_UNKNOWN_INTEL;
  cl_mem_alloc_flags_intel flags = 0;
  cl_device_id device = nullptr;
  /// The only device whose kernels can use it: that one, or else the context's first.
  Device *home = nullptr;
};

/// Bytes of an allocation that are mapped, by their pointer or through a buffer.
struct SharedMapping {
  std::byte *start;
  uint64_t size;
  bool isWritten;
};

/// The allocations of a context, by address.
class SharedAllocations {
public:
  void add(std::shared_ptr<SharedAllocation> allocation);
  /// Null unless one starts there.
  std::shared_ptr<SharedAllocation> remove(const void *start);
  /// The one that a pointer leads into or just past; null if there is none.
  std::shared_ptr<SharedAllocation> find(const void *pointer) const;

  /// Whether any is meant for all devices of the context.
  bool hasCommon() const { return commonCount != 0; }

  /// The parts of mappings that lie within these bytes of an allocation.
  std::vector<SharedMapping> mappingsIn(const SharedAllocation &allocation, std::byte *start,
                                        uint64_t size) const;
  void addMapping(const SharedMapping &mapping);
  /// The latest mapping at that address, which ends.
  std::optional<SharedMapping> takeMapping(const void *start);

private:
  mutable std::mutex mutex;
  std::map<const void *, std::shared_ptr<SharedAllocation>, std::greater<>> allocations;
  std::multimap<const void *, SharedMapping> mappings;
  std::atomic<size_t> commonCount = 0;
};

} // namespace clast::opencl
