#include "compiler/lower/vulkan/images/native_access.h"

#include "clast/options.h"
#include "compiler/ir/primitives.h"
#include "model/instructions.h"
#include "options/workarounds.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

using enum ArgumentProperty;

/// The index of the literal mask of image operands, after the image and the coordinates.
constexpr uint32_t operandMaskIsLiteral = 1U << 2;

class SampledRead {
public:
  SampledRead(IRBuilderBase &builder, KernelImages &images, const ImageCall &read)
      : builder(builder), images(images), read(read), shape(*ImageShape::of(*read.image)) {}

  Value *emit() {
    Lanes lanes = splitLanes(builder, read.coordinates(), shape.axes() + shape.arrayed);
    for (unsigned axis = 0; axis < shape.axes(); ++axis)
      lanes[axis] = spatial(lanes[axis], axis);
    if (shape.arrayed)
      lanes.back() = layer(lanes.back());
    Value *coordinates = joinLanes(builder, lanes);
    Value *lod = level();

    Value *image = images.loadImage(builder, read.image, read.texel);
    Value *sampler = images.loadSampler(builder, read);
    auto *type = cast<TargetExtType>(image->getType());
    Type *combinedType = TargetExtType::get(builder.getContext(), "spirv.SampledImage",
                                            type->type_params(), type->int_params());
    Value *combined = emitImageOp(builder, spv::OpSampledImage, combinedType, {image, sampler});
    return emitImageOp(builder, spv::OpImageSampleExplicitLod,
                       colourType(builder.getContext(), read.texel),
                       {combined, coordinates, builder.getInt32(spv::ImageOperandsLodMask), lod},
                       operandMaskIsLiteral);
  }

  /// Taking the number of levels is also what tells the host to bind them all.
  Value *level() {
    if (read.extraCount() == 0)
      return number(0);
    Value *lod = read.extra(0);
    if (read.extraCount() == 2) {
      Value *inX = footprint(read.extra(0));
      Value *inY = footprint(read.extra(1));
      Value *longest = glsl(GLSLstd450NMax, {glsl(GLSLstd450NMax, {inX, inY}), number(1)});
      lod = builder.CreateFMul(glsl(GLSLstd450Log2, {longest}), number(0.5));
    }
    Value *count = toFloat(images.property(builder, read.image, ImageMipLevels));
    return glsl(GLSLstd450NMin, {lod, builder.CreateFSub(count, number(1))});
  }

private:
  Constant *number(double value) { return ConstantFP::get(builder.getFloatTy(), value); }
  Value *toFloat(Value *integer) { return builder.CreateSIToFP(integer, builder.getFloatTy()); }

  Value *sizeAlong(unsigned axis) {
    return toFloat(images.property(builder, read.image, sizeProperties[axis]));
  }

  Value *spatial(Value *coordinate, unsigned axis) {
    bool isWhole = coordinate->getType()->isIntegerTy();
    if (isWhole)
      coordinate = builder.CreateFAdd(toFloat(coordinate), number(0.5));
    else if (target::applies(images.options.workarounds, "snap-negative-coordinates"))
      coordinate = snap(coordinate);
    return images.uses.readsThroughTwin(read) ? normalize(coordinate, axis, isWhole) : coordinate;
  }

  /// The sign bit finds negative denormals too, which a comparison may take for zero.
  Value *snap(Value *coordinate) {
    Value *needed = images.flag(builder, read.sampler, SamplerNeedsSnap);
    Value *isNegative = builder.CreateICmpUGT(
        builder.CreateBitCast(coordinate, builder.getInt32Ty()), builder.getInt32(0x80000000));
    return builder.CreateSelect(builder.CreateAnd(needed, isNegative), number(-1), coordinate);
  }

  /// A nearest read aims at the texel's centre, so that the division's error cannot change it.
  Value *normalize(Value *coordinate, unsigned axis, bool isCentred) {
    Value *isNormalized = images.flag(builder, read.sampler, SamplerNormalizedCoordinates);
    if (isNormalized == builder.getTrue())
      return coordinate;
    Value *aim = coordinate;
    if (!isCentred) {
      Value *isLinear =
          builder.CreateICmpEQ(images.property(builder, read.sampler, SamplerFilterMode),
                               builder.getInt32(FilterLinear));
      Value *centre = builder.CreateFAdd(builder.CreateUnaryIntrinsic(Intrinsic::floor, coordinate),
                                         number(0.5));
      aim = builder.CreateSelect(isLinear, coordinate, centre);
    }
    return builder.CreateSelect(isNormalized, coordinate, builder.CreateFDiv(aim, sizeAlong(axis)));
  }

  /// Vulkan clamps the layer as OpenCL does, but may round halves upwards.
  Value *layer(Value *coordinate) {
    return coordinate->getType()->isIntegerTy()
               ? toFloat(coordinate)
               : builder.CreateUnaryIntrinsic(Intrinsic::roundeven, coordinate);
  }

  Value *glsl(GLSLstd450 instruction, ArrayRef<Value *> operands) {
    return ir::emitGlslOp(builder, instruction, builder.getFloatTy(), operands);
  }

  /// The square of a gradient's length in texels.
  Value *footprint(Value *gradient) {
    Value *sum = number(0);
    for (auto [axis, lane] : enumerate(splitLanes(builder, gradient, shape.axes()))) {
      Value *texels = builder.CreateFMul(lane, sizeAlong(axis));
      sum = builder.CreateFAdd(sum, builder.CreateFMul(texels, texels));
    }
    return sum;
  }

  IRBuilderBase &builder;
  KernelImages &images;
  const ImageCall &read;
  ImageShape shape;
};

} // namespace

Value *wholeCoordinates(IRBuilderBase &builder, const ImageCall &access) {
  ImageShape shape = *ImageShape::of(*access.image);
  return joinLanes(builder,
                   splitLanes(builder, access.coordinates(), shape.axes() + shape.arrayed));
}

Value *emitLevelOfDetail(IRBuilderBase &builder, KernelImages &images, const ImageCall &read) {
  return SampledRead(builder, images, read).level();
}

Value *emitFetchFromLevel(IRBuilderBase &builder, Value *image, Texel texel, Value *coordinates,
                          Value *level) {
  return emitImageOp(builder, spv::OpImageFetch, colourType(builder.getContext(), texel),
                     {image, coordinates, builder.getInt32(spv::ImageOperandsLodMask), level},
                     operandMaskIsLiteral);
}

Value *emitFetch(IRBuilderBase &builder, Value *handle, bool isStorage, Texel texel,
                 Value *coordinates) {
  return emitImageOp(builder, isStorage ? spv::OpImageRead : spv::OpImageFetch,
                     colourType(builder.getContext(), texel), {handle, coordinates});
}

Value *emitNativeRead(IRBuilderBase &builder, KernelImages &images, const ImageCall &read) {
  if (read.sampler)
    return SampledRead(builder, images, read).emit();
  ImageShape shape = *ImageShape::of(*read.image);
  Value *coordinates = wholeCoordinates(builder, read);
  Value *image = images.loadImage(builder, read.image, read.texel);
  if (shape.isStorage() || shape.dimension == spv::DimBuffer) {
    Value *colour = emitFetch(builder, image, shape.isStorage(), read.texel, coordinates);
    if (shape.dimension != spv::DimBuffer ||
        !target::applies(images.options.workarounds, "hack-image1d-buffer-bgra"))
      return colour;

    Value *isBgra = builder.CreateICmpEQ(images.property(builder, read.image, ImageChannelOrder),
                                         builder.getInt32(OrderBGRA));
    return builder.CreateSelect(isBgra, builder.CreateShuffleVector(colour, {2, 1, 0, 3}), colour);
  }
  if (!shape.multisampled)
    return emitFetchFromLevel(builder, image, read.texel, coordinates, builder.getInt32(0));
  return emitImageOp(
      builder, spv::OpImageFetch, colourType(builder.getContext(), read.texel),
      {image, coordinates, builder.getInt32(spv::ImageOperandsSampleMask), read.extra(0)},
      operandMaskIsLiteral);
}

void emitNativeWrite(IRBuilderBase &builder, KernelImages &images, const ImageCall &write,
                     Value *colour) {
  Value *coordinates = wholeCoordinates(builder, write);
  auto writeTo = [&](Value *image) {
    emitImageOp(builder, spv::OpImageWrite, builder.getVoidTy(), {image, coordinates, colour});
  };
  if (write.extraCount() == 0)
    return writeTo(images.loadImage(builder, write.image, write.texel));

  // A storage image has one level, and only a constant index into an array of them works
  // everywhere.
  Value *wanted = write.extra(0);
  Value *exists =
      builder.CreateICmpULT(wanted, images.property(builder, write.image, ImageMipLevels));
  BasicBlock::iterator next =
      SplitBlockAndInsertIfThen(exists, builder.GetInsertPoint(), false)->getIterator();
  for (uint32_t level = 0; level < reflection::storageMipLevels; ++level) {
    builder.SetInsertPoint(next);
    Value *isWanted = builder.CreateICmpEQ(wanted, builder.getInt32(level));
    if (isWanted == builder.getFalse())
      continue;
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(isWanted, next, false));
    writeTo(images.loadLevel(builder, write.image, write.texel, level));
  }
}

} // namespace clast::vulkan
