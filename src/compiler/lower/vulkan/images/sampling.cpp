#include "compiler/lower/vulkan/images/sampling.h"

#include "compiler/ir/primitives.h"

using namespace llvm;

namespace clast::vulkan {
namespace {

unsigned axesOf(const Value *position) {
  const auto *type = dyn_cast<FixedVectorType>(position->getType());
  return type ? type->getNumElements() : 1;
}

class Addressing {
public:
  Addressing(IRBuilderBase &builder, const SamplerState &sampler, Value *size)
      : builder(builder), sampler(sampler), size(size) {}

  /// In texels, and near enough to the image to become integers.
  Value *unnormalize(Value *given) {
    Type *type = given->getType();
    auto number = [&](double value) { return ConstantFP::get(type, value); };
    Value *fraction =
        builder.CreateFSub(given, builder.CreateUnaryIntrinsic(Intrinsic::floor, given));
    Value *half =
        builder.CreateUnaryIntrinsic(Intrinsic::roundeven, builder.CreateFMul(given, number(0.5)));
    Value *mirrored = builder.CreateUnaryIntrinsic(
        Intrinsic::fabs, builder.CreateFSub(given, builder.CreateFAdd(half, half)));
    Value *wrapped = builder.CreateSelect(is(AddressMirroredRepeat), mirrored, given);
    wrapped = builder.CreateSelect(is(AddressRepeat), fraction, wrapped);

    Value *extent = builder.CreateSIToFP(size, type);
    Value *scaled = builder.CreateFMul(wrapped, extent);
    Value *texels = builder.CreateSelect(sampler.isNormalized, scaled, given);
    return ir::emitGlslOp(builder, GLSLstd450NClamp, type,
                          {texels, number(-2), builder.CreateFAdd(extent, number(2))});
  }

  /// Brings a position that is at most one texel outside back in, unless it is to read the border.
  Value *wrap(Value *position) {
    Type *type = position->getType();
    Value *zero = ConstantInt::get(type, 0);
    Value *last = builder.CreateSub(size, ConstantInt::get(type, 1));
    Value *clamped = builder.CreateBinaryIntrinsic(
        Intrinsic::smin, builder.CreateBinaryIntrinsic(Intrinsic::smax, position, zero), last);
    Value *repeated = builder.CreateSelect(builder.CreateICmpEQ(position, clamped), position,
                                           builder.CreateSub(last, clamped));
    // Repeating is defined only for normalized coordinates. For others the device's sampler clamps.
    Value *inside = builder.CreateSelect(builder.CreateAnd(is(AddressRepeat), sampler.isNormalized),
                                         repeated, clamped);
    return builder.CreateSelect(is(AddressClamp), position, inside);
  }

private:
  Value *is(SamplerBits wanted) {
    return builder.CreateICmpEQ(sampler.addressMode, builder.getInt32(wanted));
  }

  IRBuilderBase &builder;
  const SamplerState &sampler;
  Value *size;
};

} // namespace

Value *blend(IRBuilderBase &builder, Value *first, Value *second, Value *weight) {
  Value *weights = builder.CreateVectorSplat(4, weight);
  Value *rest = builder.CreateFSub(ConstantFP::get(weights->getType(), 1), weights);
  Value *part = builder.CreateFMul(first, rest);
  return builder.CreateFAdd(part, builder.CreateFMul(second, weights));
}

Value *isOneOf(IRBuilderBase &builder, Value *value, std::initializer_list<uint32_t> choices) {
  Value *found = nullptr;
  for (uint32_t choice : choices) {
    Value *matches = builder.CreateICmpEQ(value, builder.getInt32(choice));
    found = found ? builder.CreateOr(found, matches) : matches;
  }
  return found;
}

Value *isInside(IRBuilderBase &builder, Value *position, Value *size) {
  return builder.CreateAnd(
      splitLanes(builder, builder.CreateICmpULT(position, size), axesOf(size)));
}

Value *borderColour(IRBuilderBase &builder, Value *order, FixedVectorType *type) {
  Type *lane = type->getElementType();
  Value *one = lane->isFloatTy() ? ConstantFP::get(lane, 1) : builder.getInt32(1);
  Value *alpha =
      builder.CreateSelect(isOneOf(builder, order, {OrderR, OrderRG, OrderLuminance, OrderDepth}),
                           one, Constant::getNullValue(lane));
  return builder.CreateInsertElement(Constant::getNullValue(type), alpha, 3);
}

Value *emitSampling(IRBuilderBase &builder, const SamplerState &sampler, Value *coordinates,
                    Value *size, function_ref<Value *(Value *)> texelAt) {
  Addressing addressing(builder, sampler, size);
  if (coordinates->getType()->isIntOrIntVectorTy())
    return texelAt(addressing.wrap(coordinates));

  Value *centre = addressing.unnormalize(coordinates);
  Value *corner = builder.CreateSelect(
      sampler.isLinear, builder.CreateFSub(centre, ConstantFP::get(centre->getType(), 0.5)),
      centre);
  Value *whole = builder.CreateUnaryIntrinsic(Intrinsic::floor, corner);
  Value *first = builder.CreateFPToSI(whole, size->getType());
  Value *low = addressing.wrap(first);
  Value *nearest = texelAt(low);
  if (sampler.isLinear == builder.getFalse())
    return nearest;

  // Bit n of a texel's index says which of the two neighbours it is along axis n.
  const unsigned axes = axesOf(size);
  Value *high = addressing.wrap(builder.CreateAdd(first, ConstantInt::get(first->getType(), 1)));
  const Lanes neighbours[] = {splitLanes(builder, low, axes), splitLanes(builder, high, axes)};
  SmallVector<Value *, 8> texels{nearest};
  for (unsigned index = 1; index < 1U << axes; ++index) {
    Lanes position;
    for (unsigned axis = 0; axis < axes; ++axis)
      position.push_back(neighbours[index >> axis & 1][axis]);
    texels.push_back(texelAt(joinLanes(builder, position)));
  }
  for (Value *weight : splitLanes(builder, builder.CreateFSub(corner, whole), axes)) {
    for (size_t pair = 0; pair < texels.size() / 2; ++pair)
      texels[pair] = blend(builder, texels[2 * pair], texels[2 * pair + 1], weight);
    texels.resize(texels.size() / 2);
  }
  return builder.CreateSelect(sampler.isLinear, texels.front(), nearest);
}

} // namespace clast::vulkan
