#include "compiler/lower/vulkan/images/flat_access.h"

#include "compiler/ir/primitives.h"
#include "compiler/lower/vulkan/images/native_access.h"
#include "compiler/lower/vulkan/images/sampling.h"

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

Value *sizeOf(IRBuilderBase &builder, KernelImages &images, Value *image) {
  return joinLanes(builder, {images.property(builder, image, FlatImageWidth),
                             images.property(builder, image, FlatImageHeight)});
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
  SamplerState sampler{images.property(builder, read.sampler, SamplerAddressMode),
                       builder.getFalse(), builder.getFalse()};
  Value *given = joinLanes(builder, splitLanes(builder, read.coordinates(), 2));
  if (given->getType()->isFPOrFPVectorTy()) {
    sampler.isNormalized = images.flag(builder, read.sampler, SamplerNormalizedCoordinates);
    if (read.texel == Texel::Float)
      sampler.isLinear =
          builder.CreateICmpEQ(images.property(builder, read.sampler, SamplerFilterMode),
                               builder.getInt32(FilterLinear));
  }
  return emitSampling(builder, sampler, given, sizeOf(builder, images, read.image),
                      [&](Value *position) { return emitTexel(builder, read, position); });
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
