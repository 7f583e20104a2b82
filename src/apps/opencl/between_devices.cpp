#include "apps/opencl/between_devices.h"

#include "runtime/device_copy.h"

#include <algorithm>

namespace clast::opencl {

runtime::Queue &sideQueue(const Device &device) {
  return device.runtime().queue(device.runtime().queueCount() - 1);
}

runtime::Status copyBetween(const Device &holder, const runtime::DeviceBox &from,
                            runtime::Queue &queue, const runtime::DeviceBox &to,
                            const runtime::Extent &extent) {
  constexpr uint64_t mostBytes = 16 << 20;
  const uint64_t width = std::min(extent[0], mostBytes);
  const uint64_t rows = std::clamp<uint64_t>(mostBytes / extent[0], 1, extent[1]);
  auto bytes = std::make_unique_for_overwrite<std::byte[]>(width * rows);
  runtime::Queue &source = sideQueue(holder);
  for (uint64_t z = 0; z < extent[2]; ++z) {
    for (uint64_t y = 0; y < extent[1]; y += rows) {
      for (uint64_t x = 0; x < extent[0]; x += width) {
        runtime::Extent piece{std::min(width, extent[0] - x), std::min(rows, extent[1] - y), 1};
        runtime::HostBox between{bytes.get(), runtime::Pitches::packed(piece)};
        runtime::Status read = source.read(runtime::advance(from, {x, y, z}), between, piece);
        // Even a read that failed may have queued pieces, which must not outlive their memory.
        CLAST_TRY(source.finish());
        CLAST_TRY(std::move(read));
        CLAST_TRY(queue.write(runtime::advance(to, {x, y, z}), between, piece));
      }
    }
  }
  return {};
}

Work delegate(const Device &device, const Device &worker, Work work) {
  if (&device == &worker || !work)
    return work;
  return [&worker, work = std::move(work)](runtime::Queue &queue) -> runtime::Status {
    CLAST_TRY(queue.finish());
    CLAST_TRY(work(sideQueue(worker)));
    return sideQueue(worker).finish();
  };
}

} // namespace clast::opencl
