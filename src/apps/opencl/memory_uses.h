#pragma once

#include "apps/opencl/memory.h"

namespace clast::opencl {

/// Gathers what a command does with memory objects, and adds the copies that this needs:
///
/// - A mirror keeps host memory shared where the device cannot use it in place, as for an image or
///   a pointer that is not aligned. The device's copy is filled before each command that reads it,
///   and copied back after each that writes it.
/// - In a context of several devices, a command first fetches the parts that another one wrote.
///
/// The objects have their storage on the device.
class MemoryUses {
public:
  explicit MemoryUses(Device &device) : device(device) {}

  void read(Memory &memory, const runtime::DeviceBox &box, const runtime::Extent &extent);
  void overwrite(Memory &memory, const runtime::DeviceBox &box, const runtime::Extent &extent);
  void pass(Memory &memory, const Storage &storage, const Argument &parameter);
  /// Brings all of an object from other devices.
  Status fetch(Memory &memory);
  /// Notes that pointers to a buffer may be kept from now on.
  static void exposeAddress(Memory &buffer);
  /// For a kernel that follows pointers which an earlier one stored. It comes before `pass`.
  void reachAnyBuffer(Context &context);

  /// A command that keeps the objects alive, and does its work with the copies around it.
  /// Without any, it counts as staying on the device.
  CommandRequest request(cl_command_type type, Work work) &&;

private:
  /// Bytes of a root that has a residence. An image counts as a whole.
  struct Migration {
    Memory *root;
    uint64_t begin;
    uint64_t end;
    bool reads;
    bool writes;
  };

  void migrate(Memory &memory, const runtime::DeviceBox &box, const runtime::Extent &extent,
               bool reads, bool writes);
  runtime::Status fetchMissing(const Migration &use, runtime::Queue &queue) const;
  runtime::Status perform(const Work &work, runtime::Queue &queue) const;

  Device &device;
  std::vector<std::shared_ptr<const void>> objects;
  std::vector<Migration> migrations;
  std::vector<Transfer> before;
  std::vector<Transfer> after;
};

} // namespace clast::opencl
