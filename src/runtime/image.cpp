#include "runtime/image.h"

#include "runtime/box.h"
#include "runtime/device.h"

#include <CL/cl.h>

#include <algorithm>

namespace clast::runtime {
namespace {

VkImageViewType viewTypeOf(ImageType type) {
  switch (type) {
  case ImageType::Image1D: return VK_IMAGE_VIEW_TYPE_1D;
  case ImageType::Image1DArray: return VK_IMAGE_VIEW_TYPE_1D_ARRAY;
  case ImageType::Image2DArray: return VK_IMAGE_VIEW_TYPE_2D_ARRAY;
  case ImageType::Image3D: return VK_IMAGE_VIEW_TYPE_3D;
  default: return VK_IMAGE_VIEW_TYPE_2D;
  }
}

/// A flat image's texel buffer has no sRGB format, so the kernel decodes it.
ImageFormat withoutSrgb(ImageFormat format) {
  if (isSrgb(format))
    format.order = format.order == CL_sBGRA ? CL_BGRA : CL_RGBA;
  return format;
}

Failure unsupportedFormat() {
  return {Fault::Unsupported, "the device has no image of this type and format"};
}

} // namespace

VkImageType vulkanTypeOf(ImageType type) {
  if (type == ImageType::Image1D || type == ImageType::Image1DArray)
    return VK_IMAGE_TYPE_1D;
  return type == ImageType::Image3D ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D;
}

ImageSupport imageSupport(const Device &device, ImageType type, ImageFormat format, bool inBuffer) {
  bool is2D = type == ImageType::Image2D || type == ImageType::Image2DArray;
  bool isFlat = inBuffer && type == ImageType::Image2D;
  std::optional<VulkanFormat> vulkan = vulkanFormat(format);
  if (!vulkan || !device.features().images || (format.order == CL_DEPTH && !is2D))
    return {};
  VkFormatProperties properties;
  device.instance().functions().GetPhysicalDeviceFormatProperties(
      device.adapter().handle, isFlat ? vulkanFormat(withoutSrgb(format))->format : vulkan->format,
      &properties);
  bool writable = !vulkan->swizzle && !isSrgb(format);

  if (isFlat || type == ImageType::Image1DBuffer) {
    VkFlags features = vulkan->swizzle && !isFlat ? 0 : properties.bufferFeatures;
    return {(features & VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT) != 0,
            writable && (features & VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT) != 0};
  }
  VkFlags needed = VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT | VK_FORMAT_FEATURE_TRANSFER_SRC_BIT |
                   VK_FORMAT_FEATURE_TRANSFER_DST_BIT;
  bool read = (properties.optimalTilingFeatures & needed) == needed;
  return {read, read && writable &&
                    (properties.optimalTilingFeatures & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT) != 0};
}

Extent extentOf(const ImageDescription &image, uint32_t mipLevel) {
  auto shrunk = [&](uint32_t size) { return std::max<uint64_t>(size >> mipLevel, 1); };
  return {shrunk(image.width) * texelSize(image.format), shrunk(image.height),
          shrunk(image.depth) * image.layers};
}

Outcome<std::shared_ptr<Image>> Image::create(Device &device, const ImageDescription &description) {
  if (description.type == ImageType::Image1DBuffer) {
    uint64_t size = extentOf(description)[0];
    return createInBuffer(device, description, CLAST_TRY(Buffer::create(device, size)), size);
  }
  auto image = std::make_shared<Image>(device, description);
  image->support = imageSupport(device, description.type, description.format);
  if (!image->support.read)
    return unsupportedFormat();
  CLAST_TRY(image->createImage(description));
  if (description.type == ImageType::Image2D) {
    image->texels = CLAST_TRY(Buffer::create(device, sizeof(uint32_t)));
    CLAST_TRY(image->createTexelView(plainFormatLike(description.format), 0, sizeof(uint32_t)));
  }
  return image;
}

Outcome<std::shared_ptr<Image>> Image::createInBuffer(Device &device,
                                                      const ImageDescription &description,
                                                      BufferRange storage, uint64_t rowPitch) {
  auto image = std::make_shared<Image>(device, description);
  image->support = imageSupport(device, description.type, description.format, true);
  if (!image->support.read)
    return unsupportedFormat();
  image->inBuffer = true;
  image->texels = std::move(storage);
  image->pitch = rowPitch;

  uint64_t lead = image->texels.offset % device.adapter().bufferAlignment;
  uint64_t size = lead + Pitches{rowPitch}.span(extentOf(description));
  if (size / image->texelSize() > device.adapter().limits().maxTexelBufferElements)
    return Failure{Fault::Unsupported,
                   "an image in a buffer has more texels than the device allows"};
  image->viewOffset = lead / image->texelSize();
  ImageFormat format = image->isFlat() ? withoutSrgb(description.format) : description.format;
  CLAST_TRY(
      image->createTexelView(vulkanFormat(format)->format, image->texels.offset - lead, size));
  if (image->isFlat())
    CLAST_TRY(image->createImage({}));
  return image;
}

Image::~Image() {
  firstLevelView = {};
  allLevelsView = {};
  image = {};
  device.allocator().free(allocation);
}

VkFormat Image::imageFormat() const {
  return inBuffer ? plainFormatLike(about.format) : vulkanFormat(about.format)->format;
}

Status Image::createImage(const ImageDescription &shape) {
  const DeviceFunctions &vk = device.vk();
  support.write &= shape.samples == 1;
  VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                         .imageType = vulkanTypeOf(shape.type),
                         .format = imageFormat(),
                         .extent = {shape.width, shape.height, shape.depth},
                         .mipLevels = shape.mipLevels,
                         .arrayLayers = shape.layers,
                         .samples = static_cast<VkSampleCountFlagBits>(shape.samples),
                         .tiling = VK_IMAGE_TILING_OPTIMAL,
                         .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                  VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_SAMPLED_BIT};
  if (support.write)
    info.usage |= VK_IMAGE_USAGE_STORAGE_BIT;

  VkImageFormatProperties limits;
  if (device.instance().functions().GetPhysicalDeviceImageFormatProperties(
          device.adapter().handle, info.format, info.imageType, info.tiling, info.usage, 0,
          &limits) != VK_SUCCESS)
    return unsupportedFormat();
  if (shape.width - 1 >= limits.maxExtent.width || shape.height - 1 >= limits.maxExtent.height ||
      shape.depth - 1 >= limits.maxExtent.depth || shape.layers - 1 >= limits.maxArrayLayers ||
      shape.mipLevels > limits.maxMipLevels || !(limits.sampleCounts & shape.samples))
    return Failure{Fault::Unsupported, "the image's size is zero or past the device's limits"};

  image = CLAST_TRY(device.create(vk.CreateImage, vk.DestroyImage, info, "create an image"));
  VkMemoryRequirements requirements;
  vk.GetImageMemoryRequirements(device.handle(), image, &requirements);
  allocation = CLAST_TRY(device.allocator().allocateImage(requirements));
  CLAST_TRY(
      check(vk.BindImageMemory(device.handle(), image, allocation.block->memory, allocation.offset),
            "allocate an image"));
  firstLevelView = CLAST_TRY(createView(1));
  if (shape.mipLevels > 1)
    allLevelsView = CLAST_TRY(createView(shape.mipLevels));
  return {};
}

Outcome<Owned<VkImageView>> Image::createView(uint32_t levels) const {
  VkImageViewCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
      .image = image,
      .viewType = viewTypeOf(about.type),
      .format = imageFormat(),
      .components = vulkanFormat(about.format)->swizzle.value_or(VkComponentMapping{}),
      .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, levels, 0, about.layers}};
  return device.create(device.vk().CreateImageView, device.vk().DestroyImageView, info,
                       "create an image view");
}

Status Image::createTexelView(VkFormat format, uint64_t offset, uint64_t size) {
  VkBufferViewCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                              .buffer = texels.buffer->handle(),
                              .format = format,
                              .offset = texels.buffer->base() + offset,
                              .range = size};
  bufferView = CLAST_TRY(device.create(device.vk().CreateBufferView, device.vk().DestroyBufferView,
                                       info, "create a texel buffer"));
  return {};
}

VkImageView Image::view(bool storage, bool allLevels) const {
  if (storage && !support.write)
    return VK_NULL_HANDLE;
  return allLevels && !storage && allLevelsView ? allLevelsView : firstLevelView;
}

VkBufferView Image::texelView(bool storage) const {
  return storage && !support.write ? VK_NULL_HANDLE : VkBufferView(bufferView);
}

} // namespace clast::runtime
