#include "runtime/image.h"

#include "clast/device.h"
#include "options/workarounds.h"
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

/// Texels are stored in this format, and a view decodes sRGB.
ImageFormat withoutSrgb(ImageFormat format) {
  if (isSrgb(format))
    format.order = format.order == CL_sBGRA ? CL_BGRA : CL_RGBA;
  return format;
}

/// The kernel itself reorders and decodes the channels of a flat image.
VkFormat flatFormat(ImageFormat format) {
  if (isSrgb(format) || format.order == CL_BGRA)
    format.order = CL_RGBA;
  return vulkanFormat(format)->format;
}

bool hasSrgbTwin(ImageFormat format) {
  format = withoutSrgb(format);
  return format.dataType == CL_UNORM_INT8 && (format.order == CL_RGBA || format.order == CL_BGRA);
}

VkFlags64 featuresOf(const Device &device, VkFormat format, bool asTexelBuffer) {
  VkFormatProperties3 wide{VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3};
  VkFormatProperties2 all{VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_2,
                          device.adapter().hasWideFormatFeatures ? &wide : nullptr};
  device.instance().functions().GetPhysicalDeviceFormatProperties2(device.adapter().handle, format,
                                                                   &all);
  return asTexelBuffer ? all.formatProperties.bufferFeatures | wide.bufferFeatures
                       : all.formatProperties.optimalTilingFeatures | wide.optimalTilingFeatures;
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
  if (!vulkan || (format.order == CL_DEPTH && !is2D))
    return {};
  const VulkanFeatures &has = device.adapter().vulkanFeatures;
  const bool isTexelBuffer = isFlat || type == ImageType::Image1DBuffer;
  const VkFormat stored = isFlat ? flatFormat(format) : vulkan->format;
  const VkFlags64 features = featuresOf(device, stored, isTexelBuffer);

  // The runtime declares a format where the device needs that. One that SPIR-V cannot name, such
  // as BGRA, is not among those that the device-wide features speak for.
  auto allows = [&](VkBool32 onDevice, VkFlags64 withoutFormat) {
    return spirvFormat(stored) ||
           (onDevice && (!device.adapter().hasWideFormatFeatures || features & withoutFormat));
  };
  auto supportIf = [&](bool read, bool write) {
    write &= read && !isSrgb(format) &&
             allows(has.core.shaderStorageImageWriteWithoutFormat,
                    VK_FORMAT_FEATURE_2_STORAGE_WRITE_WITHOUT_FORMAT_BIT);
    return ImageSupport{read, write,
                        write && !vulkan->swizzle &&
                            allows(has.core.shaderStorageImageReadWithoutFormat,
                                   VK_FORMAT_FEATURE_2_STORAGE_READ_WITHOUT_FORMAT_BIT)};
  };

  if (vulkan->swizzle && !isFlat && (isTexelBuffer || !has.portability.imageViewFormatSwizzle))
    return {};
  if (isTexelBuffer)
    return supportIf(features & VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT,
                     features & VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT);
  VkFlags needed = VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT | VK_FORMAT_FEATURE_TRANSFER_SRC_BIT |
                   VK_FORMAT_FEATURE_TRANSFER_DST_BIT;
  ImageSupport support =
      supportIf((features & needed) == needed, features & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT);
  support.lacksFiltering = plainFormatLike(format) == VK_FORMAT_R32_SFLOAT &&
                           !(features & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT);
  const auto &workarounds = device.adapter().workarounds;
  // A CPU's filter is expected to be exact, and these types' coordinates would first be normalized.
  const bool losesBits =
      device.adapter().isCpu() && type != ImageType::Image1D && type != ImageType::Image2D;
  support.needsKernelFilter =
      support.lacksFiltering || losesBits ||
      (format.dataType == CL_SNORM_INT8 && target::applies(workarounds, "filter-signed-bytes")) ||
      (format.dataType == CL_UNORM_INT8 && target::applies(workarounds, "filter-unsigned-bytes"));
  return support;
}

Extent extentOf(const ImageDescription &image, uint32_t mipLevel) {
  auto shrunk = [&](uint32_t size) { return std::max<uint64_t>(size >> mipLevel, 1); };
  return {shrunk(image.width) * texelSize(image.format), shrunk(image.height),
          shrunk(image.depth) * image.layers};
}

Outcome<std::shared_ptr<Image>> Image::create(Device &device, const ImageDescription &description,
                                              const ExternalMemory *external) {
  if (description.type == ImageType::Image1DBuffer) {
    uint64_t size = extentOf(description)[0];
    CLAST_TRY_ASSIGN(auto buffer, Buffer::create(device, size));
    return createInBuffer(device, description, std::move(buffer), size);
  }
  auto image = std::make_shared<Image>(device, description);
  image->abilities = imageSupport(device, description.type, description.format);
  if (!image->abilities.read)
    return unsupportedFormat();
  if (description.samples != 1)
    image->abilities = {.read = true};
  CLAST_TRY(image->createImage(description, external));
  return image;
}

Outcome<std::shared_ptr<Image>> Image::createAlias(const std::shared_ptr<Image> &image,
                                                   ImageFormat format) {
  ImageDescription description = image->about;
  description.format = format;
  if (image->inBuffer)
    return createInBuffer(image->device, description, image->texels, image->pitch);
  auto alias = std::make_shared<Image>(image->device, description);
  alias->abilities = imageSupport(image->device, description.type, format);
  if (!alias->abilities.read)
    return unsupportedFormat();
  alias->original = image->original ? image->original : image;
  CLAST_TRY(alias->createViews());
  return alias;
}

Outcome<std::shared_ptr<Image>> Image::createInBuffer(Device &device,
                                                      const ImageDescription &description,
                                                      BufferRange storage, uint64_t rowPitch) {
  auto image = std::make_shared<Image>(device, description);
  image->abilities = imageSupport(device, description.type, description.format, true);
  if (!image->abilities.read)
    return unsupportedFormat();
  image->inBuffer = true;
  image->texels = std::move(storage);
  image->pitch = rowPitch;

  uint64_t lead = image->texels.offset % device.adapter().bufferAlignment;
  uint64_t size = lead + Pitches{rowPitch}.span(extentOf(description));
  if (size / image->texelSize() > device.adapter().limits().maxTexelBufferElements)
    return Failure{Fault::Unsupported,
                   "an image in a buffer has more texels than the device allows"};
  if (lead % image->texelSize() != 0)
    return Failure{Fault::Unsupported, "an image's buffer does not start at a multiple of a texel"};
  image->viewOffset = lead / image->texelSize();
  CLAST_TRY(image->createTexelView(image->texels.offset - lead, size));
  if (image->isFlat())
    CLAST_TRY(image->createImage({}));
  return image;
}

Image::~Image() {
  firstLevelView = {};
  allLevelsView = {};
  storageViews.clear();
  image = {};
  device.allocator().free(allocation);
}

const void *Image::memory() const {
  const bool isImported = allocation.block && allocation.block->source != 0;
  return isImported ? static_cast<const void *>(&device.allocator()) : this;
}

Outcome<bool> Image::checkSupport(const VkImageCreateInfo &info,
                                  const ExternalMemory *external) const {
  VkPhysicalDeviceImageFormatInfo2 question{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_FORMAT_INFO_2,
                                            nullptr,
                                            info.format,
                                            info.imageType,
                                            info.tiling,
                                            info.usage,
                                            info.flags};
  VkImageFormatProperties2 answer{VK_STRUCTURE_TYPE_IMAGE_FORMAT_PROPERTIES_2};
  const VkPhysicalDeviceExternalImageFormatInfo source{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO, nullptr,
      external ? external->type : VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT};
  VkExternalImageFormatProperties imports{VK_STRUCTURE_TYPE_EXTERNAL_IMAGE_FORMAT_PROPERTIES};
  if (external) {
    question.pNext = &source;
    answer.pNext = &imports;
  }
  const VkFlags &features = imports.externalMemoryProperties.externalMemoryFeatures;
  if (device.instance().functions().GetPhysicalDeviceImageFormatProperties2(
          device.adapter().handle, &question, &answer) != VK_SUCCESS ||
      (external && !(features & VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT)))
    return unsupportedFormat();
  const VkImageFormatProperties &limits = answer.imageFormatProperties;
  const auto &[width, height, depth] = info.extent;
  if (width - 1 >= limits.maxExtent.width || height - 1 >= limits.maxExtent.height ||
      depth - 1 >= limits.maxExtent.depth || info.arrayLayers - 1 >= limits.maxArrayLayers ||
      info.mipLevels > limits.maxMipLevels || !(limits.sampleCounts & info.samples))
    return Failure{Fault::Unsupported, "the image's size is zero or past the device's limits"};
  return (features & VK_EXTERNAL_MEMORY_FEATURE_DEDICATED_ONLY_BIT) != 0;
}

Status Image::createImage(const ImageDescription &shape, const ExternalMemory *external) {
  const DeviceFunctions &vk = device.vk();
  ImageFormat stored = withoutSrgb(about.format);
  VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                         .imageType = vulkanTypeOf(shape.type),
                         .format =
                             inBuffer ? plainFormatLike(stored) : vulkanFormat(stored)->format,
                         .extent = {shape.width, shape.height, shape.depth},
                         .mipLevels = shape.mipLevels,
                         .arrayLayers = shape.layers,
                         .samples = static_cast<VkSampleCountFlagBits>(shape.samples),
                         .tiling = VK_IMAGE_TILING_OPTIMAL,
                         .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                  VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_SAMPLED_BIT};
  if (shape.samples == 1 && imageSupport(device, about.type, stored, inBuffer).write)
    info.usage |= VK_IMAGE_USAGE_STORAGE_BIT;
  if (!inBuffer && hasSrgbTwin(stored))
    info.flags = VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT;

  CLAST_TRY_ASSIGN(bool isDedicated, checkSupport(info, external));
  VkExternalMemoryImageCreateInfo imported{VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO};
  if (external) {
    imported.handleTypes = external->type;
    info.pNext = &imported;
    used = true;
  }
  CLAST_TRY_ASSIGN(image, device.create(vk.CreateImage, vk.DestroyImage, info, "create an image"));
  VkMemoryRequirements requirements;
  vk.GetImageMemoryRequirements(device.handle(), image, &requirements);
  CLAST_TRY_ASSIGN(allocation, external ? device.allocator().importImage(
                                              *external, requirements,
                                              isDedicated ? VkImage(image) : VK_NULL_HANDLE)
                                        : device.allocator().allocateImage(requirements));
  CLAST_TRY(check(vk.BindImageMemory(device.handle(), image, allocation.block->pieces.front(),
                                     allocation.offset),
                  "allocate an image"));
  return createViews();
}

Status Image::createViews() {
  CLAST_TRY_ASSIGN(firstLevelView, createView(VK_IMAGE_USAGE_SAMPLED_BIT, 0, 1));
  if (about.mipLevels > 1) {
    CLAST_TRY_ASSIGN(allLevelsView, createView(VK_IMAGE_USAGE_SAMPLED_BIT, 0, about.mipLevels));
  }
  for (uint32_t level = 0; abilities.write && level < about.mipLevels; ++level) {
    CLAST_TRY_ASSIGN(Owned<VkImageView> view, createView(VK_IMAGE_USAGE_STORAGE_BIT, level, 1));
    storageViews.push_back(std::move(view));
  }
  if (about.type != ImageType::Image2D || inBuffer)
    return {};
  CLAST_TRY_ASSIGN(texels, Buffer::create(device, sizeof(uint32_t)));
  return createTexelView(0, sizeof(uint32_t));
}

Outcome<Owned<VkImageView>> Image::createView(VkImageUsageFlags usage, uint32_t firstLevel,
                                              uint32_t levels) const {
  VulkanFormat format = *vulkanFormat(about.format);
  VkImageViewUsageCreateInfo use{VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO, nullptr, usage};
  VkImageViewCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
      .pNext = &use,
      .image = handle(),
      .viewType = viewTypeOf(about.type),
      .format = viewFormat(),
      .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, firstLevel, levels, 0, about.layers}};
  if (format.swizzle && usage == VK_IMAGE_USAGE_SAMPLED_BIT)
    info.components = *format.swizzle;
  return device.create(device.vk().CreateImageView, device.vk().DestroyImageView, info,
                       "create an image view");
}

Status Image::createTexelView(uint64_t offset, uint64_t size) {
  VkBufferViewCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                              .buffer = texels.buffer->handle(),
                              .format = texelViewFormat(),
                              .offset = texels.buffer->base() + offset,
                              .range = size};
  // A view's format must allow every use of its buffer.
  if (inBuffer && !abilities.write) {
    CLAST_TRY_ASSIGN(readOnlyBuffer,
                     device.allocator().createAlias(texels.buffer->block(),
                                                    VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT));
    info.buffer = readOnlyBuffer;
  }
  CLAST_TRY_ASSIGN(bufferView,
                   device.create(device.vk().CreateBufferView, device.vk().DestroyBufferView, info,
                                 "create a texel buffer"));
  return {};
}

VkFormat Image::viewFormat() const {
  return inBuffer ? plainFormatLike(about.format) : vulkanFormat(about.format)->format;
}

VkFormat Image::texelViewFormat() const {
  return !inBuffer  ? plainFormatLike(about.format)
         : isFlat() ? flatFormat(about.format)
                    : vulkanFormat(about.format)->format;
}

VkImageView Image::sampledView(bool allLevels) const {
  return allLevels && allLevelsView ? allLevelsView : firstLevelView;
}

VkImageView Image::storageView(uint32_t level) const {
  return storageViews[std::min<size_t>(level, storageViews.size() - 1)];
}

} // namespace clast::runtime
