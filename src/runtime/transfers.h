#pragma once

#include "runtime/host_copier.h"
#include "runtime/stream.h"

#include <map>

namespace clast::runtime {

/// Moves boxes between the host and the device by the fastest of three ways: the host copies
/// memory that it can reach, the device copies pinned memory, and anything else goes in pieces
/// through pinned staging, so that the host copies one piece while the device copies another.
class Transfers {
public:
  using PinnedBuffers = std::map<const std::byte *, std::weak_ptr<Buffer>, std::greater<>>;
  /// By all of a device's queues.
  struct Shared {
    HostCopier copier;
    PinnedBuffers pinned;
  };

  Transfers(Device &device, Stream &stream, Shared &shared)
      : device(device), stream(stream), copier(shared.copier), pinned(shared.pinned) {}

  Status write(const DeviceBox &to, const HostBox &from, const Extent &extent);
  Status read(const DeviceBox &from, const HostBox &to, const Extent &extent);
  void registerPinned(const std::shared_ptr<Buffer> &buffer);
  std::optional<BufferBox> asPinned(const HostBox &box, const Extent &extent) const;

private:
  /// Copies the piece of a box at a position, with a size, through a staging box.
  using PieceCopy = std::function<Status(const Extent &, const Extent &, const BufferBox &)>;

  bool isImported(const HostBox &box, const Extent &extent) const;
  Status awaitHostWrites(const HostBox &box, const Extent &extent);
  Status writeStaged(const DeviceBox &to, const HostBox &from, const Extent &extent);
  Status inPieces(const Extent &extent, const PieceCopy &copy);

  Device &device;
  Stream &stream;
  HostCopier &copier;
  PinnedBuffers &pinned;
};

} // namespace clast::runtime
