#include "apps/opencl/command_buffer.h"
#include "apps/opencl/memory_uses.h"
#include "apps/opencl/transfers.h"

#include <cstring>

namespace clast::opencl {
namespace {

using runtime::Extent;
using runtime::Pitches;

/// How many members of an origin address texels; a mip level comes after them.
int coordinateCount(cl_mem_object_type type) {
  if (type == CL_MEM_OBJECT_IMAGE3D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
    return 3;
  return type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 2 : 1;
}

template <cl_command_type type>
Status transferImage(CommandQueue &queue, Memory &image, cl_bool blocking, const size_t *origin,
                     const size_t *region, size_t rowPitch, size_t slicePitch, const void *pointer,
                     Events events) {
  CLAST_TRY_ASSIGN(auto area, regionInImage(queue, image, origin, region));
  auto &[box, extent] = area;
  Pitches pitches{rowPitch != 0 ? rowPitch : extent[0]};
  pitches.slice = slicePitch != 0 ? slicePitch : pitches.row * extent[1];
  CLAST_REQUIRE(pointer && pitches.row >= extent[0] &&
                    (extent[2] == 1 || pitches.slice >= pitches.row * extent[1]),
                CL_INVALID_VALUE);
  return enqueueTransfer(queue, type, image, {box, {hostBytes(pointer), pitches}, extent}, blocking,
                         events);
}

Status fillImage(CommandQueue &queue, Memory &image, const void *colour, const size_t *origin,
                 const size_t *region, Events events) {
  CLAST_TRY_ASSIGN(auto area, regionInImage(queue, image, origin, region));
  auto &[box, extent] = area;
  CLAST_REQUIRE(colour, CL_INVALID_VALUE);
  runtime::ImageFormat format = image.description.format;
  std::array<uint32_t, 4> components{};
  std::memcpy(components.data(), colour,
              format.order == CL_DEPTH ? sizeof(float) : sizeof components);
  return enqueueFill(queue, CL_COMMAND_FILL_IMAGE, {image, box},
                     runtime::packTexel(format, components), extent, events);
}

Status copyImage(CommandQueue &queue, Memory &from, Memory &to, const size_t *fromOrigin,
                 const size_t *toOrigin, const size_t *region, Events events) {
  CLAST_TRY(from.checkUse(queue, false));
  CLAST_TRY(to.checkUse(queue, false));
  CLAST_REQUIRE(from.description.format == to.description.format, CL_IMAGE_FORMAT_MISMATCH);
  CLAST_TRY_ASSIGN(ImageRegion source, regionInImage(queue, from, fromOrigin, region));
  CLAST_TRY_ASSIGN(ImageRegion target, regionInImage(queue, to, toOrigin, region));
  if (source.extent == target.extent)
    return enqueueCopy(queue, CL_COMMAND_COPY_IMAGE, {from, source.box}, {to, target.box},
                       source.extent, events);

  // The layers of a 1D array are the other image's rows.
  auto work = [source, target,
               &device = queue.device.runtime()](runtime::Queue &commands) -> runtime::Status {
    Pitches packed = Pitches::packed(source.extent);
    CLAST_TRY_ASSIGN(auto between, runtime::Buffer::create(device, packed.span(source.extent)));
    CLAST_TRY(commands.copy(runtime::BufferBox{between, 0, packed}, source.box, source.extent));
    return commands.copy(target.box, runtime::BufferBox{between, 0, Pitches::packed(target.extent)},
                         target.extent);
  };
  MemoryUses uses(queue.device);
  uses.read(from, source.box, source.extent);
  uses.overwrite(to, target.box, target.extent);
  return queue.enqueue(std::move(uses).request(CL_COMMAND_COPY_IMAGE, work), events);
}

Checked<runtime::BufferBox> packedIn(const CommandQueue &queue, Memory &buffer, const Memory &image,
                                     size_t offset, const Extent &extent) {
  CLAST_TRY(buffer.checkUse(queue, true));
  CLAST_REQUIRE(image.parent.get() != &buffer, CL_INVALID_MEM_OBJECT);
  return boxInBuffer(queue, buffer, offset, extent, Pitches::packed(extent));
}

Status copyImageToBuffer(CommandQueue &queue, Memory &image, Memory &buffer, const size_t *origin,
                         const size_t *region, size_t offset, Events events) {
  CLAST_TRY_ASSIGN(auto area, regionInImage(queue, image, origin, region));
  auto &[box, extent] = area;
  CLAST_TRY_ASSIGN(runtime::BufferBox target, packedIn(queue, buffer, image, offset, extent));
  return enqueueCopy(queue, CL_COMMAND_COPY_IMAGE_TO_BUFFER, {image, box}, {buffer, target}, extent,
                     events);
}

Status copyBufferToImage(CommandQueue &queue, Memory &buffer, Memory &image, size_t offset,
                         const size_t *origin, const size_t *region, Events events) {
  CLAST_TRY_ASSIGN(auto area, regionInImage(queue, image, origin, region));
  auto &[box, extent] = area;
  CLAST_TRY_ASSIGN(runtime::BufferBox source, packedIn(queue, buffer, image, offset, extent));
  return enqueueCopy(queue, CL_COMMAND_COPY_BUFFER_TO_IMAGE, {buffer, source}, {image, box}, extent,
                     events);
}

} // namespace

Checked<ImageRegion> regionInImage(const CommandQueue &queue, Memory &image, const size_t *origin,
                                   const size_t *region) {
  CLAST_TRY(image.checkUse(queue, false));
  CLAST_REQUIRE(origin && region, CL_INVALID_VALUE);
  const runtime::ImageDescription &about = image.description;
  CLAST_TRY_ASSIGN(const Storage *storage, image.storageOn(queue.device));
  ImageRegion result{{storage->image, {origin[0], origin[1], origin[2]}},
                     {region[0], region[1], region[2]}};
  Extent &start = result.box.origin;
  if (about.mipLevels > 1) {
    int position = coordinateCount(image.type);
    CLAST_REQUIRE(origin[position] < about.mipLevels, CL_INVALID_MIP_LEVEL);
    result.box.mipLevel = origin[position];
    if (position < 3)
      start[position] = 0;
  }
  if (image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY) {
    std::swap(start[1], start[2]);
    std::swap(result.extent[1], result.extent[2]);
  }

  uint32_t texelSize = storage->image->texelSize();
  Extent whole = runtime::extentOf(about, result.box.mipLevel);
  whole[0] /= texelSize;
  for (int axis = 0; axis < 3; ++axis)
    CLAST_REQUIRE(start[axis] < whole[axis] && result.extent[axis] != 0 &&
                      result.extent[axis] <= whole[axis] - start[axis],
                  CL_INVALID_VALUE);
  start[0] *= texelSize;
  result.extent[0] *= texelSize;
  return result;
}

void addRecordedImageCommands(ExtensionEntries &entries) {
  CLAST_EXTENSION_ENTRY(clCommandFillImageKHR, recorded<fillImage>);
  CLAST_EXTENSION_ENTRY(clCommandCopyImageKHR, recorded<copyImage>);
  CLAST_EXTENSION_ENTRY(clCommandCopyImageToBufferKHR, recorded<copyImageToBuffer>);
  CLAST_EXTENSION_ENTRY(clCommandCopyBufferToImageKHR, recorded<copyBufferToImage>);
}

void addImageCommands(cl_icd_dispatch &table) {
  CLAST_ENTRY(clEnqueueReadImage, transferImage<CL_COMMAND_READ_IMAGE>);
  CLAST_ENTRY(clEnqueueWriteImage, transferImage<CL_COMMAND_WRITE_IMAGE>);
  CLAST_ENTRY(clEnqueueFillImage, fillImage);
  CLAST_ENTRY(clEnqueueCopyImage, copyImage);
  CLAST_ENTRY(clEnqueueCopyImageToBuffer, copyImageToBuffer);
  CLAST_ENTRY(clEnqueueCopyBufferToImage, copyBufferToImage);
}

} // namespace clast::opencl
