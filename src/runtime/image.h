#pragma once

#include "runtime/buffer.h"
#include "runtime/image_format.h"

#include <memory>
#include <vector>

namespace clast::runtime {

enum class ImageType { Image1D, Image1DBuffer, Image1DArray, Image2D, Image2DArray, Image3D };

VkImageType vulkanTypeOf(ImageType type);

struct ImageDescription {
  ImageType type = ImageType::Image2D;
  ImageFormat format;
  uint32_t width = 1;
  uint32_t height = 1;
  uint32_t depth = 1;
  uint32_t layers = 1;
  uint32_t mipLevels = 1;
  uint32_t samples = 1;
};

/// What kernels can do with images of some type and format.
struct ImageSupport {
  bool read = false;
  bool write = false;
  /// Through one `read_write` argument.
  bool readWrite = false;
  /// A linear sampler gives undefined values, where OpenCL would define them.
  bool lacksFiltering = false;
  /// The device filters so badly, if at all, that a kernel which can should do it instead.
  bool needsKernelFilter = false;
};

/// `inBuffer` asks about a flat 2D image.
ImageSupport imageSupport(const Device &device, ImageType type, ImageFormat format,
                          bool inBuffer = false);

/// Texels on a device, undefined at first. Work that uses an image keeps it alive.
class Image {
public:
  static constexpr VkImageSubresourceRange everything{
      VK_IMAGE_ASPECT_COLOR_BIT, 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS};

  /// `external` holds the texels of such an image, in the device's own tiling and general layout.
  static Outcome<std::shared_ptr<Image>> create(Device &device, const ImageDescription &description,
                                                const ExternalMemory *external = nullptr);
  /// A 1D buffer image, or a flat 2D image, whose texels are the bytes of `storage`. The offset and
  /// the row pitch are multiples of the texel size, and for 1D the offset is a kernel argument's.
  static Outcome<std::shared_ptr<Image>> createInBuffer(Device &device,
                                                        const ImageDescription &description,
                                                        BufferRange storage, uint64_t rowPitch);
  /// The texels of a 2D image under another channel order: sRGB for linear, the reverse, or depth.
  static Outcome<std::shared_ptr<Image>> createAlias(const std::shared_ptr<Image> &image,
                                                     ImageFormat format);
  Image(Device &device, const ImageDescription &description) : device(device), about(description) {}
  Image(const Image &) = delete;
  ~Image();

  const ImageDescription &description() const { return about; }
  uint32_t texelSize() const { return runtime::texelSize(about.format); }
  bool isInBuffer() const { return inBuffer; }
  bool isFlat() const { return inBuffer && about.type == ImageType::Image2D; }

  // For the rest of the runtime. A kernel's 2D argument may have descriptors for both an image and
  // a texel buffer, so every 2D image has both, one of them a stand-in.
  /// The image that has the texels: this one, unless it is an alias.
  Image &owner() { return original ? *original : *this; }
  /// As `Buffer::memory`.
  const void *memory() const;
  VkImage handle() const { return original ? original->image : image; }
  const ImageSupport &support() const { return abilities; }
  VkImageView sampledView(bool allLevels) const;
  /// Of the last level, for one that the image lacks. The image must be writable.
  VkImageView storageView(uint32_t level) const;
  VkBufferView texelView() const { return bufferView; }
  /// Of the image's views, and of `texelView`.
  VkFormat viewFormat() const;
  VkFormat texelViewFormat() const;
  const BufferRange &storage() const { return texels; }
  uint64_t rowPitch() const { return pitch; }
  /// The index of the first texel within `texelView`.
  uint32_t firstTexel() const { return viewOffset; }
  /// True the first time only, when the image still needs its layout.
  bool takeFirstUse() { return !std::exchange(used, true); }

private:
  Status createImage(const ImageDescription &shape, const ExternalMemory *external = nullptr);
  /// Whether it needs an allocation of its own. Fails if the device cannot have it.
  Outcome<bool> checkSupport(const VkImageCreateInfo &info, const ExternalMemory *external) const;
  Status createViews();
  Outcome<Owned<VkImageView>> createView(VkImageUsageFlags usage, uint32_t firstLevel,
                                         uint32_t levels) const;
  Status createTexelView(uint64_t offset, uint64_t size);

  Device &device;
  ImageDescription about;
  ImageSupport abilities;
  std::shared_ptr<Image> original;
  bool inBuffer = false;
  bool used = false;
  Allocation allocation;
  BufferRange texels;
  uint64_t pitch = 0;
  uint32_t viewOffset = 0;
  Owned<VkImage> image;
  Owned<VkImageView> firstLevelView;
  Owned<VkImageView> allLevelsView;
  std::vector<Owned<VkImageView>> storageViews;
  Owned<VkBuffer> readOnlyBuffer;
  Owned<VkBufferView> bufferView;
};

} // namespace clast::runtime
