#pragma once

#include "compiler/lower/vulkan/images/kernel_images.h"

/// The OpenCL specification's formulas for what a sampler does, for kernels that must do it
/// themselves. Positions and sizes are in texels, with one lane for each axis.
namespace clast::vulkan {

struct SamplerState {
  /// A `CLK_ADDRESS_*` value.
  llvm::Value *addressMode;
  llvm::Value *isNormalized;
  llvm::Value *isLinear;
};

/// `texelAt` is given a position outside the image where the border colour is due.
llvm::Value *emitSampling(llvm::IRBuilderBase &builder, const SamplerState &sampler,
                          llvm::Value *coordinates, llvm::Value *size,
                          llvm::function_ref<llvm::Value *(llvm::Value *position)> texelAt);

/// `weight` is a scalar, and the second colour's.
llvm::Value *blend(llvm::IRBuilderBase &builder, llvm::Value *first, llvm::Value *second,
                   llvm::Value *weight);
llvm::Value *isInside(llvm::IRBuilderBase &builder, llvm::Value *position, llvm::Value *size);
llvm::Value *borderColour(llvm::IRBuilderBase &builder, llvm::Value *order,
                          llvm::FixedVectorType *type);
llvm::Value *isOneOf(llvm::IRBuilderBase &builder, llvm::Value *value,
                     std::initializer_list<uint32_t> choices);

} // namespace clast::vulkan
