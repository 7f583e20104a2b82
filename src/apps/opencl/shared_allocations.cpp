#include "apps/opencl/shared_allocations.h"

#include "apps/opencl/memory.h"
#include "clast/device.h"

#include <algorithm>

namespace clast::opencl {
namespace {

using runtime::Placement;

bool offers(Device &device, Placement placement) {
  return device.adapter().hasPointers() && device.open() &&
         device.runtime().allocator().offers(placement);
}

/// Vulkan does not make a GPU's atomics atomic for the host.
bool sharesAtomics(const Device &device) { return device.adapter().isCpu(); }

} // namespace

cl_device_svm_capabilities svmCapabilities(Device &device) {
  if (!offers(device, Placement::Shadowed))
    return 0;
  // Without such stores, a kernel that writes one byte also writes the host's beside it.
  const DeviceFeatures &features = *device.adapter().features;
  if (!offers(device, Placement::Shared) || !features.storage8 || !features.storage16)
    return CL_DEVICE_SVM_COARSE_GRAIN_BUFFER;
  return CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER |
         (sharesAtomics(device) ? CL_DEVICE_SVM_ATOMICS : 0);
}

cl_bitfield usmCapabilities(Device &device, cl_unified_shared_memory_type_intel type) {
  constexpr cl_bitfield basic =
      CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL | CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL;
  if (type == CL_MEM_TYPE_DEVICE_INTEL)
    return device.adapter().hasPointers() ? basic : 0;
  if (!offers(device, Placement::Shared))
    return 0;
  cl_device_svm_capabilities svm = svmCapabilities(device);
  return basic |
         (svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER ? CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL
                                                : 0) |
         (svm & CL_DEVICE_SVM_ATOMICS ? CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL
                                      : 0);
}

void SharedAllocations::add(std::shared_ptr<SharedAllocation> allocation) {
  std::lock_guard lock(mutex);
  const void *start = allocation->start();
  commonCount += allocation->device ? 0 : 1;
  allocations[start] = std::move(allocation);
}

std::shared_ptr<SharedAllocation> SharedAllocations::remove(const void *start) {
  std::lock_guard lock(mutex);
  auto entry = allocations.extract(start);
  if (!entry)
    return nullptr;
  const SharedAllocation &allocation = *entry.mapped();
  commonCount -= allocation.device ? 0 : 1;
  mappings.erase(mappings.lower_bound(start),
                 mappings.upper_bound(allocation.start() + allocation.range.size));
  return std::move(entry.mapped());
}

std::shared_ptr<SharedAllocation> SharedAllocations::find(const void *pointer) const {
  std::lock_guard lock(mutex);
  auto below = allocations.lower_bound(pointer);
  return below != allocations.end() && below->second->holds(pointer, 0) ? below->second : nullptr;
}

std::vector<SharedMapping> SharedAllocations::mappingsIn(const SharedAllocation &allocation,
                                                         std::byte *start, uint64_t size) const {
  std::lock_guard lock(mutex);
  std::vector<SharedMapping> parts;
  auto end = mappings.lower_bound(start + size);
  for (auto entry = mappings.lower_bound(allocation.start()); entry != end; ++entry) {
    const SharedMapping &mapping = entry->second;
    std::byte *first = std::max(start, mapping.start);
    std::byte *last = std::min(start + size, mapping.start + mapping.size);
    if (first < last)
      parts.push_back({first, uint64_t(last - first), mapping.isWritten});
  }
  return parts;
}

void SharedAllocations::addMapping(const SharedMapping &mapping) {
  std::lock_guard lock(mutex);
  mappings.emplace(mapping.start, mapping);
}

std::optional<SharedMapping> SharedAllocations::takeMapping(const void *start) {
  std::lock_guard lock(mutex);
  auto [first, end] = mappings.equal_range(start);
  if (first == end)
    return std::nullopt;
  return mappings.extract(std::prev(end)).mapped();
}

} // namespace clast::opencl
