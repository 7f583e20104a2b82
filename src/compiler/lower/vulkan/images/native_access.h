#pragma once

#include "compiler/lower/vulkan/images/kernel_images.h"

/// Reads and writes of a Vulkan image. Colours have the type `colourType`.
namespace clast::vulkan {

llvm::Value *emitNativeRead(llvm::IRBuilderBase &builder, KernelImages &images,
                            const ImageCall &read);
/// May leave the builder in another block.
void emitNativeWrite(llvm::IRBuilderBase &builder, KernelImages &images, const ImageCall &write,
                     llvm::Value *colour);

/// Reads a texel of a loaded image or texel buffer, without a sampler.
llvm::Value *emitFetch(llvm::IRBuilderBase &builder, llvm::Value *handle, bool isStorage,
                       Texel texel, llvm::Value *coordinates);

} // namespace clast::vulkan
