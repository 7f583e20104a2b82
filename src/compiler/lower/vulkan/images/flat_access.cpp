#include "compiler/lower/vulkan/images/flat_access.h"

#include "compiler/ir/primitives.h"
#include "compiler/lower/vulkan/images/native_access.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

using enum ArgumentProperty;

/// A flat image's texel buffer has the format R, RG or RGBA, which reads 0 for a missing blue and 1
/// for a missing alpha. The other orders are shuffles of that.
constexpr std::pair<ChannelOrder, std::array<int, 4>> swizzles[] = {
    {OrderA, {2, 2, 2, 0}},         {OrderRA, {0, 2, 2, 1}},   {OrderIntensity, {0, 0, 0, 0}},
    {OrderLuminance, {0, 0, 0, 3}}, {OrderARGB, {1, 2, 3, 0}}, {OrderABGR, {3, 2, 1, 0}},
    {OrderBGRA, {2, 1, 0, 3}},      {OrderSbgra, {2, 1, 0, 3}}};

Value *isOneOf(IRBuilderBase &builder, Value *value, std::initializer_list<uint32_t> choices) {
  Value *found = nullptr;
  for (uint32_t choice : choices) {
    Value *matches = builder.CreateICmpEQ(value, builder.getInt32(choice));
    found = found ? builder.CreateOr(found, matches) : matches;
  }
  return found;
}

Value *sizeOf(IRBuilderBase &builder, KernelImages &images, Value *image) {
  return joinLanes(builder, {images.property(builder, image, FlatImageWidth),
                             images.property(builder, image, FlatImageHeight)});
}

Value *isInside(IRBuilderBase &builder, Value *position, Value *size) {
  return builder.CreateAnd(splitLanes(builder, builder.CreateICmpULT(position, size), 2));
}

Value *indexOf(IRBuilderBase &builder, KernelImages &images, Value *image, Value *position) {
  Lanes at = splitLanes(builder, position, 2);
  Value *row = builder.CreateMul(at[1], images.property(builder, image, FlatImagePitch));
  Value *first = images.property(builder, image, FlatImageOffset);
  return builder.CreateAdd(builder.CreateAdd(first, row), at[0]);
}

Value *decodeSrgb(IRBuilderBase &builder, Value *colour) {
  Type *type = colour->getType();
  auto number = [&](double value) { return ConstantFP::get(type, value); };
  Value *base = builder.CreateFMul(builder.CreateFAdd(colour, number(0.055)), number(1 / 1.055));
  Value *curved = ir::emitGlslOp(builder, GLSLstd450Pow, type, {base, number(2.4)});
  Value *straight = builder.CreateFMul(colour, number(1 / 12.92));
  Value *isDark = builder.CreateFCmpOLE(colour, number(0.04045));
  return builder.CreateShuffleVector(builder.CreateSelect(isDark, straight, curved), colour,
                                     {0, 1, 2, 7});
}

Value *borderColour(IRBuilderBase &builder, Value *order, FixedVectorType *type) {
  Type *lane = type->getElementType();
  Value *one = lane->isFloatTy() ? ConstantFP::get(lane, 1) : builder.getInt32(1);
  Value *alpha =
      builder.CreateSelect(isOneOf(builder, order, {OrderR, OrderRG, OrderLuminance, OrderDepth}),
                           one, Constant::getNullValue(lane));
  return builder.CreateInsertElement(Constant::getNullValue(type), alpha, 3);
}

/// What a sampler does to a pair of coordinates.
class Addressing {
public:
  Addressing(IRBuilderBase &builder, KernelImages &images, const ImageCall &read)
      : builder(builder), images(images), read(read), size(sizeOf(builder, images, read.image)),
        mode(images.property(builder, read.sampler, SamplerAddressMode)) {}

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
    Value *texels = builder.CreateSelect(
        images.flag(builder, read.sampler, SamplerNormalizedCoordinates), scaled, given);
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
    Value *inside = builder.CreateSelect(is(AddressRepeat), repeated, clamped);
    return builder.CreateSelect(is(AddressClamp), position, inside);
  }

private:
  Value *is(SamplerBits wanted) { return builder.CreateICmpEQ(mode, builder.getInt32(wanted)); }

  IRBuilderBase &builder;
  KernelImages &images;
  const ImageCall &read;
  Value *size;
  Value *mode;
};

Value *blend(IRBuilderBase &builder, Value *first, Value *second, Value *weight) {
  Value *weights = builder.CreateVectorSplat(4, weight);
  Value *rest = builder.CreateFSub(ConstantFP::get(weights->getType(), 1), weights);
  Value *part = builder.CreateFMul(first, rest);
  return builder.CreateFAdd(part, builder.CreateFMul(second, weights));
}

} // namespace

Function *FlatAccess::createTexelFunction(const ImageCall &read) {
  LLVMContext &context = images.kernel.getContext();
  FixedVectorType *type = colourType(context, read.texel);
  Type *pair = FixedVectorType::get(Type::getInt32Ty(context), 2);
  Function *function =
      Function::Create(FunctionType::get(type, {pair}, false), GlobalValue::InternalLinkage,
                       "clast_flat_texel", images.kernel.getParent());
  setOwningKernel(*function, images.kernel);
  IRBuilder<> builder(BasicBlock::Create(context, "", function));

  Value *position = function->getArg(0);
  Value *inside = isInside(builder, position, sizeOf(builder, images, read.image));
  Value *index = builder.CreateSelect(inside, indexOf(builder, images, read.image, position),
                                      builder.getInt32(0));
  Value *stored = emitFetch(builder, images.loadFlatTexels(builder, read.image, read.texel),
                            ImageShape::of(*read.image)->isStorage(), read.texel, index);
  Value *order = images.property(builder, read.image, ImageIsFlat);
  auto chooseFor = [&](std::initializer_list<uint32_t> orders, Value *special, Value *general) {
    return builder.CreateSelect(isOneOf(builder, order, orders), special, general);
  };
  Value *colour = stored;
  for (auto [swizzled, lanes] : swizzles)
    colour = chooseFor({swizzled}, builder.CreateShuffleVector(stored, lanes), colour);
  if (read.texel == Texel::Float)
    colour = chooseFor({OrderSrgba, OrderSbgra}, decodeSrgb(builder, colour), colour);
  builder.CreateRet(builder.CreateSelect(inside, colour, borderColour(builder, order, type)));
  return function;
}

Value *FlatAccess::emitTexel(IRBuilderBase &builder, const ImageCall &read, Value *position) {
  Function *&function = texelFunctions[{read.image, static_cast<unsigned>(read.texel)}];
  if (!function)
    function = createTexelFunction(read);
  return builder.CreateCall(function, {position});
}

Value *FlatAccess::emitSampled(IRBuilderBase &builder, const ImageCall &read) {
  Addressing addressing(builder, images, read);
  auto texelAt = [&](Value *position) {
    return emitTexel(builder, read, addressing.wrap(position));
  };
  Value *given = joinLanes(builder, splitLanes(builder, read.coordinates(), 2));
  if (given->getType()->isIntOrIntVectorTy())
    return texelAt(given);

  Value *isLinear = builder.getFalse();
  if (read.texel == Texel::Float)
    isLinear = builder.CreateICmpEQ(images.property(builder, read.sampler, SamplerFilterMode),
                                    builder.getInt32(FilterLinear));
  Value *centre = addressing.unnormalize(given);
  Value *corner = builder.CreateSelect(
      isLinear, builder.CreateFSub(centre, ConstantFP::get(given->getType(), 0.5)), centre);
  Value *whole = builder.CreateUnaryIntrinsic(Intrinsic::floor, corner);
  Value *first = builder.CreateFPToSI(whole, FixedVectorType::get(builder.getInt32Ty(), 2));
  Value *nearest = texelAt(first);
  if (isLinear == builder.getFalse())
    return nearest;

  auto neighbour = [&](uint32_t x, uint32_t y) {
    return texelAt(builder.CreateAdd(
        first, ConstantDataVector::get(builder.getContext(), ArrayRef<uint32_t>({x, y}))));
  };
  Lanes weights = splitLanes(builder, builder.CreateFSub(corner, whole), 2);
  Value *top = blend(builder, nearest, neighbour(1, 0), weights[0]);
  Value *below = neighbour(0, 1);
  Value *bottom = blend(builder, below, neighbour(1, 1), weights[0]);
  return builder.CreateSelect(isLinear, blend(builder, top, bottom, weights[1]), nearest);
}

Value *FlatAccess::emitRead(IRBuilderBase &builder, const ImageCall &read) {
  if (read.sampler)
    return emitSampled(builder, read);
  return emitTexel(builder, read, joinLanes(builder, splitLanes(builder, read.coordinates(), 2)));
}

void FlatAccess::emitWrite(IRBuilderBase &builder, const ImageCall &write, Value *colour) {
  Value *position = joinLanes(builder, splitLanes(builder, write.coordinates(), 2));
  Value *inside = isInside(builder, position, sizeOf(builder, images, write.image));
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(inside, builder.GetInsertPoint(), false));
  Value *index = indexOf(builder, images, write.image, position);
  Value *isBgra = isOneOf(builder, images.property(builder, write.image, ImageIsFlat), {OrderBGRA});
  colour = builder.CreateSelect(isBgra, builder.CreateShuffleVector(colour, {2, 1, 0, 3}), colour);
  emitImageOp(builder, spv::OpImageWrite, builder.getVoidTy(),
              {images.loadFlatTexels(builder, write.image, write.texel), index, colour});
}

} // namespace clast::vulkan
