#include "apps/opencl/pointed_bytes.h"

#include "apps/opencl/transfers.h"

#include <algorithm>

namespace clast::opencl {

Checked<PointedBytes> PointedBytes::find(const Context &context, const Device &device,
                                         const runtime::HostBox &box,
                                         const runtime::Extent &extent) {
  PointedBytes bytes;
  bytes.host = box;
  bytes.extent = extent;
  uint64_t size = box.pitches.span(extent);
  std::shared_ptr<SharedAllocation> allocation = context.allocations.find(box.data);
  auto isClosed = [&](Device *one) { return one->runtime().allocator().isClosedToHost(box.data); };
  if (allocation ? !allocation->holds(box.data, size)
                 : std::ranges::any_of(context.devices, isClosed))
    return ApiError{CL_INVALID_VALUE, "the bytes do not lie within an allocation of the context"};
  if (!allocation ||
      (allocation->home != &device && allocation->placement == runtime::Placement::Shared))
    return bytes;
  if (allocation->home != &device)
    return ApiError{CL_INVALID_OPERATION, "the bytes lie in another device's memory"};
  bytes.device = allocation->boxAt(box.data);
  bytes.device->pitches = box.pitches;
  if (allocation->placement == runtime::Placement::Shadowed)
    for (const SharedMapping &part : context.allocations.mappingsIn(*allocation, box.data, size))
      bytes.mapped.push_back(
          {{allocation->boxAt(part.start), {part.start}, {part.size, 1, 1}}, part.isWritten});
  return bytes;
}

Work PointedBytes::around(Work work, bool writes) const {
  if (mapped.empty() || !work)
    return work;
  return
      [parts = mapped, work = std::move(work), writes](runtime::Queue &queue) -> runtime::Status {
        for (const Mapping &part : parts)
          if (part.isWritten)
            CLAST_TRY(writeWork(part.transfer)(queue));
        CLAST_TRY(work(queue));
        for (const Mapping &part : parts)
          if (writes)
            CLAST_TRY(readWork(part.transfer)(queue));
        return {};
      };
}

Work PointedBytes::copyTo(const runtime::DeviceBox &target) const {
  return device ? around(copyWork(target, *device, extent), false)
                : writeWork({target, host, extent});
}

Work PointedBytes::copyFrom(const runtime::DeviceBox &source) const {
  return device ? around(copyWork(*device, source, extent), true)
                : readWork({source, host, extent});
}

} // namespace clast::opencl
