#pragma once

#include "compiler/lower/vulkan/images/kernel_images.h"

namespace clast::vulkan {

/// Reads and writes of one kernel's flat images. A texel buffer converts the format; addressing,
/// filtering, channel order and sRGB follow the OpenCL specification's formulas.
class FlatAccess {
public:
  explicit FlatAccess(KernelImages &images) : images(images) {}

  llvm::Value *emitRead(llvm::IRBuilderBase &builder, const ImageCall &read);
  /// Leaves the builder in a block of its own.
  void emitWrite(llvm::IRBuilderBase &builder, const ImageCall &write, llvm::Value *colour);

private:
  llvm::Value *emitSampled(llvm::IRBuilderBase &builder, const ImageCall &read);
  /// The texel at two integer coordinates, or the border colour outside the image.
  llvm::Value *emitTexel(llvm::IRBuilderBase &builder, const ImageCall &read,
                         llvm::Value *position);
  llvm::Function *createTexelFunction(const ImageCall &read);

  KernelImages &images;
  llvm::DenseMap<std::pair<llvm::Value *, unsigned>, llvm::Function *> texelFunctions;
};

} // namespace clast::vulkan
