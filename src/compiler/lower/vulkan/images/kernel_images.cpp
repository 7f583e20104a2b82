#include "compiler/lower/vulkan/images/kernel_images.h"

#include "clast/options.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/variables.h"
#include "compiler/lower/vulkan/work_items.h"
#include "model/instructions.h"

#include <llvm/ADT/SmallVectorExtras.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

using enum ArgumentProperty;

unsigned ordinalOf(const Value *handle) { return cast<llvm::Argument>(handle)->getArgNo(); }

Value *implicit(IRBuilderBase &builder, const Value *handle, ArgumentProperty property) {
  return ir::emitArgumentProperty(builder, property, ordinalOf(handle));
}

/// A depth image is bound as an image of one colour channel. The last parameter, which the writer
/// reads too, tells signed texels from unsigned ones.
Type *imageType(LLVMContext &context, const ImageShape &shape, Texel texel) {
  return TargetExtType::get(context, "spirv.Image", {colourType(context, texel)->getElementType()},
                            {shape.dimension, 0, shape.arrayed, shape.multisampled,
                             shape.isStorage() ? 2U : 1U, spv::ImageFormatUnknown,
                             texel == Texel::Signed});
}

} // namespace

Lanes splitLanes(IRBuilderBase &builder, Value *value, unsigned count) {
  if (!value->getType()->isVectorTy())
    return {value};
  return map_to_vector<4>(seq(count),
                          [&](unsigned lane) { return builder.CreateExtractElement(value, lane); });
}

Value *joinLanes(IRBuilderBase &builder, ArrayRef<Value *> lanes) {
  if (lanes.size() == 1)
    return lanes.front();
  Value *vector = PoisonValue::get(FixedVectorType::get(lanes.front()->getType(), lanes.size()));
  for (auto [index, lane] : enumerate(lanes))
    vector = builder.CreateInsertElement(vector, lane, index);
  return vector;
}

FixedVectorType *colourType(LLVMContext &context, Texel texel) {
  return FixedVectorType::get(
      texel == Texel::Float ? Type::getFloatTy(context) : Type::getInt32Ty(context), 4);
}

Value *emitImageOp(IRBuilderBase &builder, spv::Op opcode, Type *result, ArrayRef<Value *> operands,
                   uint32_t literals) {
  return ir::emitSpirvOp(builder, opcode, result, operands, ir::Effects::WritesHidden, literals);
}

KernelImages::KernelImages(Function &kernel, const ImageUses &uses, Interface &interface,
                           const Options &options)
    : kernel(kernel), uses(uses), options(options), interface(interface),
      description(interface.kernelOf(kernel)) {
  for (llvm::Argument &parameter : kernel.args()) {
    std::optional<ImageShape> shape = ImageShape::of(parameter);
    if (!shape)
      continue;
    if (options.interface.flatImages && shape->canBeFlat())
      addFlatTwin(parameter, *shape);
    if (options.interface.imageQueries == ImageQueries::Implicit &&
        shape->access == spv::AccessQualifierWriteOnly && shape->dimension != spv::DimBuffer)
      orderSpecIds[&parameter] = specIdOf(&parameter, ImageChannelOrder);
  }
}

uint32_t KernelImages::specIdOf(const Value *handle, ArgumentProperty property) {
  for (const ImplicitArgument &known : description.implicitArguments)
    if (known.ordinal == ordinalOf(handle) && known.property == property)
      return known.specId;
  description.implicitArguments.push_back(
      {.ordinal = ordinalOf(handle), .property = property, .specId = interface.newSpecId()});
  return description.implicitArguments.back().specId;
}

void KernelImages::addFlatTwin(const llvm::Argument &image, const ImageShape &shape) {
  flatSpecIds[&image] = specIdOf(&image, ImageIsFlat);
  if (!uses.of(&image).texel)
    return;
  DescriptorBinding binding = flatBindings[&image] = interface.newBinding(description);
  description.implicitArguments.push_back(
      {image.getArgNo(), FlatImageBuffer,
       shape.isStorage() ? ImplicitStorage::StorageBuffer : ImplicitStorage::UniformBuffer,
       binding});
}

const clast::Argument &KernelImages::argumentOf(const Value *handle) const {
  return description.arguments[ordinalOf(handle)];
}

GlobalVariable *KernelImages::variableFor(const Value *handle, DescriptorBinding descriptor,
                                          Type *type, const Twine &name) {
  GlobalVariable *&variable = variables[{descriptor.set, descriptor.binding, type}];
  if (variable)
    return variable;
  ir::VariableInfo info = {spv::StorageClassUniformConstant, descriptor};
  if (std::optional<ImageShape> shape = ImageShape::of(*handle)) {
    info.nonReadable = shape->access == spv::AccessQualifierWriteOnly;
    info.coherent = shape->access == spv::AccessQualifierReadWrite;
    info.aliased = info.coherent || (shape->isStorage() && uses.of(handle).usesLevels);
  }
  return variable = ir::createVariable(*kernel.getParent(), type, info, name);
}

Value *KernelImages::load(IRBuilderBase &builder, const Value *handle, DescriptorBinding descriptor,
                          Type *type, const Twine &name) {
  return builder.CreateLoad(type,
                            ir::emitElement(builder, variableFor(handle, descriptor, type, name)));
}

Value *KernelImages::loadImage(IRBuilderBase &builder, Value *image, Texel texel) {
  const clast::Argument &argument = argumentOf(image);
  return load(builder, image, argument.descriptor,
              imageType(builder.getContext(), *ImageShape::of(*image), texel), argument.name);
}

Value *KernelImages::loadLevel(IRBuilderBase &builder, Value *image, Texel texel, uint32_t level) {
  const clast::Argument &argument = argumentOf(image);
  Type *type = imageType(builder.getContext(), *ImageShape::of(*image), texel);
  GlobalVariable *levels = variableFor(image, argument.descriptor,
                                       ArrayType::get(type, clast::reflection::storageMipLevels),
                                       argument.name + ".levels");
  return builder.CreateLoad(type, ir::emitElement(builder, levels, builder.getInt32(level)));
}

Value *KernelImages::loadFlatTexels(IRBuilderBase &builder, Value *image, Texel texel) {
  ImageShape shape = *ImageShape::of(*image);
  shape.dimension = spv::DimBuffer;
  return load(builder, image, flatBindings.at(image), imageType(builder.getContext(), shape, texel),
              argumentOf(image).name + ".flat");
}

Value *KernelImages::loadSampler(IRBuilderBase &builder, const ImageCall &read) {
  Type *type = read.sampler->getType();
  if (!literalSamplerMask(*read.sampler)) {
    const clast::Argument &argument = argumentOf(read.sampler);
    return load(builder, read.sampler, argument.descriptor, type, argument.name);
  }
  auto literal = std::ranges::find(interface.reflection.literalSamplers, uses.boundMask(read),
                                   &LiteralSampler::mask);
  return load(builder, read.sampler, literal->descriptor, type, "sampler");
}

Value *KernelImages::samplerProperty(IRBuilderBase &builder, Value *sampler,
                                     ArgumentProperty property) {
  std::optional<uint32_t> literal = literalSamplerMask(*sampler);
  // A workaround's value is a specialization constant, which a host that does not care leaves
  // alone.
  if (property == SamplerLinearMask)
    return literal ? builder.getInt32((*literal & FilterLinear) != 0 ? *literal : 0)
                   : emitSpecConstant(builder, specIdOf(sampler, property), 0);
  if (!literal && !uses.of(sampler).needsTwin)
    return property == SamplerNeedsSnap ? emitSpecConstant(builder, specIdOf(sampler, property), 0)
                                        : implicit(builder, sampler, property);
  Value *mask = literal ? builder.getInt32(*literal) : implicit(builder, sampler, SamplerMask);
  return emitSamplerProperty(builder, mask, property);
}

Value *emitSamplerProperty(IRBuilderBase &builder, Value *mask, ArgumentProperty property) {
  switch (property) {
  case SamplerAddressMode: return builder.CreateAnd(mask, AddressModeMask);
  case SamplerNormalizedCoordinates: return builder.CreateAnd(mask, NormalizedCoordinates);
  case SamplerFilterMode: return builder.CreateAnd(mask, FilterNearest | FilterLinear);
  default:
    return builder.CreateZExt(builder.CreateICmpEQ(builder.CreateOr(mask, FilterNearest),
                                                   builder.getInt32(AddressClamp | FilterNearest)),
                              builder.getInt32Ty());
  }
}

Value *KernelImages::loadForQuery(IRBuilderBase &builder, Value *image) {
  return loadImage(builder, image, uses.of(image).texel.value_or(Texel::Float));
}

Value *KernelImages::querySize(IRBuilderBase &builder, Value *image, unsigned component) {
  ImageShape shape = *ImageShape::of(*image);
  unsigned count = shape.axes() + shape.arrayed;
  Type *type = builder.getInt32Ty();
  if (count > 1)
    type = FixedVectorType::get(type, count);
  Value *handle = loadForQuery(builder, image);
  bool hasLevels = !shape.isStorage() && !shape.multisampled && shape.dimension != spv::DimBuffer;
  Value *sizes = hasLevels ? emitImageOp(builder, spv::OpImageQuerySizeLod, type,
                                         {handle, builder.getInt32(0)})
                           : emitImageOp(builder, spv::OpImageQuerySize, type, {handle});
  return count > 1 ? builder.CreateExtractElement(sizes, component) : sizes;
}

Value *KernelImages::size(IRBuilderBase &builder, Value *image, ArgumentProperty property) {
  ImageShape shape = *ImageShape::of(*image);
  unsigned axis = static_cast<unsigned>(property) - static_cast<unsigned>(ImageWidth);
  if (property == ImageArraySize ? !shape.arrayed : axis >= shape.axes())
    return builder.getInt32(0);
  if (options.interface.imageQueries == ImageQueries::Implicit)
    return implicit(builder, image, property);
  Value *queried = querySize(builder, image, std::min(axis, shape.axes()));
  if (!mayBeFlat(image))
    return queried;
  Value *flat = implicit(builder, image, property == ImageWidth ? FlatImageWidth : FlatImageHeight);
  return builder.CreateSelect(flag(builder, image, ImageIsFlat), flat, queried);
}

Value *KernelImages::property(IRBuilderBase &builder, Value *handle, ArgumentProperty property) {
  if (isSampler(*handle))
    return samplerProperty(builder, handle, property);
  switch (property) {
  case ImageWidth:
  case ImageHeight:
  case ImageDepth:
  case ImageArraySize: return size(builder, handle, property);
  case ImageSampleCount:
    if (!ImageShape::of(*handle)->multisampled)
      return builder.getInt32(1);
    if (options.interface.imageQueries == ImageQueries::Implicit)
      return implicit(builder, handle, property);
    return emitImageOp(builder, spv::OpImageQuerySamples, builder.getInt32Ty(),
                       {loadForQuery(builder, handle)});
  case ImageChannelOrder:
    return reordersChannels(handle) ? emitSpecConstant(builder, orderSpecIds.at(handle), 0)
                                    : implicit(builder, handle, property);
  case ImageNeedsFilter:
  case ImageUnusedChannelBits: return emitSpecConstant(builder, specIdOf(handle, property), 0);
  case ImageIsFlat:
    return mayBeFlat(handle) ? emitSpecConstant(builder, flatSpecIds.at(handle), 0)
                             : builder.getInt32(0);
  case FlatImageOffset:
  case FlatImageWidth:
  case FlatImageHeight:
  case FlatImagePitch:
    return mayBeFlat(handle) ? implicit(builder, handle, property) : builder.getInt32(0);
  default: return implicit(builder, handle, property);
  }
}

} // namespace clast::vulkan
