#pragma once

#include "compiler/lower/vulkan/images/kernel_images.h"

/// Reads and writes of a Vulkan image. Colours have the type `colourType`.
namespace clast::vulkan {

llvm::Value *emitNativeRead(llvm::IRBuilderBase &builder, KernelImages &images,
                            const ImageCall &read);
/// May leave the builder in another block.
void emitNativeWrite(llvm::IRBuilderBase &builder, KernelImages &images, const ImageCall &write,
                     llvm::Value *colour);

/// Those along the image's axes and its layer, without the lane that pads three to four.
llvm::Value *wholeCoordinates(llvm::IRBuilderBase &builder, const ImageCall &access);
/// The mip level that a read with a sampler asks for, as a float.
llvm::Value *emitLevelOfDetail(llvm::IRBuilderBase &builder, KernelImages &images,
                               const ImageCall &read);

/// Reads a texel of a loaded `read_only` image, without a sampler.
llvm::Value *emitFetchFromLevel(llvm::IRBuilderBase &builder, llvm::Value *image, Texel texel,
                                llvm::Value *coordinates, llvm::Value *level);
/// Reads a texel of a loaded storage image or texel buffer, without a sampler.
llvm::Value *emitFetch(llvm::IRBuilderBase &builder, llvm::Value *handle, bool isStorage,
                       Texel texel, llvm::Value *coordinates);

} // namespace clast::vulkan
