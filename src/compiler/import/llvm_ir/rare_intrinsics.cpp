#include "compiler/import/llvm_ir/passes.h"
#include "compiler/import/llvm_ir/rounding.h"
#include "compiler/ir/branches.h"
#include "compiler/ir/calls.h"
#include "compiler/ir/types.h"
#include "compiler/ir/variables.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace clast::normalize {
namespace {

/// Masked loads and stores, gathers and scatters, one lane at a time.
Value *expandMaskedAccess(IRBuilderBase &builder, IntrinsicInst &call) {
  bool loads = !call.getType()->isVoidTy();
  unsigned first = loads ? 0 : 1;
  Value *pointers = call.getArgOperand(first);
  Value *result = call.getArgOperand(loads ? 2 : 0);
  auto *vector = cast<FixedVectorType>(result->getType());
  Type *type = vector->getElementType();
  const DataLayout &layout = call.getDataLayout();
  if (!layout.typeSizeEqualsStoreSize(type))
    return nullptr;
  Align alignment =
      commonAlignment(call.getParamAlign(first).valueOrOne(), layout.getTypeStoreSize(type));
  AllocaInst *slot = ir::createAlloca(*call.getFunction(), type);
  for (unsigned lane = 0; lane < vector->getNumElements(); ++lane) {
    Value *value = builder.CreateExtractElement(result, lane);
    builder.CreateStore(value, slot);
    ir::emitIf(builder, builder.CreateExtractElement(call.getArgOperand(first + 1), lane), [&] {
      Value *pointer = pointers->getType()->isVectorTy()
                           ? builder.CreateExtractElement(pointers, lane)
                           : builder.CreateConstGEP1_32(builder.getInt8Ty(), pointers,
                                                        lane * layout.getTypeStoreSize(type));
      if (loads)
        builder.CreateStore(builder.CreateAlignedLoad(type, pointer, alignment), slot);
      else
        builder.CreateAlignedStore(value, pointer, alignment);
    });
    result = builder.CreateInsertElement(result, builder.CreateLoad(type, slot), lane);
  }
  return result;
}

Value *expandShuffle(IRBuilderBase &builder, IntrinsicInst &call) {
  Value *first = call.getArgOperand(0);
  unsigned lanes = cast<FixedVectorType>(first->getType())->getNumElements();
  auto lastOperand = [&] { return cast<ConstantInt>(*std::prev(call.arg_end()))->getZExtValue(); };
  auto shuffleBoth = [&](ArrayRef<int> mask) {
    return builder.CreateShuffleVector(first, call.getArgOperand(1), mask);
  };
  switch (call.getIntrinsicID()) {
  case Intrinsic::vector_reverse: return builder.CreateVectorReverse(first);
  case Intrinsic::vector_interleave2: return shuffleBoth(createInterleaveMask(lanes, 2));
  case Intrinsic::vector_splice_left:
    return shuffleBoth(createSequentialMask(lastOperand(), lanes, 0));
  case Intrinsic::vector_splice_right:
    return shuffleBoth(createSequentialMask(lanes - lastOperand(), lanes, 0));
  case Intrinsic::vector_extract:
    return builder.CreateShuffleVector(
        first, createSequentialMask(lastOperand(),
                                    cast<FixedVectorType>(call.getType())->getNumElements(), 0));
  case Intrinsic::vector_insert: {
    Value *part = call.getArgOperand(1);
    for (unsigned lane = 0; lane < cast<FixedVectorType>(part->getType())->getNumElements(); ++lane)
      first = builder.CreateInsertElement(first, builder.CreateExtractElement(part, lane),
                                          lastOperand() + lane);
    return first;
  }
  default: {
    Value *halves = PoisonValue::get(call.getType());
    for (unsigned half = 0; half < 2; ++half)
      halves = builder.CreateInsertValue(
          halves, builder.CreateShuffleVector(first, createStrideMask(half, 2, lanes / 2)), half);
    return halves;
  }
  }
}

/// The number of the first lane that is not zero, or else that of the lanes.
Value *findFirstLane(IRBuilderBase &builder, Value *vector, Type *type) {
  unsigned lanes = cast<FixedVectorType>(vector->getType())->getNumElements();
  Value *first = builder.getInt32(lanes);
  for (unsigned lane = lanes; lane-- != 0;)
    first =
        builder.CreateSelect(builder.CreateIsNotNull(builder.CreateExtractElement(vector, lane)),
                             builder.getInt32(lane), first);
  return builder.CreateZExtOrTrunc(first, type);
}

Value *extractLastActive(IRBuilderBase &builder, Value *data, Value *mask, Value *result) {
  for (unsigned lane = 0; lane < cast<FixedVectorType>(data->getType())->getNumElements(); ++lane) {
    Value *isActive = builder.CreateExtractElement(mask, lane);
    result = builder.CreateSelect(isActive, builder.CreateExtractElement(data, lane), result);
  }
  return result;
}

/// Multiplies or divides in twice the width.
Value *expandFixedPoint(IRBuilderBase &builder, IntrinsicInst &call, StringRef name) {
  bool isSigned = name.starts_with("s");
  Type *type = call.getType();
  unsigned bits = type->getScalarSizeInBits();
  Type *wide = type->getWithNewBitWidth(2 * bits);
  Value *left = builder.CreateIntCast(call.getArgOperand(0), wide, isSigned);
  Value *right = builder.CreateIntCast(call.getArgOperand(1), wide, isSigned);
  Value *scale = ConstantInt::get(wide, cast<ConstantInt>(call.getArgOperand(2))->getZExtValue());
  Value *result = name.contains("mul")
                      ? builder.CreateBinOp(isSigned ? Instruction::AShr : Instruction::LShr,
                                            builder.CreateMul(left, right), scale)
                      : builder.CreateBinOp(isSigned ? Instruction::SDiv : Instruction::UDiv,
                                            builder.CreateShl(left, scale), right);
  auto limit = [&](Intrinsic::ID id, const APInt &bound) {
    result = builder.CreateBinaryIntrinsic(
        id, result, builder.CreateIntCast(ConstantInt::get(type, bound), wide, isSigned));
  };
  if (name.ends_with("sat") && isSigned) {
    limit(Intrinsic::smin, APInt::getSignedMaxValue(bits));
    limit(Intrinsic::smax, APInt::getSignedMinValue(bits));
  } else if (name.ends_with("sat")) {
    limit(Intrinsic::umin, APInt::getMaxValue(bits));
  }
  return builder.CreateTrunc(result, type);
}

Value *expandCarrylessProduct(IRBuilderBase &builder, Value *left, Value *right) {
  unsigned bits = left->getType()->getScalarSizeInBits();
  Value *result = Constant::getNullValue(left->getType());
  for (unsigned bit = 0; bit < bits; ++bit) {
    Value *isSet =
        builder.CreateIsNotNull(builder.CreateAnd(right, APInt::getOneBitSet(bits, bit)));
    result = builder.CreateSelect(isSet, builder.CreateXor(result, builder.CreateShl(left, bit)),
                                  result);
  }
  return result;
}

/// Later passes take these two as free to give either zero, like OpenCL C's fmin and fmax.
Value *orderZeros(IRBuilderBase &builder, IntrinsicInst &call) {
  Value *left = call.getArgOperand(0);
  Value *right = call.getArgOperand(1);
  bool isMin = call.getIntrinsicID() == Intrinsic::minimumnum;
  Value *isNegative = builder.createIsFPClass(left, fcNegZero);
  Value *ofEquals = builder.CreateSelect(isNegative, isMin ? left : right, isMin ? right : left);
  Value *extreme = builder.CreateBinaryIntrinsic(call.getIntrinsicID(), left, right);
  return builder.CreateSelect(builder.CreateFCmpOEQ(left, right), ofEquals, extreme);
}

/// Null for `round.tonearestaway`, which SPIR-V lacks.
Value *convertRounding(IRBuilderBase &builder, CallInst &call, Instruction::CastOps opcode) {
  StringRef name =
      cast<MDString>(cast<MetadataAsValue>(call.getArgOperand(1))->getMetadata())->getString();
  auto mode = StringSwitch<std::optional<spv::FPRoundingMode>>(name)
                  .Cases({"round.tonearest", "round.dynamic"}, spv::FPRoundingModeRTE)
                  .Case("round.towardzero", spv::FPRoundingModeRTZ)
                  .Case("round.upward", spv::FPRoundingModeRTP)
                  .Case("round.downward", spv::FPRoundingModeRTN)
                  .Default(std::nullopt);
  return mode
             ? emitConversion(builder, opcode, call.getArgOperand(0), call.getType(), {false, mode})
             : nullptr;
}

Value *roundInDirection(IRBuilderBase &builder, CallInst &call, StringRef name, RoundingMode mode) {
  if (name == "fptrunc" || name.ends_with("itofp"))
    return convertRounding(builder, call,
                           name == "fptrunc"  ? Instruction::FPTrunc
                           : name == "sitofp" ? Instruction::SIToFP
                                              : Instruction::UIToFP);
  // A remainder is exact.
  if (name == "frem")
    return builder.CreateFRem(call.getArgOperand(0), call.getArgOperand(1));
  if (!name.ends_with("rint") && name != "nearbyint")
    return nullptr;
  Value *whole =
      builder.CreateUnaryIntrinsic(mode == RoundingMode::TowardPositive   ? Intrinsic::ceil
                                   : mode == RoundingMode::TowardNegative ? Intrinsic::floor
                                   : mode == RoundingMode::TowardZero     ? Intrinsic::trunc
                                                                          : Intrinsic::round,
                                   call.getArgOperand(0));
  return name.starts_with("l") ? builder.CreateFPToSI(whole, call.getType()) : whole;
}

/// A device has no floating-point exceptions, and its arithmetic only rounds to nearest.
Value *relax(IRBuilderBase &builder, ConstrainedFPIntrinsic &call, StringRef name) {
  if (RoundingMode mode = call.getRoundingMode().value_or(RoundingMode::Dynamic);
      mode != RoundingMode::Dynamic && mode != RoundingMode::NearestTiesToEven)
    return roundInDirection(builder, call, name, mode);
  SmallVector<Value *> operands(call.arg_begin(), call.arg_begin() + call.getNonMetadataArgCount());
  if (auto *comparison = dyn_cast<ConstrainedFPCmpIntrinsic>(&call))
    return builder.CreateFCmp(comparison->getPredicate(), operands[0], operands[1]);
  for (unsigned opcode = Instruction::BinaryOpsBegin; opcode < Instruction::CastOpsEnd; ++opcode)
    if (name == Instruction::getOpcodeName(opcode))
      return Instruction::isCast(opcode)
                 ? builder.CreateCast(static_cast<Instruction::CastOps>(opcode), operands[0],
                                      call.getType())
                 : builder.CreateNAryOp(opcode, operands);
  Intrinsic::ID id = Intrinsic::lookupIntrinsicID("llvm." + name.str());
  return id == Intrinsic::not_intrinsic ? nullptr
                                        : builder.CreateIntrinsic(call.getType(), id, operands);
}

/// The intrinsics of LLVM's own SPIR-V back end, which Clang emits for the spirv triples.
Value *spellAsSpirv(IRBuilderBase &builder, CallInst &call, StringRef name) {
  if (name == "group.memory.barrier.with.group.sync") {
    Value *scope = builder.getInt32(spv::ScopeWorkgroup);
    uint32_t semantics = spv::MemorySemanticsAcquireReleaseMask |
                         spv::MemorySemanticsWorkgroupMemoryMask |
                         spv::MemorySemanticsCrossWorkgroupMemoryMask;
    return ir::emitOverloadedCall(builder, "__spirv_ControlBarrier", call.getType(),
                                  {scope, scope, builder.getInt32(semantics)});
  }
  SmallVector<ir::TypedArgument> arguments(call.args());
  if (name == "wave.ballot")
    arguments.insert(arguments.begin(), builder.getInt32(spv::ScopeSubgroup));
  StringRef counterpart =
      StringSwitch<StringRef>(name)
          .Case("thread.id", "BuiltInGlobalInvocationId")
          .Case("thread.id.in.group", "BuiltInLocalInvocationId")
          .Case("flattened.thread.id.in.group", "BuiltInLocalInvocationIndex")
          .Case("group.id", "BuiltInWorkgroupId")
          .Case("workgroup.size", "BuiltInWorkgroupSize")
          .Case("global.size", "BuiltInGlobalSize")
          .Case("global.offset", "BuiltInGlobalOffset")
          .Case("num.workgroups", "BuiltInNumWorkgroups")
          .Case("subgroup.size", "BuiltInSubgroupSize")
          .Case("subgroup.max.size", "BuiltInSubgroupMaxSize")
          .Case("num.subgroups", "BuiltInNumSubgroups")
          .Case("subgroup.id", "BuiltInSubgroupId")
          .Case("subgroup.local.invocation.id", "BuiltInSubgroupLocalInvocationId")
          .Case("generic.cast.to.ptr.explicit", "GenericCastToPtrExplicit")
          .Case("wave.ballot", "GroupNonUniformBallot")
          .Default("");
  if (counterpart.empty())
    return nullptr;
  return ir::emitOverloadedCall(builder, "__spirv_" + counterpart.str(), call.getType(), arguments);
}

Value *expand(IntrinsicInst &call) {
  IRBuilder<> builder(&call);
  Type *type = call.getType();
  StringRef name = Intrinsic::getBaseName(call.getIntrinsicID()).split('.').second;
  if (name.consume_front("spv."))
    return spellAsSpirv(builder, call, name);
  if (name.consume_front("experimental.constrained."))
    return relax(builder, cast<ConstrainedFPIntrinsic>(call), name);
  switch (call.getIntrinsicID()) {
  case Intrinsic::masked_load:
  case Intrinsic::masked_store:
  case Intrinsic::masked_gather:
  case Intrinsic::masked_scatter: return expandMaskedAccess(builder, call);
  case Intrinsic::vector_reverse:
  case Intrinsic::vector_interleave2:
  case Intrinsic::vector_deinterleave2:
  case Intrinsic::vector_splice_left:
  case Intrinsic::vector_splice_right:
  case Intrinsic::vector_extract:
  case Intrinsic::vector_insert: return expandShuffle(builder, call);
  case Intrinsic::experimental_cttz_elts:
    return findFirstLane(builder, call.getArgOperand(0), type);
  case Intrinsic::experimental_vector_extract_last_active:
    return extractLastActive(builder, call.getArgOperand(0), call.getArgOperand(1),
                             call.getArgOperand(2));
  case Intrinsic::stepvector: return builder.CreateStepVector(type);
  case Intrinsic::get_active_lane_mask: {
    Value *remaining = builder.CreateBinaryIntrinsic(Intrinsic::usub_sat, call.getArgOperand(1),
                                                     call.getArgOperand(0));
    remaining = builder.CreateVectorSplat(cast<VectorType>(type)->getElementCount(), remaining);
    return builder.CreateICmpULT(builder.CreateStepVector(remaining->getType()), remaining);
  }
  case Intrinsic::smul_fix:
  case Intrinsic::umul_fix:
  case Intrinsic::smul_fix_sat:
  case Intrinsic::umul_fix_sat:
  case Intrinsic::sdiv_fix:
  case Intrinsic::udiv_fix:
  case Intrinsic::sdiv_fix_sat:
  case Intrinsic::udiv_fix_sat: return expandFixedPoint(builder, call, name);
  case Intrinsic::clmul:
    return expandCarrylessProduct(builder, call.getArgOperand(0), call.getArgOperand(1));
  case Intrinsic::minimumnum:
  case Intrinsic::maximumnum: return call.hasNoSignedZeros() ? nullptr : orderZeros(builder, call);
  case Intrinsic::fptrunc_round: return convertRounding(builder, call, Instruction::FPTrunc);
  case Intrinsic::convert_to_fp16:
    return builder.CreateBitCast(builder.CreateFPTrunc(call.getArgOperand(0), builder.getHalfTy()),
                                 type);
  case Intrinsic::convert_from_fp16:
    return builder.CreateFPExt(builder.CreateBitCast(call.getArgOperand(0), builder.getHalfTy()),
                               type);
  default: return nullptr;
  }
}

} // namespace

void expandRareIntrinsics(Module &module) {
  for (Function &function : make_early_inc_range(module)) {
    // Or inlining would make constrained intrinsics again.
    function.removeFnAttr(Attribute::StrictFP);
    SmallVector<CallInst *> calls = ir::callsTo(function);
    for (CallInst *call : calls)
      call->removeFnAttr(Attribute::StrictFP);
    if (function.getIntrinsicID() == Intrinsic::not_intrinsic ||
        any_of(function.getFunctionType()->subtypes(),
               [](Type *type) { return type->isScalableTy(); }))
      continue;
    for (CallInst *call : calls)
      if (Value *result = expand(*cast<IntrinsicInst>(call)))
        ir::replaceCall(*call, result);
    if (function.use_empty())
      function.eraseFromParent();
  }
}

} // namespace clast::normalize
