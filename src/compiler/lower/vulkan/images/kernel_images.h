#pragma once

#include "compiler/lower/vulkan/images/image_uses.h"

namespace clast::vulkan {

using Lanes = llvm::SmallVector<llvm::Value *, 4>;

/// By axis.
constexpr ArgumentProperty sizeProperties[] = {
    ArgumentProperty::ImageWidth, ArgumentProperty::ImageHeight, ArgumentProperty::ImageDepth};

/// The first `count` lanes of a vector, or a scalar by itself.
Lanes splitLanes(llvm::IRBuilderBase &builder, llvm::Value *value, unsigned count);
llvm::Value *joinLanes(llvm::IRBuilderBase &builder, llvm::ArrayRef<llvm::Value *> lanes);

/// Four floats or four 32-bit integers.
llvm::FixedVectorType *colourType(llvm::LLVMContext &context, Texel texel);

/// An instruction that takes an image or a sampler. SPIR-V wants those used in the block that makes
/// them, so it claims an effect, which keeps it and the loads before it from being merged or moved.
llvm::Value *emitImageOp(llvm::IRBuilderBase &builder, spv::Op opcode, llvm::Type *result,
                         llvm::ArrayRef<llvm::Value *> operands, uint32_t literals = 0);

/// A sampler's property, from the sum of its `CLK_*` values.
llvm::Value *emitSamplerProperty(llvm::IRBuilderBase &builder, llvm::Value *mask,
                                 ArgumentProperty property);

/// The variables and properties of one kernel's images and samplers.
class KernelImages {
public:
  KernelImages(llvm::Function &kernel, const ImageUses &uses, Interface &interface,
               const Options &options);

  llvm::Value *loadImage(llvm::IRBuilderBase &builder, llvm::Value *image, Texel texel);
  /// One mip level of an image that is written.
  llvm::Value *loadLevel(llvm::IRBuilderBase &builder, llvm::Value *image, Texel texel,
                         uint32_t level);
  /// The texel buffer that a flat image lives in.
  llvm::Value *loadFlatTexels(llvm::IRBuilderBase &builder, llvm::Value *image, Texel texel);
  llvm::Value *loadSampler(llvm::IRBuilderBase &builder, const ImageCall &read);

  bool mayBeFlat(const llvm::Value *image) const { return flatSpecIds.contains(image); }
  /// Whether writes put the channels in the image's order, which is a specialization constant.
  bool reordersChannels(const llvm::Value *image) const { return orderSpecIds.contains(image); }

  /// A property of an image or a sampler as an i32: a constant, the device's answer or an implicit
  /// argument. For a flat image, `ImageIsFlat` is its channel order.
  llvm::Value *property(llvm::IRBuilderBase &builder, llvm::Value *handle,
                        ArgumentProperty property);
  /// Whether a property is not zero.
  llvm::Value *flag(llvm::IRBuilderBase &builder, llvm::Value *handle, ArgumentProperty property) {
    return builder.CreateIsNotNull(this->property(builder, handle, property));
  }

  llvm::Function &kernel;
  const ImageUses &uses;
  const Options &options;

private:
  void addFlatTwin(const llvm::Argument &image, const ImageShape &shape);
  /// The SpecId of a property, which the first call adds to the kernel's implicit arguments.
  uint32_t specIdOf(const llvm::Value *handle, ArgumentProperty property);
  llvm::GlobalVariable *variableFor(const llvm::Value *handle, DescriptorBinding descriptor,
                                    llvm::Type *type, const llvm::Twine &name);
  llvm::Value *load(llvm::IRBuilderBase &builder, const llvm::Value *handle,
                    DescriptorBinding descriptor, llvm::Type *type, const llvm::Twine &name);
  llvm::Value *samplerProperty(llvm::IRBuilderBase &builder, llvm::Value *sampler,
                               ArgumentProperty property);
  llvm::Value *size(llvm::IRBuilderBase &builder, llvm::Value *image, ArgumentProperty property);
  llvm::Value *querySize(llvm::IRBuilderBase &builder, llvm::Value *image, unsigned component);
  llvm::Value *loadForQuery(llvm::IRBuilderBase &builder, llvm::Value *image);
  const clast::Argument &argumentOf(const llvm::Value *handle) const;

  Interface &interface;
  Kernel &description;
  llvm::DenseMap<const llvm::Value *, uint32_t> flatSpecIds;
  llvm::DenseMap<const llvm::Value *, uint32_t> orderSpecIds;
  llvm::DenseMap<const llvm::Value *, DescriptorBinding> flatBindings;
  llvm::DenseMap<std::tuple<uint32_t, uint32_t, llvm::Type *>, llvm::GlobalVariable *> variables;
};

} // namespace clast::vulkan
