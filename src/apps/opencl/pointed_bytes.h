#pragma once

#include "apps/opencl/memory.h"

namespace clast::opencl {

/// The bytes that a command names by a pointer of the application's: ordinary memory, SVM or USM.
class PointedBytes {
public:
  /// Fails if they leave their allocation, or if that is freed or another context's or device's.
  /// What another device has in the host's memory counts as ordinary memory.
  static Checked<PointedBytes> find(const Context &context, const Device &device,
                                    const runtime::HostBox &box, const runtime::Extent &extent);

  /// Nothing for ordinary memory.
  const std::optional<runtime::BufferBox> &onDevice() const { return device; }

  /// Work that reads or writes `onDevice`, with the copies that keep it and its mapped parts equal.
  Work around(Work work, bool writes) const;

  Work copyTo(const runtime::DeviceBox &target) const;
  Work copyFrom(const runtime::DeviceBox &source) const;

private:
  runtime::HostBox host;
  runtime::Extent extent{};
  std::optional<runtime::BufferBox> device;
  std::vector<Mapping> mapped;
};

} // namespace clast::opencl
