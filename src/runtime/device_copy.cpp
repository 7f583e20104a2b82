#include "runtime/device_copy.h"

#include "runtime/copy_kernel.h"
#include "runtime/stream.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace clast::runtime {
namespace {

constexpr VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL;

Access accessOf(const BufferBox &box, const Extent &extent, bool write) {
  return Access::of(box.buffer, box.offset, box.pitches.span(extent), write);
}

/// A box as Vulkan's image copies describe it.
struct ImageRegion {
  VkImageSubresourceLayers layers;
  VkOffset3D offset;
  VkExtent3D extent;
};

ImageRegion regionOf(const ImageBox &box, const Extent &extent) {
  uint32_t texel = box.image->texelSize();
  bool is3D = box.image->description().type == ImageType::Image3D;
  auto slice = uint32_t(box.origin[2]);
  auto slices = uint32_t(extent[2]);
  return {{VK_IMAGE_ASPECT_COLOR_BIT, box.mipLevel, is3D ? 0 : slice, is3D ? 1 : slices},
          {int32_t(box.origin[0] / texel), int32_t(box.origin[1]), int32_t(is3D ? slice : 0)},
          {uint32_t(extent[0] / texel), uint32_t(extent[1]), is3D ? slices : 1}};
}

/// Vulkan counts the buffer's side of an image copy in texels and whole rows.
std::optional<VkBufferImageCopy> describeCopy(const BufferBox &buffer, const ImageBox &image,
                                              const Extent &extent) {
  uint32_t texel = image.image->texelSize();
  uint64_t row = extent[1] == 1 && extent[2] == 1 ? extent[0] : buffer.pitches.row;
  uint64_t slice = extent[2] == 1 ? row * extent[1] : buffer.pitches.slice;
  if (buffer.offset % texel != 0 || row < extent[0] || row % texel != 0 || slice % row != 0 ||
      slice < row * extent[1])
    return std::nullopt;
  ImageRegion region = regionOf(image, extent);
  return VkBufferImageCopy{buffer.buffer->base() + buffer.offset,
                           uint32_t(row / texel),
                           uint32_t(slice / row),
                           region.layers,
                           region.offset,
                           region.extent};
}

class Copier {
public:
  Copier(Device &device, Stream &stream, const Extent &extent)
      : device(device), stream(stream), extent(extent) {}

  Status operator()(const BufferBox &to, const BufferBox &from) const {
    std::vector<VkBufferCopy> runs;
    forEachRun(to.pitches, from.pitches, extent,
               [&](uint64_t toOffset, uint64_t fromOffset, uint64_t size) {
                 runs.push_back({from.buffer->base() + from.offset + fromOffset,
                                 to.buffer->base() + to.offset + toOffset, size});
               });
    CLAST_TRY_ASSIGN(VkCommandBuffer commands,
                     record(accessOf(to, extent, true), accessOf(from, extent, false)));
    const VkDeviceAddress target = to.buffer->address() + to.offset;
    const VkDeviceAddress source = from.buffer->address() + from.offset;
    if (device.copyKernel() && runs.size() == 1 && CopyKernel::suits(target, source, runs[0].size))
      device.copyKernel()->record(commands, target, source, runs[0].size);
    else
      device.vk().CmdCopyBuffer(commands, from.buffer->handle(), to.buffer->handle(), runs.size(),
                                runs.data());
    return {};
  }

  Status operator()(const ImageBox &to, const BufferBox &from) const {
    std::optional<VkBufferImageCopy> copy = describeCopy(from, to, extent);
    if (!copy)
      return throughPackedBuffer(to, from);
    CLAST_TRY_ASSIGN(VkCommandBuffer commands,
                     record(Access::of(to.image, true), accessOf(from, extent, false)));
    device.vk().CmdCopyBufferToImage(commands, from.buffer->handle(), to.image->handle(), layout, 1,
                                     &*copy);
    return {};
  }

  Status operator()(const BufferBox &to, const ImageBox &from) const {
    std::optional<VkBufferImageCopy> copy = describeCopy(to, from, extent);
    if (!copy)
      return throughPackedBuffer(to, from);
    CLAST_TRY_ASSIGN(VkCommandBuffer commands,
                     record(accessOf(to, extent, true), Access::of(from.image, false)));
    device.vk().CmdCopyImageToBuffer(commands, from.image->handle(), layout, to.buffer->handle(), 1,
                                     &*copy);
    return {};
  }

  Status operator()(const ImageBox &to, const ImageBox &from) const {
    if (vulkanTypeOf(to.image->description().type) != vulkanTypeOf(from.image->description().type))
      return throughPackedBuffer(to, from);
    ImageRegion source = regionOf(from, extent);
    ImageRegion destination = regionOf(to, extent);
    VkImageCopy copy{source.layers, source.offset, destination.layers, destination.offset,
                     source.extent};
    CLAST_TRY_ASSIGN(VkCommandBuffer commands,
                     record(Access::of(to.image, true), Access::of(from.image, false)));
    device.vk().CmdCopyImage(commands, from.image->handle(), layout, to.image->handle(), layout, 1,
                             &copy);
    return {};
  }

private:
  Outcome<VkCommandBuffer> record(Access to, Access from) const {
    Access accesses[] = {std::move(to), std::move(from)};
    CLAST_TRY_ASSIGN(auto *batch, stream.record(accesses));
    return batch->commands;
  }

  Status throughPackedBuffer(const DeviceBox &to, const DeviceBox &from) const {
    Pitches packed = Pitches::packed(extent);
    CLAST_TRY_ASSIGN(auto scratch, stream.scratch(packed.span(extent), Placement::Device));
    BufferBox between{std::move(scratch), 0, packed};
    CLAST_TRY(recordCopy(device, stream, between, from, extent));
    return recordCopy(device, stream, to, between, extent);
  }

  Device &device;
  Stream &stream;
  const Extent &extent;
};

/// The pattern as the word that Vulkan fills with, if it repeats that often.
std::optional<uint32_t> asWord(std::span<const uint8_t> pattern) {
  uint8_t bytes[sizeof(uint32_t)];
  for (size_t index = 0; index < std::max(sizeof bytes, pattern.size()); ++index) {
    if (index < sizeof bytes)
      bytes[index] = pattern[index % pattern.size()];
    else if (bytes[index % sizeof bytes] != pattern[index])
      return std::nullopt;
  }
  return std::bit_cast<uint32_t>(bytes);
}

/// Writes a first piece from the host, then copies it along on the device.
Status fillByCopies(Device &device, Stream &stream, const BufferBox &to,
                    std::span<const uint8_t> pattern, uint64_t size) {
  uint64_t piece = std::min<uint64_t>(size, 256 << 10);
  CLAST_TRY_ASSIGN(std::shared_ptr<Buffer> seed, stream.scratch(piece, Placement::Host));
  for (uint64_t offset = 0; offset < piece; offset += pattern.size())
    std::memcpy(seed->hostData() + offset, pattern.data(), pattern.size());
  CLAST_TRY(recordCopy(device, stream, to, BufferBox{seed}, {piece, 1, 1}));

  BufferBox first{to.buffer, to.offset};
  uint64_t wholePieces = size / piece - 1;
  if (wholePieces != 0)
    CLAST_TRY(recordCopy(device, stream, BufferBox{to.buffer, to.offset + piece, {piece}}, first,
                         {piece, wholePieces, 1}));
  if (uint64_t rest = size % piece; rest != 0)
    return recordCopy(device, stream, BufferBox{to.buffer, to.offset + size - rest}, first,
                      {rest, 1, 1});
  return {};
}

Status fillRun(Device &device, Stream &stream, const BufferBox &to,
               std::span<const uint8_t> pattern, uint64_t size) {
  std::optional<uint32_t> word = asWord(pattern);
  if (!word || to.offset % sizeof *word != 0 || size % sizeof *word != 0)
    return fillByCopies(device, stream, to, pattern, size);
  Access access = Access::of(to.buffer, to.offset, size, true);
  CLAST_TRY_ASSIGN(auto *batch, stream.record({&access, 1}));
  device.vk().CmdFillBuffer(batch->commands, to.buffer->handle(), to.buffer->base() + to.offset,
                            size, *word);
  return {};
}

} // namespace

DeviceBox advance(DeviceBox box, const Extent &position) {
  if (auto *buffer = std::get_if<BufferBox>(&box))
    buffer->offset += buffer->pitches.offsetOf(position);
  else
    for (int dimension = 0; dimension < 3; ++dimension)
      std::get<ImageBox>(box).origin[dimension] += position[dimension];
  return box;
}

DeviceBox resolve(const DeviceBox &box) {
  const auto *image = std::get_if<ImageBox>(&box);
  if (!image || !image->image->isInBuffer())
    return box;
  const BufferRange &storage = image->image->storage();
  return advance(BufferBox{storage.buffer, storage.offset, {image->image->rowPitch()}},
                 image->origin);
}

Access accessOf(const DeviceBox &box, const Extent &extent, bool write) {
  const DeviceBox resolved = resolve(box);
  const auto *image = std::get_if<ImageBox>(&resolved);
  return image ? Access::of(image->image, write)
               : accessOf(std::get<BufferBox>(resolved), extent, write);
}

Status recordCopy(Device &device, Stream &stream, const DeviceBox &to, const DeviceBox &from,
                  const Extent &extent) {
  return std::visit(Copier(device, stream, extent), resolve(to), resolve(from));
}

Status recordFill(Device &device, Stream &stream, const DeviceBox &to,
                  std::span<const uint8_t> pattern, const Extent &extent) {
  DeviceBox target = resolve(to);
  if (std::holds_alternative<BufferBox>(target) && extent[1] == 1 && extent[2] == 1)
    return fillRun(device, stream, std::get<BufferBox>(target), pattern, extent[0]);

  // Rows that are filled once serve the whole box, a band at a time.
  uint64_t bandRows = std::clamp<uint64_t>((16 << 20) / extent[0], 1, extent[1]);
  CLAST_TRY_ASSIGN(auto scratch, stream.scratch(bandRows * extent[0], Placement::Device));
  BufferBox band{std::move(scratch), 0, {extent[0]}};
  CLAST_TRY(fillRun(device, stream, band, pattern, bandRows * extent[0]));
  for (uint64_t slice = 0; slice < extent[2]; ++slice)
    for (uint64_t row = 0; row < extent[1]; row += bandRows)
      CLAST_TRY(recordCopy(device, stream, advance(target, {0, row, slice}), band,
                           {extent[0], std::min(bandRows, extent[1] - row), 1}));
  return {};
}

} // namespace clast::runtime
