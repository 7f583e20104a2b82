#include "compiler/lower/vulkan/memory/simple_accesses.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

bool containsPointer(const Type *type) {
  return type->isPointerTy() ||
         (!type->isTargetExtTy() && any_of(type->subtypes(), containsPointer));
}

Type *withIntegers(Type *type, const DataLayout &layout) {
  if (!containsPointer(type))
    return type;
  if (type->isPtrOrPtrVectorTy())
    return layout.getIntPtrType(type);
  if (type->isArrayTy())
    return ArrayType::get(withIntegers(type->getArrayElementType(), layout),
                          type->getArrayNumElements());
  SmallVector<Type *> members;
  for (Type *member : type->subtypes())
    members.push_back(withIntegers(member, layout));
  return StructType::get(type->getContext(), members, cast<StructType>(type)->isPacked());
}

Constant *withIntegers(Constant *constant, const DataLayout &layout) {
  Type *type = withIntegers(constant->getType(), layout);
  if (type == constant->getType())
    return constant;
  if (constant->isNullValue() || isa<UndefValue>(constant))
    return Constant::getNullValue(type);
  if (constant->getType()->isPointerTy())
    return ConstantExpr::getPtrToInt(constant, type);
  SmallVector<Constant *> members;
  while (Constant *member = constant->getAggregateElement(members.size()))
    members.push_back(withIntegers(member, layout));
  if (auto *array = dyn_cast<ArrayType>(type))
    return ConstantArray::get(array, members);
  if (auto *structure = dyn_cast<StructType>(type))
    return ConstantStruct::get(structure, members);
  return members.empty() ? Constant::getNullValue(type) : ConstantVector::get(members);
}

/// Whether the instruction puts the operand into memory or into a larger value.
bool isContained(const Use &operand) {
  const User *user = operand.getUser();
  if (isa<StoreInst>(user))
    return operand.getOperandNo() == 0;
  return isa<InsertValueInst, InsertElementInst, AtomicRMWInst, AtomicCmpXchgInst>(user) &&
         operand.getOperandNo() != 0;
}

void replaceOperands(Instruction &instruction, const DataLayout &layout) {
  for (Use &operand : instruction.operands()) {
    Type *type = operand->getType();
    if (type->isPointerTy()) {
      if (isContained(operand))
        operand = IRBuilder<>(&instruction).CreatePtrToInt(operand, layout.getIntPtrType(type));
    } else if (auto *constant = dyn_cast<Constant>(operand); constant && containsPointer(type)) {
      operand = withIntegers(constant, layout);
    }
  }
}

void replaceResult(Instruction &instruction, const DataLayout &layout) {
  Type *type = instruction.getType();
  if (!type->isPointerTy()) {
    // A vector of addresses is left as it is, to be reported.
    if (!isa<GetElementPtrInst, CallInst>(instruction))
      instruction.mutateType(withIntegers(type, layout));
  } else if (isa<LoadInst, ExtractValueInst, ExtractElementInst, AtomicRMWInst>(instruction)) {
    auto *pointer = new IntToPtrInst(PoisonValue::get(layout.getIntPtrType(type)), type, "",
                                     std::next(instruction.getIterator()));
    pointer->setDebugLoc(instruction.getDebugLoc());
    instruction.replaceAllUsesWith(pointer);
    instruction.mutateType(layout.getIntPtrType(type));
    instruction.dropUnknownNonDebugMetadata();
    pointer->setOperand(0, &instruction);
  }
}

} // namespace

void replaceContainedPointers(Function &function) {
  const DataLayout &layout = function.getDataLayout();
  SmallVector<Instruction *> vectorCasts;
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    replaceOperands(instruction, layout);
    if (isa<PtrToIntInst, IntToPtrInst, AddrSpaceCastInst>(instruction) &&
        instruction.getType()->isVectorTy())
      vectorCasts.push_back(&instruction);
    if (containsPointer(instruction.getType()))
      replaceResult(instruction, layout);
  }
  // An address is the same number in every address space.
  for (Instruction *cast : vectorCasts) {
    if (!cast->getOperand(0)->getType()->isIntOrIntVectorTy())
      continue;
    cast->replaceAllUsesWith(
        IRBuilder<>(cast).CreateZExtOrTrunc(cast->getOperand(0), cast->getType()));
    cast->eraseFromParent();
  }
}

} // namespace clast::vulkan
