#include "apps/opencl/image_limits.h"
#include "apps/opencl/memory_properties.h"
#include "apps/opencl/transfers.h"

#include <algorithm>
#include <bit>

namespace clast::opencl {
namespace {

using runtime::ImageDescription;
using runtime::ImageType;
using NewImage = Checked<std::shared_ptr<Memory>>;

std::optional<ImageType> imageTypeOf(cl_mem_object_type type) {
  switch (type) {
  case CL_MEM_OBJECT_IMAGE1D: return ImageType::Image1D;
  case CL_MEM_OBJECT_IMAGE1D_BUFFER: return ImageType::Image1DBuffer;
  case CL_MEM_OBJECT_IMAGE1D_ARRAY: return ImageType::Image1DArray;
  case CL_MEM_OBJECT_IMAGE2D: return ImageType::Image2D;
  case CL_MEM_OBJECT_IMAGE2D_ARRAY: return ImageType::Image2DArray;
  case CL_MEM_OBJECT_IMAGE3D: return ImageType::Image3D;
  default: return std::nullopt;
  }
}

bool isArray(ImageType type) {
  return type == ImageType::Image1DArray || type == ImageType::Image2DArray;
}
bool hasHeight(ImageType type) { return type >= ImageType::Image2D; }
bool hasSlices(ImageType type) { return isArray(type) || type == ImageType::Image3D; }

bool isSupported(const Device &device, const ImageDescription &image, cl_mem_flags flags,
                 bool inBuffer) {
  auto support = runtime::imageSupport(device.runtime(), image.type, image.format, inBuffer);
  if (flags & CL_MEM_KERNEL_READ_AND_WRITE)
    return support.readWrite;
  return support.read && (support.write || flags & CL_MEM_READ_ONLY);
}

Checked<ImageDescription> describeImage(const cl_image_format *format, const cl_image_desc *given) {
  CLAST_REQUIRE(format, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  runtime::ImageFormat texel{format->image_channel_order, format->image_channel_data_type};
  CLAST_REQUIRE(runtime::texelSize(texel) != 0, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  CLAST_REQUIRE(given && imageTypeOf(given->image_type) && given->num_samples == 0,
                CL_INVALID_IMAGE_DESCRIPTOR);
  ImageType type = *imageTypeOf(given->image_type);
  size_t width = given->image_width;
  size_t height = hasHeight(type) ? given->image_height : 1;
  size_t depth = type == ImageType::Image3D ? given->image_depth : 1;
  size_t layers = isArray(type) ? given->image_array_size : 1;
  CLAST_REQUIRE(width != 0 && height != 0 && depth != 0 && layers != 0, CL_INVALID_IMAGE_SIZE);
  size_t longest = std::max({width, height, depth});
  CLAST_REQUIRE(std::max(longest, layers) <= UINT32_MAX, CL_INVALID_IMAGE_SIZE);
  CLAST_REQUIRE(given->num_mip_levels <= cl_uint(std::bit_width(longest)),
                CL_INVALID_IMAGE_DESCRIPTOR);
  return ImageDescription{type,
                          texel,
                          uint32_t(width),
                          uint32_t(height),
                          uint32_t(depth),
                          uint32_t(layers),
                          std::max(given->num_mip_levels, 1U)};
}

Checked<runtime::Pitches> readPitches(const cl_image_desc &given, const ImageDescription &image,
                                      bool hasStorage) {
  runtime::Extent extent = runtime::extentOf(image);
  size_t givenSlice = hasSlices(image.type) ? given.image_slice_pitch : 0;
  CLAST_REQUIRE(hasStorage || (given.image_row_pitch == 0 && givenSlice == 0),
                CL_INVALID_IMAGE_DESCRIPTOR);
  uint64_t row = given.image_row_pitch != 0 ? given.image_row_pitch : extent[0];
  uint64_t slice = givenSlice != 0 ? givenSlice : row * extent[1];
  CLAST_REQUIRE(row >= extent[0] && row <= UINT32_MAX &&
                    row % runtime::texelSize(image.format) == 0 && slice >= row * extent[1] &&
                    slice % row == 0,
                CL_INVALID_IMAGE_DESCRIPTOR);
  return runtime::Pitches{row, slice};
}

/// The buffer or image whose bytes the image shares, if any.
Checked<std::shared_ptr<Memory>> findParent(const Context &context, const cl_image_desc &given) {
  bool needsParent = given.image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER;
  if (!given.buffer && !needsParent)
    return std::shared_ptr<Memory>();
  Memory *parent = Memory::find(given.buffer);
  CLAST_REQUIRE(parent && parent->context.get() == &context && given.num_mip_levels <= 1,
                CL_INVALID_IMAGE_DESCRIPTOR);
  bool is2D = given.image_type == CL_MEM_OBJECT_IMAGE2D;
  CLAST_REQUIRE(parent->isBuffer() ? needsParent || is2D : is2D && parent->type == given.image_type,
                CL_INVALID_IMAGE_DESCRIPTOR);
  return parent->shared_from_this();
}

Checked<runtime::Pitches> pitchesOfAlias(const cl_image_desc &given, const ImageDescription &alias,
                                         const Memory &parent) {
  constexpr std::pair<uint32_t, uint32_t> compatibleOrders[] = {{CL_sRGBA, CL_RGBA},
                                                                {CL_RGBA, CL_sRGBA},
                                                                {CL_sBGRA, CL_BGRA},
                                                                {CL_BGRA, CL_sBGRA},
                                                                {CL_DEPTH, CL_R}};
  const ImageDescription &original = parent.description;
  CLAST_REQUIRE(alias.width == original.width && alias.height == original.height &&
                    original.mipLevels == 1 &&
                    (given.image_row_pitch == 0 || given.image_row_pitch == parent.pitches.row),
                CL_INVALID_IMAGE_DESCRIPTOR);
  std::pair orders(alias.format.order, original.format.order);
  CLAST_REQUIRE(
      alias.format.dataType == original.format.dataType &&
          (orders.first == orders.second || std::ranges::count(compatibleOrders, orders) != 0),
      CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  return parent.pitches;
}

bool fits(const Device &device, const ImageDescription &image) {
  ImageLimits limits(device.adapter());
  size_t limit = image.type == ImageType::Image1DBuffer ? limits.bufferTexels
                 : image.type == ImageType::Image3D     ? limits.size3D
                                                        : limits.size2D;
  return std::max({image.width, image.height, image.depth}) <= limit &&
         image.layers <= limits.layers;
}

NewImage createImageWithProperties(Context &context, const cl_mem_properties *properties,
                                   cl_mem_flags flags, const cl_image_format *format,
                                   const cl_image_desc *given, void *pointer) {
  CLAST_TRY(checkMemoryFlags(flags));
  CLAST_TRY_ASSIGN(ImageDescription description, describeImage(format, given));
  CLAST_TRY_ASSIGN(MemoryProperties wanted,
                   readMemoryProperties(context, properties, flags, false));
  // Rows with a pitch, as every dma-buf has them.
  const bool isLinear =
      wanted.external && (wanted.external->type == VK_EXTERNAL_MEMORY_HANDLE_TYPE_DMA_BUF_BIT_EXT ||
                          given->image_row_pitch != 0);
  CLAST_REQUIRE(!wanted.external || !given->buffer, CL_INVALID_PROPERTY);
  CLAST_REQUIRE(!isLinear || (description.type == ImageType::Image2D && description.mipLevels == 1),
                CL_INVALID_IMAGE_DESCRIPTOR);
  Devices able = wanted.external ? Devices{wanted.importer} : context.devices;
  std::erase_if(able, [&](Device *device) { return !fits(*device, description); });
  CLAST_REQUIRE(!able.empty(), CL_INVALID_IMAGE_SIZE);
  CLAST_TRY_ASSIGN(std::shared_ptr<Memory> parent, findParent(context, *given));
  CLAST_TRY(checkHostPointer(flags, pointer));
  CLAST_REQUIRE(description.mipLevels == 1 || !pointer, CL_INVALID_VALUE);
  if (parent) {
    CLAST_TRY_ASSIGN(flags, inheritFlags(flags, *parent));
  }
  CLAST_TRY_ASSIGN(runtime::Pitches pitches,
                   parent && !parent->isBuffer()
                       ? pitchesOfAlias(*given, description, *parent)
                       : readPitches(*given, description, pointer || parent || isLinear));
  bool inBuffer = isLinear || (parent && parent->root().isBuffer());
  std::erase_if(able,
                [&](Device *one) { return !isSupported(*one, description, flags, inBuffer); });
  CLAST_REQUIRE(!able.empty(), CL_IMAGE_FORMAT_NOT_SUPPORTED);
  Device &device = *able.front();

  auto image = std::make_shared<Memory>(context.shared_from_this(), given->image_type,
                                        flags != 0 ? flags : CL_MEM_READ_WRITE);
  runtime::Extent extent = runtime::extentOf(description);
  image->properties = wanted.list;
  image->parent = parent;
  image->description = description;
  image->pitches = pitches;
  image->size = pitches.slice * extent[2];
  if (flags & CL_MEM_USE_HOST_PTR)
    image->hostPointer = parent ? parent->hostPointer : hostBytes(pointer);
  CLAST_REQUIRE(!parent || image->size <= parent->size, CL_INVALID_IMAGE_SIZE);
  // Only a buffer can use SVM or USM in place; an image has a copy, as on a discrete GPU.
  std::shared_ptr<SharedAllocation> shared = context.allocations.find(image->hostPointer);
  CLAST_REQUIRE(!shared || shared->placement != runtime::Placement::Reserved, CL_INVALID_HOST_PTR);
  image->isMirror =
      parent ? parent->isMirror : image->hostPointer && context.sharesHostMemory() && !shared;
  CLAST_TRY(wanted.external ? importMemory(*image, wanted, isLinear) : placeMemory(*image, device));
  if (pointer && !image->isMirror) {
    CLAST_TRY_ASSIGN(const Storage *storage, image->storageOn(device));
    CLAST_TRY(image->initialize(
        device, {runtime::ImageBox{storage->image}, {hostBytes(pointer), pitches}, extent}));
  }
  return image;
}

NewImage createImage(Context &context, cl_mem_flags flags, const cl_image_format *format,
                     const cl_image_desc *given, void *pointer) {
  return createImageWithProperties(context, nullptr, flags, format, given, pointer);
}

/// The functions of OpenCL 1.0 have no descriptor to call invalid.
NewImage createPlainImage(Context &context, cl_mem_flags flags, const cl_image_format *format,
                          const cl_image_desc &given, void *pointer) {
  NewImage image = createImage(context, flags, format, &given, pointer);
  CLAST_REQUIRE(image || image.error().code != CL_INVALID_IMAGE_DESCRIPTOR, CL_INVALID_IMAGE_SIZE);
  return image;
}

NewImage createImage2D(Context &context, cl_mem_flags flags, const cl_image_format *format,
                       size_t width, size_t height, size_t rowPitch, void *pointer) {
  return createPlainImage(context, flags, format,
                          {CL_MEM_OBJECT_IMAGE2D, width, height, 1, 1, rowPitch}, pointer);
}

NewImage createImage3D(Context &context, cl_mem_flags flags, const cl_image_format *format,
                       size_t width, size_t height, size_t depth, size_t rowPitch,
                       size_t slicePitch, void *pointer) {
  CLAST_REQUIRE(depth > 1, CL_INVALID_IMAGE_SIZE);
  return createPlainImage(context, flags, format,
                          {CL_MEM_OBJECT_IMAGE3D, width, height, depth, 1, rowPitch, slicePitch},
                          pointer);
}

Status getSupportedFormats(Context &context, cl_mem_flags flags, cl_mem_object_type type,
                           cl_uint capacity, cl_image_format *formats, cl_uint *count) {
  CLAST_TRY(checkMemoryFlags(flags));
  CLAST_REQUIRE(imageTypeOf(type) && (capacity != 0 || !formats), CL_INVALID_VALUE);
  cl_uint found = 0;
  for (runtime::ImageFormat format : runtime::knownImageFormats()) {
    if (std::ranges::none_of(context.devices, [&](Device *device) {
          return isSupported(*device, {*imageTypeOf(type), format}, flags, false);
        }))
      continue;
    if (formats && found < capacity)
      formats[found] = {format.order, format.dataType};
    ++found;
  }
  if (count)
    *count = found;
  return {};
}

Checked<Info> getImageInfo(Memory &memory, cl_image_info name) {
  CLAST_REQUIRE(!memory.isBuffer(), CL_INVALID_MEM_OBJECT);
  const ImageDescription &image = memory.description;
  auto sizeIf = [](bool applies, size_t size) { return Info::of<size_t>(applies ? size : 0); };
  switch (name) {
  case CL_IMAGE_FORMAT:
    return Info::of<cl_image_format>({image.format.order, image.format.dataType});
  case CL_IMAGE_ELEMENT_SIZE: return Info::of<size_t>(runtime::texelSize(image.format));
  case CL_IMAGE_ROW_PITCH: return Info::of<size_t>(memory.pitches.row);
  case CL_IMAGE_SLICE_PITCH: return sizeIf(hasSlices(image.type), memory.pitches.slice);
  case CL_IMAGE_WIDTH: return Info::of<size_t>(image.width);
  case CL_IMAGE_HEIGHT: return sizeIf(hasHeight(image.type), image.height);
  case CL_IMAGE_DEPTH: return sizeIf(image.type == ImageType::Image3D, image.depth);
  case CL_IMAGE_ARRAY_SIZE: return sizeIf(isArray(image.type), image.layers);
  case CL_IMAGE_BUFFER: return Info::of<cl_mem>(memory.parent.get());
  case CL_IMAGE_NUM_MIP_LEVELS: return Info::of<cl_uint>(image.mipLevels > 1 ? image.mipLevels : 0);
  case CL_IMAGE_NUM_SAMPLES: return Info::of<cl_uint>(0);
  default: return ApiError{CL_INVALID_VALUE};
  }
}

} // namespace

Checked<std::shared_ptr<runtime::Image>> allocateTexels(Memory &memory, Device &device) {
  const ImageDescription &description = memory.description;
  CLAST_REQUIRE(fits(device, description), CL_INVALID_IMAGE_SIZE);
  CLAST_REQUIRE(isSupported(device, description, memory.flags, memory.root().isBuffer()),
                CL_IMAGE_FORMAT_NOT_SUPPORTED);
  const Storage *shared = nullptr;
  if (memory.parent) {
    CLAST_TRY_ASSIGN(shared, memory.parent->storageOn(device));
  }
  auto image = allocateOrWait(*memory.context, [&] {
    if (!shared)
      return runtime::Image::create(device.runtime(), description);
    return shared->image ? runtime::Image::createAlias(shared->image, description.format)
                         : runtime::Image::createInBuffer(device.runtime(), description,
                                                          shared->range, memory.pitches.row);
  });
  if (!image)
    return image.error().fault == runtime::Fault::Unsupported
               ? ApiError{CL_INVALID_IMAGE_SIZE, image.error().message}
               : toApiError(image.error());
  return *image;
}

void addImageEntries(cl_icd_dispatch &table) {
  CLAST_ENTRY(clCreateImage, createImage);
  CLAST_ENTRY(clCreateImageWithProperties, createImageWithProperties);
  CLAST_ENTRY(clCreateImage2D, createImage2D);
  CLAST_ENTRY(clCreateImage3D, createImage3D);
  CLAST_ENTRY(clGetSupportedImageFormats, getSupportedFormats);
  CLAST_ENTRY(clGetImageInfo, getImageInfo);
}

} // namespace clast::opencl
