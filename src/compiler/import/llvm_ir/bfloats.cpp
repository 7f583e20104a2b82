#include "compiler/import/llvm_ir/passes.h"
#include "compiler/import/llvm_ir/retype_bfloats.h"
#include "compiler/ir/calls.h"
#include "options/profile.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace clast::normalize {
namespace {

bool isBFloat(const Value *value) { return value->getType()->getScalarType()->isBFloatTy(); }

/// Calculates in float, which has more than twice the digits, so that rounding twice does no harm.
/// A wider value is first rounded to an odd float, for the same reason.
class Widener {
public:
  Widener(Instruction &instruction, bool hasType)
      : instruction(instruction), builder(&instruction), hasType(hasType) {}

  /// Null if the instruction only moves bits, or if SPIR-V has it.
  Value *run() {
    if (auto *conversion = dyn_cast<CastInst>(&instruction))
      return convert(*conversion);
    if (auto *call = dyn_cast<CallInst>(&instruction))
      return widenCall(*call);
    if (instruction.getOpcode() == Instruction::FNeg) {
      Value *bits = builder.CreateBitCast(instruction.getOperand(0),
                                          like(&instruction, builder.getInt16Ty()));
      return builder.CreateBitCast(builder.CreateXor(bits, 0x8000), instruction.getType());
    }
    if (!isa<BinaryOperator, FCmpInst>(instruction))
      return nullptr;
    const SmallVector<Value *> wide = widenAll(instruction.operands());
    if (auto *comparison = dyn_cast<FCmpInst>(&instruction))
      return builder.CreateFCmp(comparison->getPredicate(), wide[0], wide[1]);
    return narrow(builder.CreateNAryOp(instruction.getOpcode(), wide));
  }

private:
  static Type *like(const Value *shape, Type *scalar) {
    return shape->getType()->getWithNewType(scalar);
  }
  static Value *number(const Value *shape, uint64_t value) {
    return ConstantInt::get(shape->getType(), value);
  }
  Value *bitsOf(Value *wide) {
    return builder.CreateBitCast(wide, like(wide, builder.getInt32Ty()));
  }

  Value *widen(Value *value) {
    if (!isBFloat(value))
      return value;
    Type *wide = like(value, builder.getFloatTy());
    if (hasType)
      return builder.CreateFPExt(value, wide);
    Value *bits = builder.CreateBitCast(value, like(value, builder.getInt16Ty()));
    return builder.CreateBitCast(
        builder.CreateShl(builder.CreateZExt(bits, like(value, builder.getInt32Ty())), 16), wide);
  }

  SmallVector<Value *> widenAll(iterator_range<Use *> operands) {
    SmallVector<Value *> wide;
    for (Value *operand : operands)
      wide.push_back(widen(operand));
    return wide;
  }

  Value *narrow(Value *wide) {
    Type *type = like(wide, builder.getBFloatTy());
    if (hasType)
      return builder.CreateFPTrunc(wide, type);
    Value *bits = bitsOf(wide);
    Value *half =
        builder.CreateAdd(builder.CreateAnd(builder.CreateLShr(bits, 16), 1), number(bits, 0x7fff));
    Value *isNan =
        builder.CreateICmpUGT(builder.CreateAnd(bits, 0x7fffffff), number(bits, 0x7f800000));
    // A NaN that was only moved keeps its bits.
    Value *nan = builder.CreateSelect(builder.CreateIsNull(builder.CreateAnd(bits, 0xffff)), bits,
                                      builder.CreateOr(bits, 0x400000));
    Value *rounded = builder.CreateSelect(isNan, nan, builder.CreateAdd(bits, half));
    return builder.CreateBitCast(
        builder.CreateTrunc(builder.CreateLShr(rounded, 16), like(wide, builder.getInt16Ty())),
        type);
  }

  /// `error` is the exact value less `nearest`; its magnitude does not matter.
  Value *roundToOdd(Value *nearest, Value *error) {
    Value *bits = bitsOf(nearest);
    Value *zero = Constant::getNullValue(error->getType());
    Value *isInexact = builder.CreateFCmpONE(error, zero);
    Value *isBelow = builder.CreateFCmpOLT(error, zero);
    Value *wentOutward =
        builder.CreateAnd(isInexact, builder.CreateXor(isBelow, builder.CreateIsNeg(bits)));
    bits = builder.CreateSub(bits, builder.CreateZExt(wentOutward, bits->getType()));
    return builder.CreateBitCast(
        builder.CreateOr(bits, builder.CreateZExt(isInexact, bits->getType())), nearest->getType());
  }

  /// Keeps 24 digits, of which the last says whether any below them was set.
  Value *toOddFloat(Value *integer, bool isSigned) {
    Type *wide = like(integer, builder.getFloatTy());
    const unsigned width = integer->getType()->getScalarSizeInBits();
    if (width <= 24)
      return builder.CreateCast(isSigned ? Instruction::SIToFP : Instruction::UIToFP, integer,
                                wide);
    Value *size = isSigned
                      ? builder.CreateBinaryIntrinsic(Intrinsic::abs, integer, builder.getFalse())
                      : integer;
    Value *zeros = builder.CreateBinaryIntrinsic(Intrinsic::ctlz, builder.CreateOr(size, 1),
                                                 builder.getFalse());
    Value *lost = builder.CreateLShr(
        ConstantInt::get(size->getType(), APInt::getLowBitsSet(width, width - 24)), zeros);
    Value *carried = builder.CreateAdd(builder.CreateAnd(size, lost), lost);
    Value *kept = builder.CreateOr(size, carried);
    Value *result = builder.CreateUIToFP(builder.CreateAnd(kept, builder.CreateNot(lost)), wide);
    if (!isSigned)
      return result;
    Value *negative = builder.CreateFNeg(result);
    return builder.CreateSelect(builder.CreateIsNeg(integer), negative, result);
  }

  Value *convert(CastInst &conversion) {
    Value *value = conversion.getOperand(0);
    if (isa<BitCastInst>(conversion) || hasType)
      return nullptr;
    if (isBFloat(value))
      return builder.CreateCast(conversion.getOpcode(), widen(value), conversion.getType());
    if (!isa<FPTruncInst>(conversion))
      return narrow(toOddFloat(value, isa<SIToFPInst>(conversion)));
    Value *nearest = builder.CreateFPTrunc(value, like(value, builder.getFloatTy()));
    if (nearest == value)
      return narrow(value);
    return narrow(roundToOdd(
        nearest, builder.CreateFSub(value, builder.CreateFPExt(nearest, value->getType()))));
  }

  /// The product is exact, and Knuth's two-sum gives what the sum loses.
  Value *fusedMultiplyAdd(ArrayRef<Value *> wide) {
    Value *product = builder.CreateFMul(wide[0], wide[1]);
    Value *sum = builder.CreateIntrinsic(Intrinsic::fma, {product->getType()}, wide);
    Value *added = builder.CreateFSub(sum, product);
    Value *ofProduct = builder.CreateFSub(product, builder.CreateFSub(sum, added));
    Value *error = builder.CreateFAdd(ofProduct, builder.CreateFSub(wide[2], added));
    return narrow(roundToOdd(sum, error));
  }

  /// Each step is rounded.
  Value *reduceInOrder(Instruction::BinaryOps opcode, Value *result, Value *vector) {
    const unsigned lanes = cast<FixedVectorType>(vector->getType())->getNumElements();
    for (unsigned lane = 0; lane < lanes; ++lane) {
      Value *sofar = widen(result);
      result = narrow(
          builder.CreateBinOp(opcode, sofar, widen(builder.CreateExtractElement(vector, lane))));
    }
    return result;
  }

  /// The next float lies between two values of bfloat, and the farther of those is the result.
  Value *nextAfter(ArrayRef<Value *> wide) {
    Value *next = bitsOf(ir::emitOverloadedCall(builder, "__spirv_ocl_nextafter",
                                                wide[0]->getType(), {wide[0], wide[1]}));
    Value *wentOutward = builder.CreateICmpEQ(builder.CreateAnd(next, 0xffff), number(next, 1));
    next = builder.CreateSelect(wentOutward, builder.CreateAdd(next, number(next, 0xffff)), next);
    return narrow(builder.CreateBitCast(builder.CreateAnd(next, 0xffff0000), wide[0]->getType()));
  }

  /// Whether the result does not depend on how many digits the type has, but for its rounding.
  static bool canWiden(const Function &intrinsic) {
    const Intrinsic::ID id = intrinsic.getIntrinsicID();
    return isTriviallyVectorizable(id) || id == Intrinsic::arithmetic_fence ||
           intrinsic.getName().starts_with("llvm.vector.reduce.fm");
  }

  Value *widenCall(CallInst &call) {
    const Function *callee = call.getCalledFunction();
    if (!callee || !callee->isDeclaration() || call.getType()->isAggregateType() ||
        any_of(call.args(), [](Value *each) { return each->getType()->isPtrOrPtrVectorTy(); }))
      return nullptr;
    const std::optional<ir::SpirvFunction> spirv = ir::parseSpirvFunction(callee->getName());
    const StringRef name = spirv ? spirv->instruction->name : "";
    if (name == "nan")
      return ConstantFP::getNaN(call.getType());
    if (const Intrinsic::ID id = call.getIntrinsicID();
        (id == Intrinsic::vector_reduce_fadd || id == Intrinsic::vector_reduce_fmul) &&
        isa<FixedVectorType>(call.getArgOperand(1)->getType()))
      return reduceInOrder(id == Intrinsic::vector_reduce_fadd ? Instruction::FAdd
                                                               : Instruction::FMul,
                           call.getArgOperand(0), call.getArgOperand(1));
    if (callee->isIntrinsic() ? !canWiden(*callee)
                              : hasType || !spirv || name.contains("Convert") || name == "Bitcast")
      return nullptr;
    const SmallVector<Value *> wide = widenAll(call.args());
    if (name == "nextafter" && wide.size() == 2)
      return nextAfter(wide);
    if ((name == "fma" && wide.size() == 3) || call.getIntrinsicID() == Intrinsic::fma)
      return fusedMultiplyAdd(wide);
    Type *type = isBFloat(&call) ? like(&call, builder.getFloatTy()) : call.getType();
    Value *result = spirv ? ir::emitOverloadedCall(builder, ir::baseName(callee->getName()), type,
                                                   SmallVector<ir::TypedArgument>(ArrayRef(wide)))
                          : builder.CreateIntrinsic(type, call.getIntrinsicID(), wide);
    return isBFloat(&call) ? narrow(result) : result;
  }

  Instruction &instruction;
  IRBuilder<> builder;
  bool hasType;
};

bool holdsBFloat(const Type *type, SmallPtrSetImpl<const Type *> &seen) {
  return type->isBFloatTy() ||
         (type->getNumContainedTypes() != 0 && seen.insert(type).second &&
          any_of(type->subtypes(), [&](const Type *part) { return holdsBFloat(part, seen); }));
}

bool usesBFloat(const Module &module) {
  SmallPtrSet<const Type *, 32> seen;
  auto holdsOne = [&](const Value *value) {
    const auto *global = dyn_cast<GlobalValue>(value);
    return holdsBFloat(global ? global->getValueType() : value->getType(), seen);
  };
  return any_of(make_pointer_range(module.global_objects()), holdsOne) ||
         any_of(module, [&](const Function &function) {
           return any_of(instructions(function), [&](const Instruction &instruction) {
             return holdsOne(&instruction) || any_of(instruction.operand_values(), holdsOne);
           });
         });
}

/// Whether what `Widener` has left would do something else with integers.
bool needsTheType(const Instruction &instruction) {
  if (const auto *update = dyn_cast<AtomicRMWInst>(&instruction))
    return update->isFloatingPointOperation();
  const auto *call = dyn_cast<CallInst>(&instruction);
  const StringRef name = call ? ir::baseName(call->getCalledOperand()->getName()) : "";
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  const bool isCombiningBuiltin =
      callee && callee->isDeclaration() &&
      (name.starts_with("atomic_fetch_") || name.starts_with("work_group_") ||
       name.starts_with("sub_group_"));
  return name.starts_with("llvm.") || isCombiningBuiltin ||
         (name.starts_with("__spirv_") && !name.starts_with("__spirv_ocl_vloadn") &&
          !is_contained({"__spirv_ocl_vstoren", "__spirv_AtomicLoad", "__spirv_AtomicStore",
                         "__spirv_AtomicExchange"},
                        name));
}

} // namespace

void lowerBFloats(Module &module, const Options &options, Diagnostics &diagnostics) {
  if (!usesBFloat(module))
    return;
  const bool hasType = target::profileOf(options).flavour == target::Flavour::Kernel &&
                       target::allowsExtension(options, "SPV_KHR_bfloat16");
  for (Function &function : module)
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
      if (!isBFloat(&instruction) && none_of(instruction.operand_values(), isBFloat))
        continue;
      if (Value *result = Widener(instruction, hasType).run()) {
        instruction.replaceAllUsesWith(result);
        instruction.eraseFromParent();
      } else if (!hasType && needsTheType(instruction)) {
        diagnostics.error(ir::locationOf(instruction),
                          "this operation on bfloat, in '" + function.getName().str() +
                              "', needs a module for OpenCL and --spirv-ext=+SPV_KHR_bfloat16");
      }
    }
  if (!hasType && !diagnostics.hasErrors())
    retypeBFloats(module);
}

} // namespace clast::normalize
