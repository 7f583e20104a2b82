#pragma once

#include "apps/opencl/memory.h"

namespace clast::opencl {

/// Keeps host memory shared where the device cannot use it in place, as for an image or a pointer
/// that is not aligned. The device has a copy, a mirror, which is filled before each command that
/// reads it and copied back after each that writes it.
class Mirrors {
public:
  /// Notes what a command uses. An object that is no mirror is ignored.
  void read(const Memory &memory, const runtime::DeviceBox &box, const runtime::Extent &extent);
  void overwrite(const Memory &memory, const runtime::DeviceBox &box,
                 const runtime::Extent &extent);
  void pass(Memory &memory, const Argument &parameter);
  /// Notes that pointers to a buffer may be kept from now on.
  static void exposeAddress(Memory &buffer);
  /// For a kernel that follows pointers which an earlier one stored. It comes before `pass`.
  void reachAnyBuffer(Context &context);

  /// The command's work, with the copies around it.
  Work around(Work work) &&;

private:
  std::vector<Transfer> before;
  std::vector<Transfer> after;
  std::vector<std::shared_ptr<Memory>> reached;
};

} // namespace clast::opencl
