#pragma once

#include "compiler/lower/vulkan/images/kernel_images.h"

namespace clast::vulkan {

/// Linear filtering by one kernel itself, for formats that the device filters badly or not at all.
/// The host asks for it with specialization constants, so the driver removes it for other images.
class LinearFilter {
public:
  explicit LinearFilter(KernelImages &images) : images(images) {}

  /// Whether the kernel filters for this read; the constant false if it never does.
  llvm::Value *emitIsNeeded(llvm::IRBuilderBase &builder, const ImageCall &read);
  llvm::Value *emitRead(llvm::IRBuilderBase &builder, const ImageCall &read);

private:
  /// Takes the coordinates, with the layer, and a mip level.
  llvm::Function *createFunction(const ImageCall &read, llvm::Type *coordinates);

  KernelImages &images;
  /// By image and sampler. A literal sampler counts as its mask.
  llvm::DenseMap<std::pair<llvm::Value *, llvm::Value *>, llvm::Function *> functions;
};

} // namespace clast::vulkan
