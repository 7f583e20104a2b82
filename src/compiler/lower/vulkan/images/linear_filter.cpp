#include "compiler/lower/vulkan/images/linear_filter.h"

#include "clast/options.h"
#include "compiler/ir/primitives.h"
#include "compiler/lower/vulkan/images/native_access.h"
#include "compiler/lower/vulkan/images/sampling.h"
#include "options/workarounds.h"

using namespace llvm;

namespace clast::vulkan {
namespace {

using enum ArgumentProperty;

/// The nearest of `count` layers or levels, from a whole number.
Value *clampIndex(IRBuilderBase &builder, Value *whole, Value *count) {
  Type *type = whole->getType();
  Value *last = builder.CreateSIToFP(builder.CreateSub(count, builder.getInt32(1)), type);
  Value *inside =
      ir::emitGlslOp(builder, GLSLstd450NClamp, type, {whole, ConstantFP::get(type, 0), last});
  return builder.CreateFPToSI(inside, builder.getInt32Ty());
}

} // namespace

Value *LinearFilter::emitIsNeeded(IRBuilderBase &builder, const ImageCall &read) {
  if (!read.sampler || read.texel != Texel::Float ||
      !read.coordinates()->getType()->isFPOrFPVectorTy() ||
      !target::applies(images.options.workarounds, "filter-in-kernel"))
    return builder.getFalse();
  Value *isLinear = images.flag(builder, read.sampler, SamplerLinearMask);
  if (isLinear == builder.getFalse())
    return isLinear;
  return builder.CreateAnd(images.flag(builder, read.image, ImageNeedsFilter), isLinear);
}

Function *LinearFilter::createFunction(const ImageCall &read, Type *coordinates) {
  LLVMContext &context = images.kernel.getContext();
  FixedVectorType *type = colourType(context, Texel::Float);
  Function *function =
      Function::Create(FunctionType::get(type, {coordinates, Type::getInt32Ty(context)}, false),
                       GlobalValue::InternalLinkage, "clast_filter", images.kernel.getParent());
  setOwningKernel(*function, images.kernel);
  IRBuilder<> builder(BasicBlock::Create(context, "", function));

  const ImageShape shape = *ImageShape::of(*read.image);
  Lanes given = splitLanes(builder, function->getArg(0), shape.axes() + shape.arrayed);
  Value *level = function->getArg(1);
  Value *layer = nullptr;
  if (shape.arrayed)
    layer = clampIndex(builder,
                       builder.CreateUnaryIntrinsic(Intrinsic::roundeven, given.pop_back_val()),
                       images.property(builder, read.image, ImageArraySize));
  Lanes sizes;
  for (unsigned axis = 0; axis < shape.axes(); ++axis)
    sizes.push_back(builder.CreateBinaryIntrinsic(
        Intrinsic::umax,
        builder.CreateLShr(images.property(builder, read.image, sizeProperties[axis]), level),
        builder.getInt32(1)));
  Value *size = joinLanes(builder, sizes);

  Value *border =
      borderColour(builder, images.property(builder, read.image, ImageNeedsFilter), type);
  auto texelAt = [&](Value *position) {
    Value *inside = isInside(builder, position, size);
    Lanes lanes = splitLanes(
        builder, builder.CreateSelect(inside, position, Constant::getNullValue(size->getType())),
        shape.axes());
    if (layer)
      lanes.push_back(layer);
    Value *stored = emitFetchFromLevel(builder, images.loadImage(builder, read.image, Texel::Float),
                                       Texel::Float, joinLanes(builder, lanes), level);
    return builder.CreateSelect(inside, stored, border);
  };
  Value *mask = images.property(builder, read.sampler, SamplerLinearMask);
  const SamplerState sampler{
      emitSamplerProperty(builder, mask, SamplerAddressMode),
      builder.CreateIsNotNull(emitSamplerProperty(builder, mask, SamplerNormalizedCoordinates)),
      builder.getTrue()};
  builder.CreateRet(emitSampling(builder, sampler, joinLanes(builder, given), size, texelAt));
  return function;
}

Value *LinearFilter::emitRead(IRBuilderBase &builder, const ImageCall &read) {
  Value *coordinates = wholeCoordinates(builder, read);
  const std::optional<uint32_t> literal = literalSamplerMask(*read.sampler);
  Function *&function =
      functions[{read.image, literal ? builder.getInt32(*literal) : read.sampler}];
  if (!function)
    function = createFunction(read, coordinates->getType());
  if (read.extraCount() == 0)
    return builder.CreateCall(function, {coordinates, builder.getInt32(0)});

  auto readLevel = [&](Value *whole) {
    Value *count = images.property(builder, read.image, ImageMipLevels);
    return builder.CreateCall(function, {coordinates, clampIndex(builder, whole, count)});
  };
  Value *lod = emitLevelOfDetail(builder, images, read);
  // Halves go down, as Vulkan prefers.
  Value *nearest = builder.CreateUnaryIntrinsic(
      Intrinsic::ceil, builder.CreateFSub(lod, ConstantFP::get(lod->getType(), 0.5)));
  if (literal)
    return readLevel(nearest);
  Value *blends = builder.CreateIsNotNull(builder.CreateAnd(
      images.property(builder, read.sampler, SamplerLinearMask), LinearMipFilter));
  Value *below = builder.CreateUnaryIntrinsic(Intrinsic::floor, lod);
  Value *first = readLevel(builder.CreateSelect(blends, below, nearest));
  Value *second = readLevel(builder.CreateUnaryIntrinsic(Intrinsic::ceil, lod));
  Value *blended = blend(builder, first, second, builder.CreateFSub(lod, below));
  return builder.CreateSelect(blends, blended, first);
}

} // namespace clast::vulkan
