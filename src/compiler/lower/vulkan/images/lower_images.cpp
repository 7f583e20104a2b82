#include "clast/options.h"
#include "compiler/ir/call_graph.h"
#include "compiler/ir/conventions.h"
#include "compiler/lower/vulkan/images/flat_access.h"
#include "compiler/lower/vulkan/images/images.h"
#include "compiler/lower/vulkan/images/linear_filter.h"
#include "compiler/lower/vulkan/images/native_access.h"
#include "options/workarounds.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

using enum ArgumentProperty;

/// The ends of two new blocks before the builder's place: where the condition holds, and where not.
std::pair<Instruction *, Instruction *> branchOn(IRBuilderBase &builder, Value *condition) {
  std::pair<Instruction *, Instruction *> ends;
  SplitBlockAndInsertIfThenElse(condition, builder.GetInsertPoint(), &ends.first, &ends.second);
  return ends;
}

/// `condition ? special() : usual()`, with only `usual` if the condition is the constant false.
Value *emitEither(IRBuilderBase &builder, Value *condition, function_ref<Value *()> special,
                  function_ref<Value *()> usual) {
  if (condition == builder.getFalse())
    return usual();
  Instruction *next = &*builder.GetInsertPoint();
  auto [specialEnd, usualEnd] = branchOn(builder, condition);
  builder.SetInsertPoint(specialEnd);
  Value *specialValue = special();
  builder.SetInsertPoint(usualEnd);
  Value *usualValue = usual();
  builder.SetInsertPoint(next);
  PHINode *result = builder.CreatePHI(usualValue->getType(), 2);
  result->addIncoming(specialValue, specialEnd->getParent());
  result->addIncoming(usualValue, usualEnd->getParent());
  return result;
}

class KernelLowering {
public:
  explicit KernelLowering(KernelImages &images) : images(images), flat(images), filter(images) {}

  void lower(const ImageCall &found) {
    CallInst &call = *found.call;
    IRBuilder<> builder(&call);
    if (found.kind == ImageCall::Kind::Write)
      write(builder, found);
    else if (!call.use_empty())
      call.replaceAllUsesWith(found.kind == ImageCall::Kind::Read ? read(builder, found)
                              : found.kind == ImageCall::Kind::Property
                                  ? query(builder, found)
                                  : dimensions(builder, found));
    call.eraseFromParent();
  }

private:
  Value *isFlat(IRBuilderBase &builder, const ImageCall &access) {
    return images.flag(builder, access.image, ImageIsFlat);
  }

  Value *readColour(IRBuilderBase &builder, const ImageCall &access) {
    auto fromImage = [&] {
      return emitEither(
          builder, filter.emitIsNeeded(builder, access),
          [&] { return filter.emitRead(builder, access); },
          [&] { return emitNativeRead(builder, images, access); });
    };
    return emitEither(
        builder, isFlat(builder, access), [&] { return flat.emitRead(builder, access); },
        fromImage);
  }

  Value *read(IRBuilderBase &builder, const ImageCall &access) {
    Value *colour = readColour(builder, access);
    Type *type = access.call->getType();
    if (!type->isVectorTy())
      colour = builder.CreateExtractElement(colour, uint64_t{0});
    return access.texel == Texel::Float ? builder.CreateFPCast(colour, type) : colour;
  }

  /// OpenCL saturates an integer that a channel cannot hold. Vulkan leaves that open.
  Value *saturate(IRBuilderBase &builder, const ImageCall &access, Value *colour) {
    if (!target::applies(images.options.workarounds, "saturate-image-writes"))
      return colour;
    bool isSigned = access.texel == Texel::Signed;
    Value *unusedBits = images.property(builder, access.image, ImageUnusedChannelBits);
    Value *highest = builder.CreateVectorSplat(
        4, builder.CreateLShr(builder.getInt32(isSigned ? INT32_MAX : UINT32_MAX), unusedBits));
    if (!isSigned)
      return builder.CreateBinaryIntrinsic(Intrinsic::umin, colour, highest);
    Value *capped = builder.CreateBinaryIntrinsic(Intrinsic::smin, colour, highest);
    return builder.CreateBinaryIntrinsic(Intrinsic::smax, capped, builder.CreateNot(highest));
  }

  /// Vulkan lacks these orders, so the host stores them as R, RG or RGBA.
  Value *reorder(IRBuilderBase &builder, const ImageCall &access, Value *colour) {
    constexpr std::pair<ChannelOrder, std::array<int, 4>> storedLanes[] = {
        {OrderA, {3, 3, 3, 3}},
        {OrderRA, {0, 3, 3, 3}},
        {OrderARGB, {3, 0, 1, 2}},
        {OrderABGR, {3, 2, 1, 0}}};
    Value *order = images.property(builder, access.image, ImageChannelOrder);
    Value *stored = colour;
    for (auto [candidate, lanes] : storedLanes) {
      Value *matches = builder.CreateICmpEQ(order, builder.getInt32(candidate));
      stored = builder.CreateSelect(matches, builder.CreateShuffleVector(colour, lanes), stored);
    }
    return stored;
  }

  void write(IRBuilderBase &builder, const ImageCall &access) {
    Value *colour = access.colour();
    if (!colour->getType()->isVectorTy())
      colour = builder.CreateVectorSplat(4, colour);
    if (access.texel == Texel::Float)
      colour = builder.CreateFPCast(colour, colourType(builder.getContext(), Texel::Float));
    else
      colour = saturate(builder, access, colour);
    if (images.reordersChannels(access.image))
      colour = reorder(builder, access, colour);
    if (images.mayBeFlat(access.image)) {
      auto [flatEnd, nativeEnd] = branchOn(builder, isFlat(builder, access));
      builder.SetInsertPoint(flatEnd);
      flat.emitWrite(builder, access, colour);
      builder.SetInsertPoint(nativeEnd);
    }
    emitNativeWrite(builder, images, access, colour);
  }

  Value *query(IRBuilderBase &builder, const ImageCall &found) {
    Value *handle = found.image ? found.image : found.sampler;
    Value *value = found.property == ImageIsFlat ? isFlat(builder, found)
                                                 : images.property(builder, handle, found.property);
    return builder.CreateZExtOrTrunc(value, found.call->getType());
  }

  Value *dimensions(IRBuilderBase &builder, const ImageCall &found) {
    auto *type = cast<FixedVectorType>(found.call->getType());
    Lanes lanes(type->getNumElements(), builder.getInt32(0));
    for (auto [lane, size] : zip(lanes, sizeProperties))
      lane = images.property(builder, found.image, size);
    return joinLanes(builder, lanes);
  }

  KernelImages &images;
  FlatAccess flat;
  LinearFilter filter;
};

/// Erases the literal samplers and the choices between handles, which only image calls used.
void eraseHandles(Function &function, Diagnostics &diagnostics) {
  SmallVector<Instruction *> handles;
  for (Instruction &instruction : instructions(function)) {
    bool isHandle = isSampler(instruction) || ImageShape::of(instruction);
    if (literalSamplerMask(instruction) || (isHandle && isa<PHINode, SelectInst>(instruction)))
      handles.push_back(&instruction);
    else if (const auto *call = dyn_cast<CallInst>(&instruction);
             call && call->getCalledFunction() && isExtendedQuery(*call->getCalledFunction()))
      diagnostics.error(ir::locationOf(instruction), "a clast_image_* function takes an image");
  }
  for (Instruction *handle : handles) {
    handle->replaceAllUsesWith(PoisonValue::get(handle->getType()));
    handle->eraseFromParent();
  }
}

} // namespace

void lowerImages(Module &module, const ImageUses &uses, Interface &interface,
                 const Options &options, Diagnostics &diagnostics) {
  if (!usesImages(module))
    return;
  for (Function *function : ir::calleesFirst(ir::kernelsOf(module))) {
    std::vector<ImageCall> calls = imageCallsIn(*function);
    if (ir::isKernel(*function)) {
      KernelImages images(*function, uses, interface, options);
      KernelLowering lowering(images);
      // From the end, so that splitting a block moves each instruction once.
      for (const ImageCall &found : reverse(calls))
        lowering.lower(found);
    } else {
      // Without arguments, all that a function can ask about is a literal sampler.
      for (const ImageCall &found : calls) {
        IRBuilder<> builder(found.call);
        Value *mask = builder.getInt32(*literalSamplerMask(*found.sampler));
        found.call->replaceAllUsesWith(builder.CreateZExtOrTrunc(
            emitSamplerProperty(builder, mask, found.property), found.call->getType()));
        found.call->eraseFromParent();
      }
    }
    eraseHandles(*function, diagnostics);
  }
}

} // namespace clast::vulkan
