#pragma once

#include "runtime/buffer.h"
#include "runtime/image_format.h"

#include <memory>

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
};

/// `inBuffer` asks about a flat 2D image.
ImageSupport imageSupport(const Device &device, ImageType type, ImageFormat format,
                          bool inBuffer = false);

/// Texels on a device, undefined at first. Work that uses an image keeps it alive.
class Image {
public:
  static Outcome<std::shared_ptr<Image>> create(Device &device,
                                                const ImageDescription &description);
  /// A 1D buffer image, or a flat 2D image, whose texels are the bytes of `storage`. The offset and
  /// the row pitch are multiples of the texel size, and for 1D the offset is a kernel argument's.
  static Outcome<std::shared_ptr<Image>> createInBuffer(Device &device,
                                                        const ImageDescription &description,
                                                        BufferRange storage, uint64_t rowPitch);
  Image(Device &device, const ImageDescription &description) : device(device), about(description) {}
  Image(const Image &) = delete;
  ~Image();

  const ImageDescription &description() const { return about; }
  uint32_t texelSize() const { return runtime::texelSize(about.format); }
  bool isInBuffer() const { return inBuffer; }
  bool isFlat() const { return inBuffer && about.type == ImageType::Image2D; }

  // For the rest of the runtime. A kernel's 2D argument may have descriptors for both an image and
  // a texel buffer, so every 2D image has both, one of them a stand-in.
  VkImage handle() const { return image; }
  /// Null if kernels cannot access the image in that way.
  VkImageView view(bool storage, bool allLevels) const;
  VkBufferView texelView(bool storage) const;
  const BufferRange &storage() const { return texels; }
  uint64_t rowPitch() const { return pitch; }
  /// The index of the first texel within `texelView`.
  uint32_t firstTexel() const { return viewOffset; }
  /// True the first time only, when the image still needs its layout.
  bool takeFirstUse() { return !std::exchange(used, true); }

private:
  VkFormat imageFormat() const;
  Status createImage(const ImageDescription &shape);
  Outcome<Owned<VkImageView>> createView(uint32_t levels) const;
  Status createTexelView(VkFormat format, uint64_t offset, uint64_t size);

  Device &device;
  ImageDescription about;
  ImageSupport support;
  bool inBuffer = false;
  bool used = false;
  Allocation allocation;
  BufferRange texels;
  uint64_t pitch = 0;
  uint32_t viewOffset = 0;
  Owned<VkImage> image;
  Owned<VkImageView> firstLevelView;
  Owned<VkImageView> allLevelsView;
  Owned<VkBufferView> bufferView;
};

} // namespace clast::runtime
