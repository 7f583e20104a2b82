#include "runtime/transfers.h"

#include "runtime/device_copy.h"

#include <algorithm>
#include <bit>

namespace clast::runtime {
namespace {

constexpr uint64_t smallestPiece = uint64_t{1} << 20;
constexpr uint64_t largestPiece = uint64_t{16} << 20;
/// A write up to this size takes the device less time than the host would need to wait for it.
constexpr uint64_t largestUnnoticedWrite = 64 << 10;
/// Up to this size, bytes travel faster in the command buffer than through staging.
constexpr uint64_t largestInlineWrite = 4 << 10;

std::optional<HostBox> onHost(const DeviceBox &box) {
  const auto *buffer = std::get_if<BufferBox>(&box);
  if (!buffer || !buffer->buffer->hostData())
    return std::nullopt;
  return HostBox{buffer->buffer->hostData() + buffer->offset, buffer->pitches};
}

HostBox advance(const HostBox &box, const Extent &position) {
  return {box.data + box.pitches.offsetOf(position), box.pitches, box.mayBeConstant};
}

uint64_t volume(const Extent &extent) { return extent[0] * extent[1] * extent[2]; }

/// A small transfer is staged rather than made to wait for a busy device.
bool isWorthWaiting(const Stream &stream, const Extent &extent) {
  return stream.areAllIdle() || volume(extent) > smallestPiece;
}

/// Whole slices where they fit, else whole rows, else a part of a row that splits no texel.
Extent pieceOf(const Extent &extent) {
  uint64_t bytes = std::clamp(std::bit_floor(volume(extent) / 8), smallestPiece, largestPiece);
  uint64_t width = std::min(extent[0], bytes);
  uint64_t rows = std::clamp<uint64_t>(bytes / extent[0], 1, extent[1]);
  return {width, rows, std::clamp<uint64_t>(bytes / (extent[0] * extent[1]), 1, extent[2])};
}

} // namespace

void Transfers::registerPinned(const std::shared_ptr<Buffer> &buffer) {
  std::erase_if(pinned, [](const auto &entry) { return entry.second.expired(); });
  pinned[buffer->hostData()] = buffer;
}

std::optional<BufferBox> Transfers::asPinned(const HostBox &box, const Extent &extent) const {
  auto nearestBelow = pinned.lower_bound(box.data);
  std::shared_ptr<Buffer> buffer =
      nearestBelow == pinned.end() ? nullptr : nearestBelow->second.lock();
  if (!buffer)
    return std::nullopt;
  uint64_t offset = box.data - buffer->hostData();
  if (offset + box.pitches.span(extent) > buffer->size())
    return std::nullopt;
  return BufferBox{buffer, offset, box.pitches};
}

/// Then it is also a buffer, which the commands before and after the transfer may use.
bool Transfers::isImported(const HostBox &box, const Extent &extent) const {
  return device.allocator().isImported(box.data, box.pitches.span(extent));
}

Status Transfers::awaitHostWrites(const HostBox &box, const Extent &extent) {
  const std::span bytes(box.data, box.pitches.span(extent));
  CLAST_TRY(stream.finishOtherWriters(bytes));
  return stream.willWrite(bytes) ? stream.finish() : Status();
}

Status Transfers::inPieces(const Extent &extent, const PieceCopy &copy) {
  Extent piece = pieceOf(extent);
  for (uint64_t z = 0; z < extent[2]; z += piece[2]) {
    for (uint64_t y = 0; y < extent[1]; y += piece[1]) {
      for (uint64_t x = 0; x < extent[0]; x += piece[0]) {
        if (x + y + z != 0)
          CLAST_TRY(stream.submit());
        Extent size{std::min(piece[0], extent[0] - x), std::min(piece[1], extent[1] - y),
                    std::min(piece[2], extent[2] - z)};
        CLAST_TRY_ASSIGN(auto scratch, stream.scratch(volume(size), Placement::Host));
        BufferBox staging{std::move(scratch), 0, Pitches::packed(size)};
        CLAST_TRY(copy({x, y, z}, size, staging));
      }
    }
  }
  return {};
}

Status Transfers::write(const DeviceBox &to, const HostBox &from, const Extent &extent) {
  DeviceBox target = resolve(to);
  std::optional<HostBox> direct = onHost(target);
  // The end of a mapping, where the host has written the buffer itself.
  if (direct == from)
    return {};
  CLAST_TRY(awaitHostWrites(from, extent));
  if (std::optional<BufferBox> source = asPinned(from, extent))
    return recordCopy(device, stream, target, *source, extent);

  if (isImported(from, extent))
    CLAST_TRY(stream.finishAll());
  if (direct && isWorthWaiting(stream, extent)) {
    CLAST_TRY(stream.followUses(accessOf(target, extent, true)));
    CLAST_TRY(stream.finish());
    copier.copy(*direct, from, extent);
    return {};
  }
  const Ticket before = stream.noticeableTicket();
  CLAST_TRY(writeStaged(target, from, extent));
  // With SVM the source may be the target itself, which the host must not get back too early.
  const auto *box = std::get_if<BufferBox>(&target);
  const bool mayBeItself =
      box && box->buffer->address() + box->offset == reinterpret_cast<uintptr_t>(from.data);
  if (!direct && !mayBeItself && volume(extent) <= largestUnnoticedWrite)
    stream.noticeOnly(before);
  return {};
}

Status Transfers::writeStaged(const DeviceBox &to, const HostBox &from, const Extent &extent) {
  const auto *box = std::get_if<BufferBox>(&to);
  const uint64_t length = extent[0];
  if (box && volume(extent) == length && length <= largestInlineWrite &&
      (box->offset | length) % sizeof(uint32_t) == 0) {
    Access access = Access::of(box->buffer, box->offset, length, true);
    CLAST_TRY_ASSIGN(auto *batch, stream.record({&access, 1}));
    device.vk().CmdUpdateBuffer(batch->commands, box->buffer->handle(),
                                box->buffer->base() + box->offset, length, from.data);
    return {};
  }
  return inPieces(extent, [&](const Extent &at, const Extent &size, const BufferBox &staging) {
    copier.copy(*onHost(staging), advance(from, at), size);
    return recordCopy(device, stream, advance(to, at), staging, size);
  });
}

Status Transfers::read(const DeviceBox &from, const HostBox &to, const Extent &extent) {
  DeviceBox source = resolve(from);
  std::optional<HostBox> direct = onHost(source);
  if (std::optional<BufferBox> target = direct == to ? std::nullopt : asPinned(to, extent)) {
    CLAST_TRY(awaitHostWrites(to, extent));
    return recordCopy(device, stream, *target, source, extent);
  }
  // The start of a mapping, which has its bytes once the work so far is complete.
  if (direct == to && !stream.areAllIdle()) {
    Access access = accessOf(source, extent, false);
    CLAST_TRY(stream.record({&access, 1}));
    stream.noteHostWrite({to.data, to.pitches.span(extent)});
    return {};
  }
  CLAST_TRY(stream.finishOtherWriters({to.data, to.pitches.span(extent)}));
  if (direct && isWorthWaiting(stream, extent)) {
    CLAST_TRY(stream.followUses(accessOf(source, extent, false)));
    CLAST_TRY(isImported(to, extent) ? stream.finishAll() : stream.finish());
    copier.copy(to, *direct, extent);
    return {};
  }
  Status queued = inPieces(
      extent, [&](const Extent &at, const Extent &size, const BufferBox &staging) -> Status {
        CLAST_TRY(recordCopy(device, stream, staging, advance(source, at), size));
        HostBox piece = advance(to, at);
        stream.noteHostWrite({piece.data, piece.pitches.span(size)});
        stream.openWork().completions.emplace_back(
            [this, piece, staged = *onHost(staging), size] { copier.copy(piece, staged, size); });
        return {};
      });
  return queued && isImported(to, extent) ? stream.finishAll() : queued;
}

} // namespace clast::runtime
