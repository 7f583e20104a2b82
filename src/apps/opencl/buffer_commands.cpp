#include "apps/opencl/command_buffer.h"
#include "apps/opencl/transfers.h"

#include <bit>

namespace clast::opencl {
namespace {

using runtime::BufferBox;
using runtime::Extent;
using runtime::Pitches;

Checked<BufferBox> rangeIn(const CommandQueue &queue, Memory &buffer, size_t offset, size_t size) {
  return boxInBuffer(queue, buffer, offset, {size, 1, 1});
}

template <cl_command_type type>
Status transferRange(CommandQueue &queue, Memory &buffer, cl_bool blocking, size_t offset,
                     size_t size, const void *pointer, Events events) {
  CLAST_TRY_ASSIGN(BufferBox box, rangeIn(queue, buffer, offset, size));
  CLAST_REQUIRE(pointer, CL_INVALID_VALUE);
  return enqueueTransfer(queue, type, buffer, {box, {hostBytes(pointer)}, {size, 1, 1}}, blocking,
                         events);
}

Status copyRange(CommandQueue &queue, Memory &from, Memory &to, size_t fromOffset, size_t toOffset,
                 size_t size, Events events) {
  CLAST_TRY_ASSIGN(BufferBox source, rangeIn(queue, from, fromOffset, size));
  CLAST_TRY_ASSIGN(BufferBox target, rangeIn(queue, to, toOffset, size));

  return enqueueCopy(queue, CL_COMMAND_COPY_BUFFER, {from, source}, {to, target}, {size, 1, 1},
                     events);
}

Status fillRange(CommandQueue &queue, Memory &buffer, const void *pattern, size_t patternSize,
                 size_t offset, size_t size, Events events) {
  CLAST_TRY_ASSIGN(BufferBox box, rangeIn(queue, buffer, offset, size));
  CLAST_REQUIRE(pattern && std::has_single_bit(patternSize) && patternSize <= sizeof(cl_long16) &&
                    offset % patternSize == 0 && size % patternSize == 0,
                CL_INVALID_VALUE);
  const auto *bytes = static_cast<const uint8_t *>(pattern);
  return enqueueFill(queue, CL_COMMAND_FILL_BUFFER, {buffer, box}, {bytes, bytes + patternSize},
                     {size, 1, 1}, events);
}

/// One side of a rectangular command.
struct Rectangle {
  size_t offset;
  Pitches pitches;
};

Checked<Extent> readRegion(const size_t *region) {
  CLAST_REQUIRE(region && region[0] != 0 && region[1] != 0 && region[2] != 0, CL_INVALID_VALUE);
  return Extent{region[0], region[1], region[2]};
}

Checked<Rectangle> readRectangle(const size_t *origin, size_t rowPitch, size_t slicePitch,
                                 const Extent &extent) {
  // One past the largest size stands for all that are too large.
  constexpr uint64_t tooLarge = uint64_t{INT64_MAX} + 1;
  auto multiplyAdd = [&](uint64_t count, uint64_t pitch, uint64_t start) {
    return start >= tooLarge || count > (tooLarge - start) / pitch ? tooLarge
                                                                   : start + count * pitch;
  };
  const uint64_t row = rowPitch != 0 ? rowPitch : extent[0];
  const uint64_t rows = multiplyAdd(extent[1], row, 0);
  const uint64_t slice = slicePitch != 0 ? slicePitch : rows;
  CLAST_REQUIRE(origin && row >= extent[0] && slice >= rows && slice < tooLarge, CL_INVALID_VALUE);
  const uint64_t offset = multiplyAdd(origin[2], slice, multiplyAdd(origin[1], row, origin[0]));
  CLAST_REQUIRE(slice % row == 0 && offset < tooLarge, CL_INVALID_VALUE);
  return Rectangle{offset, {row, slice}};
}

Checked<BufferBox> rectangleIn(const CommandQueue &queue, Memory &buffer, const size_t *origin,
                               Pitches pitches, const size_t *region) {
  CLAST_TRY(buffer.checkUse(queue, true));
  CLAST_TRY_ASSIGN(Extent extent, readRegion(region));
  CLAST_TRY_ASSIGN(Rectangle rectangle, readRectangle(origin, pitches.row, pitches.slice, extent));
  return boxInBuffer(queue, buffer, rectangle.offset, extent, rectangle.pitches);
}

template <cl_command_type type>
Status transferRectangle(CommandQueue &queue, Memory &buffer, cl_bool blocking,
                         const size_t *origin, const size_t *hostOrigin, const size_t *region,
                         size_t rowPitch, size_t slicePitch, size_t hostRowPitch,
                         size_t hostSlicePitch, const void *pointer, Events events) {
  CLAST_TRY_ASSIGN(BufferBox box,
                   rectangleIn(queue, buffer, origin, {rowPitch, slicePitch}, region));
  Extent extent = *readRegion(region);
  CLAST_TRY_ASSIGN(Rectangle host, readRectangle(hostOrigin, hostRowPitch, hostSlicePitch, extent));
  CLAST_REQUIRE(pointer, CL_INVALID_VALUE);
  return enqueueTransfer(queue, type, buffer,
                         {box, {hostBytes(pointer) + host.offset, host.pitches}, extent}, blocking,
                         events);
}

Status copyRectangle(CommandQueue &queue, Memory &from, Memory &to, const size_t *fromOrigin,
                     const size_t *toOrigin, const size_t *region, size_t fromRowPitch,
                     size_t fromSlicePitch, size_t toRowPitch, size_t toSlicePitch, Events events) {
  CLAST_TRY_ASSIGN(BufferBox source,
                   rectangleIn(queue, from, fromOrigin, {fromRowPitch, fromSlicePitch}, region));
  CLAST_TRY_ASSIGN(BufferBox target,
                   rectangleIn(queue, to, toOrigin, {toRowPitch, toSlicePitch}, region));
  CLAST_REQUIRE(&from != &to || source.pitches.row == target.pitches.row ||
                    source.pitches.slice == target.pitches.slice,
                CL_INVALID_VALUE);
  return enqueueCopy(queue, CL_COMMAND_COPY_BUFFER_RECT, {from, source}, {to, target},
                     *readRegion(region), events);
}

} // namespace

void addRecordedBufferCommands(ExtensionEntries &entries) {
  CLAST_EXTENSION_ENTRY(clCommandCopyBufferKHR, recorded<copyRange>);
  CLAST_EXTENSION_ENTRY(clCommandCopyBufferRectKHR, recorded<copyRectangle>);
  CLAST_EXTENSION_ENTRY(clCommandFillBufferKHR, recorded<fillRange>);
}

void addBufferCommands(cl_icd_dispatch &table) {
  CLAST_ENTRY(clEnqueueReadBuffer, transferRange<CL_COMMAND_READ_BUFFER>);
  CLAST_ENTRY(clEnqueueWriteBuffer, transferRange<CL_COMMAND_WRITE_BUFFER>);
  CLAST_ENTRY(clEnqueueCopyBuffer, copyRange);
  CLAST_ENTRY(clEnqueueFillBuffer, fillRange);
  CLAST_ENTRY(clEnqueueReadBufferRect, transferRectangle<CL_COMMAND_READ_BUFFER_RECT>);
  CLAST_ENTRY(clEnqueueWriteBufferRect, transferRectangle<CL_COMMAND_WRITE_BUFFER_RECT>);
  CLAST_ENTRY(clEnqueueCopyBufferRect, copyRectangle);
}

} // namespace clast::opencl
