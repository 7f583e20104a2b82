#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace clast::opencl {

class Device;

/// Which devices hold the latest contents of each part of a memory object. Commands change it as
/// they are issued, under the scheduler's lock.
class Residence {
public:
  struct Part {
    uint64_t begin;
    uint64_t end;
    Device *holder;
  };

  /// What the device lacks of those bytes. Bytes that nothing has written are left out.
  std::vector<Part> missingOn(const Device &device, uint64_t begin, uint64_t end) const;
  void noteCopied(Device &to, const Part &part);
  void noteWritten(Device &device, uint64_t begin, uint64_t end);

private:
  using Holders = std::map<uint64_t, std::vector<Device *>>;

  Holders::iterator splitAt(uint64_t offset);

  /// Each entry reaches from its offset to the next one's.
  Holders holders{{0, {}}};
};

} // namespace clast::opencl
