#include "compiler/lower/transforms/regularize/expansions.h"
#include "compiler/lower/transforms/regularize/passes.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace clast::transforms {
namespace {

/// Intrinsics that only speak to an optimizer, a debugger or an operating system.
bool hasNoEffect(Intrinsic::ID id) {
  switch (id) {
  case Intrinsic::assume:
  case Intrinsic::codeview_annotation:
  case Intrinsic::debugtrap:
  case Intrinsic::donothing:
  case Intrinsic::experimental_noalias_scope_decl:
  case Intrinsic::fake_use:
  case Intrinsic::instrprof_increment:
  case Intrinsic::instrprof_increment_step:
  case Intrinsic::instrprof_value_profile:
  case Intrinsic::invariant_end:
  case Intrinsic::invariant_start:
  case Intrinsic::lifetime_end:
  case Intrinsic::lifetime_start:
  case Intrinsic::prefetch:
  case Intrinsic::pseudoprobe:
  case Intrinsic::sideeffect:
  case Intrinsic::stackrestore:
  case Intrinsic::stacksave:
  case Intrinsic::trap:
  case Intrinsic::ubsantrap:
  case Intrinsic::var_annotation: return true;
  default: return false;
  }
}

/// Without the fence, the operations on its two sides must not be allowed to merge.
Value *expandArithmeticFence(IntrinsicInst &fence) {
  SmallVector<Value *> neighbours(fence.users());
  neighbours.push_back(fence.getArgOperand(0));
  for (Value *neighbour : neighbours)
    if (auto *operation = dyn_cast<Instruction>(neighbour);
        operation && isa<FPMathOperator>(operation)) {
      operation->setHasAllowContract(false);
      operation->setHasAllowReassoc(false);
    }
  return fence.getArgOperand(0);
}

Value *expandHint(IntrinsicInst &call) {
  switch (call.getIntrinsicID()) {
  case Intrinsic::arithmetic_fence: return expandArithmeticFence(call);
  case Intrinsic::annotation:
  case Intrinsic::expect:
  case Intrinsic::expect_with_probability:
  case Intrinsic::launder_invariant_group:
  case Intrinsic::ptr_annotation:
  case Intrinsic::strip_invariant_group: return call.getArgOperand(0);
  case Intrinsic::allow_runtime_check:
  case Intrinsic::allow_ubsan_check:
  case Intrinsic::is_constant: return ConstantInt::getFalse(call.getType());
  case Intrinsic::objectsize:
    return cast<ConstantInt>(call.getArgOperand(1))->isOne()
               ? Constant::getNullValue(call.getType())
               : Constant::getAllOnesValue(call.getType());
  default: return nullptr;
  }
}

Value *expandIntrinsic(Expansion expansion, IntrinsicInst &call) {
  if (hasNoEffect(call.getIntrinsicID()))
    return call.getType()->isVoidTy() ? static_cast<Value *>(expansion.builder.getFalse())
                                      : PoisonValue::get(call.getType());
  if (call.arg_empty())
    return nullptr;
  for (auto rule :
       {expandIntegerIntrinsic, expandBitIntrinsic, expandFloatIntrinsic, expandReduction})
    if (Value *result = rule(expansion, call))
      return result;
  return expandHint(call);
}

Value *expandBooleanArithmetic(IRBuilderBase &builder, Instruction &operation) {
  Value *left = operation.getOperand(0);
  Value *right = operation.getOperand(1);
  switch (operation.getOpcode()) {
  case Instruction::Add:
  case Instruction::Sub: return builder.CreateXor(left, right);
  case Instruction::Mul: return builder.CreateAnd(left, right);
  // The only valid shift is by 0.
  default: return left;
  }
}

Value *expandBooleanOrder(IRBuilderBase &builder, ICmpInst &compare) {
  Value *low = compare.getOperand(0);
  Value *high = compare.getOperand(1);
  CmpInst::Predicate predicate = compare.getPredicate();
  // As a signed number, true is -1.
  if ((ICmpInst::isGT(predicate) || ICmpInst::isGE(predicate)) != compare.isSigned())
    std::swap(low, high);
  Value *lowIsFalse = builder.CreateNot(low);
  return compare.isStrictPredicate() ? builder.CreateAnd(lowIsFalse, high)
                                     : builder.CreateOr(lowIsFalse, high);
}

/// Gives a constant's undefined parts a value.
Constant *freezeConstant(Constant *constant) {
  if (isa<UndefValue>(constant))
    return Constant::getNullValue(constant->getType());
  if (!isa<ConstantAggregate>(constant))
    return constant;
  SmallVector<Constant *> members;
  for (Value *member : constant->operand_values())
    members.push_back(freezeConstant(cast<Constant>(member)));
  if (auto *type = dyn_cast<StructType>(constant->getType()))
    return ConstantStruct::get(type, members);
  if (auto *type = dyn_cast<ArrayType>(constant->getType()))
    return ConstantArray::get(type, members);
  return ConstantVector::get(members);
}

/// A selector that no single instruction can hold is replaced by the number of its case.
void legalizeSelector(Expansion expansion, SwitchInst &branch) {
  IRBuilderBase &builder = expansion.builder;
  Value *selector = branch.getCondition();
  if (unsigned bits = expansion.legality.containerFor(widthOf(selector))) {
    branch.setCondition(builder.CreateZExt(selector, builder.getIntNTy(bits)));
    for (auto &label : branch.cases())
      label.setValue(builder.getInt(label.getCaseValue()->getValue().zext(bits)));
    return;
  }
  Value *number = builder.getInt32(branch.getNumCases());
  for (auto &label : branch.cases()) {
    ConstantInt *index = builder.getInt32(label.getCaseIndex());
    number =
        builder.CreateSelect(builder.CreateICmpEQ(selector, label.getCaseValue()), index, number);
    label.setValue(index);
  }
  branch.setCondition(number);
}

void legalizeOperand(Expansion expansion, Use &operand, unsigned bits, bool isSigned) {
  if (!expansion.legality.hasArithmetic(operand->getType()))
    operand = expansion.builder.CreateIntCast(operand, integersLike(operand, bits), isSigned);
}

/// Changes indices, addresses and selectors of missing types in place.
void legalizeOperands(Expansion expansion, Instruction &instruction) {
  const DataLayout &layout = instruction.getDataLayout();
  if (auto *branch = dyn_cast<SwitchInst>(&instruction)) {
    if (!expansion.legality.hasArithmetic(branch->getCondition()->getType()))
      legalizeSelector(expansion, *branch);
  } else if (auto *address = dyn_cast<GetElementPtrInst>(&instruction)) {
    for (Use &index : address->indices())
      legalizeOperand(expansion, index,
                      expansion.legality.profile.hasWideIndices ? layout.getIndexSizeInBits(0) : 32,
                      true);
  } else {
    unsigned bits = isa<IntToPtrInst>(instruction) ? layout.getPointerSizeInBits() : 32;
    if (expansion.legality.hasInteger(bits))
      legalizeOperand(expansion, *std::prev(instruction.op_end()), bits, false);
  }
}

Value *expandPointerToInteger(Expansion expansion, Instruction &cast) {
  unsigned bits = cast.getDataLayout().getPointerSizeInBits();
  if (!expansion.legality.hasInteger(bits) ||
      (isa<PtrToIntInst>(cast) && expansion.legality.hasArithmetic(cast.getType())))
    return nullptr;
  Value *address = expansion.builder.CreatePtrToInt(cast.getOperand(0), integersLike(&cast, bits));
  return expansion.builder.CreateZExtOrTrunc(address, cast.getType());
}

Value *expand(Expansion expansion, Instruction &instruction) {
  auto at = [&]() -> Expansion {
    expansion.builder.SetInsertPoint(&instruction);
    return expansion;
  };
  switch (instruction.getOpcode()) {
  case Instruction::Add:
  case Instruction::Sub:
  case Instruction::Mul:
  case Instruction::Shl:
  case Instruction::LShr:
  case Instruction::AShr:
    return widthOf(&instruction) == 1 ? expandBooleanArithmetic(at().builder, instruction)
                                      : nullptr;
  case Instruction::ICmp: {
    auto &compare = cast<ICmpInst>(instruction);
    return compare.isRelational() && widthOf(compare.getOperand(0)) == 1
               ? expandBooleanOrder(at().builder, compare)
               : nullptr;
  }
  case Instruction::UDiv:
  case Instruction::SDiv:
  case Instruction::URem:
  case Instruction::SRem: return expandDivision(at(), cast<BinaryOperator>(instruction));
  case Instruction::BitCast: return expandBitCast(at(), cast<BitCastInst>(instruction));
  case Instruction::UIToFP:
  case Instruction::SIToFP: return expandIntegerToFloat(at(), cast<CastInst>(instruction));
  case Instruction::FPToUI:
  case Instruction::FPToSI: return expandFloatToInteger(at(), cast<CastInst>(instruction));
  case Instruction::FPExt: return expandFloatExtension(at(), cast<CastInst>(instruction));
  case Instruction::PtrToInt:
  case Instruction::PtrToAddr: return expandPointerToInteger(at(), instruction);
  case Instruction::Freeze: {
    // SPIR-V has no poison: an instruction's result is one value to all its users.
    auto *constant = dyn_cast<Constant>(instruction.getOperand(0));
    return constant ? freezeConstant(constant) : instruction.getOperand(0);
  }
  case Instruction::Call: {
    auto *call = dyn_cast<IntrinsicInst>(&instruction);
    return call ? expandIntrinsic(at(), *call) : nullptr;
  }
  case Instruction::Alloca:
  case Instruction::ExtractElement:
  case Instruction::GetElementPtr:
  case Instruction::InsertElement:
  case Instruction::IntToPtr:
  case Instruction::Switch: legalizeOperands(at(), instruction); return nullptr;
  default: return nullptr;
  }
}

} // namespace

void expandOperations(Module &module, const Legality &legality) {
  SmallVector<Instruction *, 32> pending;
  IRBuilder<ConstantFolder, IRBuilderCallbackInserter> builder(
      module.getContext(), ConstantFolder(),
      IRBuilderCallbackInserter([&](Instruction *inserted) { pending.push_back(inserted); }));
  // Helper functions are appended to the module, so this loop reaches them too.
  for (Function &function : module)
    for (Instruction &original : make_early_inc_range(instructions(function)))
      for (pending.push_back(&original); !pending.empty();) {
        Instruction *instruction = pending.pop_back_val();
        Value *replacement = expand({builder, legality}, *instruction);
        if (!replacement)
          continue;
        // Only unreachable code can define a value as itself.
        if (replacement == instruction)
          replacement = PoisonValue::get(instruction->getType());
        if (!instruction->getType()->isVoidTy())
          instruction->replaceAllUsesWith(replacement);
        instruction->eraseFromParent();
      }
}

} // namespace clast::transforms
