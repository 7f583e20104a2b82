#include "compiler/lower/vulkan/memory/simple_accesses.h"

#include "compiler/ir/conventions.h"
#include "compiler/ir/variables.h"
#include "compiler/lower/vulkan/memory/hoist_allocas.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/MemoryBuiltins.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

void copyByValueParameters(Function &function) {
  for (llvm::Argument &parameter : function.args()) {
    if (!parameter.hasByValAttr() || parameter.use_empty())
      continue;
    Type *type = parameter.getParamByValType();
    AllocaInst *copy = ir::createAlloca(function, type);
    copy->setAlignment(std::max(copy->getAlign(), parameter.getParamAlign().valueOrOne()));
    IRBuilder<> builder(copy->getNextNode());
    parameter.replaceAllUsesWith(builder.CreateAddrSpaceCast(copy, parameter.getType()));
    builder.CreateMemCpy(copy, copy->getAlign(), &parameter, parameter.getParamAlign(),
                         function.getDataLayout().getTypeAllocSize(type));
  }
}

void removePointerIntrinsic(IntrinsicInst &call) {
  IRBuilder<> builder(&call);
  switch (call.getIntrinsicID()) {
  case Intrinsic::objectsize:
    call.replaceAllUsesWith(lowerObjectSizeCall(&call, call.getDataLayout(), nullptr, true));
    break;
  case Intrinsic::ptrmask: {
    Value *mask = call.getArgOperand(1);
    Value *address = builder.CreatePtrToInt(call.getArgOperand(0), mask->getType());
    Value *change = builder.CreateSub(builder.CreateAnd(address, mask), address);
    call.replaceAllUsesWith(builder.CreatePtrAdd(call.getArgOperand(0), change));
    break;
  }
  case Intrinsic::annotation:
  case Intrinsic::launder_invariant_group:
  case Intrinsic::ptr_annotation:
  case Intrinsic::strip_invariant_group: call.replaceAllUsesWith(call.getArgOperand(0)); break;
  case Intrinsic::invariant_start:
  case Intrinsic::stacksave: call.replaceAllUsesWith(PoisonValue::get(call.getType())); break;
  case Intrinsic::assume:
  case Intrinsic::experimental_noalias_scope_decl:
  case Intrinsic::invariant_end:
  case Intrinsic::lifetime_end:
  case Intrinsic::lifetime_start:
  case Intrinsic::prefetch:
  case Intrinsic::stackrestore:
  case Intrinsic::var_annotation: break;
  default: return;
  }
  call.eraseFromParent();
}

bool isSimple(Type *type) {
  unsigned bits = type->getScalarSizeInBits();
  return bits >= 8 && (type->isVectorTy() ? isPowerOf2_32(bits) && bits <= 64 : bits % 8 == 0);
}

/// Splits one load or store into simple ones.
class AccessSplitter {
public:
  AccessSplitter(Instruction &access, Diagnostics &diagnostics)
      : access(access), builder(&access), layout(access.getDataLayout()), diagnostics(diagnostics) {
  }

  void run() {
    if (auto *store = dyn_cast<StoreInst>(&access))
      transfer(store->getValueOperand()->getType(), 0, store->getValueOperand());
    else
      access.replaceAllUsesWith(transfer(access.getType(), 0, nullptr));
    access.eraseFromParent();
  }

private:
  /// Stores `stored`, or without it loads and returns a value.
  Value *transfer(Type *type, uint64_t offset, Value *stored) {
    if (type->isAggregateType())
      return transferMembers(type, offset, stored);
    if (isSimple(type))
      return transferSimple(type, offset, stored);
    unsigned bits = type->getPrimitiveSizeInBits();
    if (bits == 0) {
      // An event has no state, because asynchronous copies end where they start.
      if (!type->isTargetExtTy() || type->getTargetExtName() != "spirv.Event")
        diagnostics.error(ir::locationOf(access),
                          "a value of type " + ir::toString(*type) + " cannot be kept in memory");
      return PoisonValue::get(type);
    }
    Type *exact = builder.getIntNTy(bits);
    Type *padded = builder.getIntNTy(alignTo(bits, 8));
    if (stored)
      return transferSimple(padded, offset,
                            builder.CreateZExt(builder.CreateBitCast(stored, exact), padded));
    return builder.CreateBitCast(
        builder.CreateTrunc(transferSimple(padded, offset, nullptr), exact), type);
  }

  Value *transferMembers(Type *type, uint64_t offset, Value *stored) {
    auto *structure = dyn_cast<StructType>(type);
    uint64_t count = structure ? structure->getNumElements() : type->getArrayNumElements();
    Value *loaded = PoisonValue::get(type);
    for (unsigned index = 0; index < count; ++index) {
      Type *member = GetElementPtrInst::getTypeAtIndex(type, index);
      uint64_t at = offset + (structure ? layout.getStructLayout(structure)->getElementOffset(index)
                                        : layout.getTypeAllocSize(member) * index);
      if (stored)
        transfer(member, at, builder.CreateExtractValue(stored, index));
      else
        loaded = builder.CreateInsertValue(loaded, transfer(member, at, nullptr), index);
    }
    return loaded;
  }

  Value *transferSimple(Type *type, uint64_t offset, Value *stored) {
    Value *pointer =
        builder.CreatePtrAdd(getLoadStorePointerOperand(&access), builder.getInt32(offset));
    Align alignment = commonAlignment(getLoadStoreAlignment(&access), offset);
    if (stored)
      return builder.CreateAlignedStore(stored, pointer, alignment, access.isVolatile());
    return builder.CreateAlignedLoad(type, pointer, alignment, access.isVolatile());
  }

  Instruction &access;
  IRBuilder<> builder;
  const DataLayout &layout;
  Diagnostics &diagnostics;
};

void findExpressions(Value *value, SetVector<Constant *> &found) {
  if (isa<ConstantAggregate>(value) ||
      (isa<ConstantExpr>(value) && found.insert(cast<Constant>(value))))
    for (Value *operand : cast<Constant>(value)->operand_values())
      findExpressions(operand, found);
}

} // namespace

void simplifyAccesses(Module &module, Diagnostics &diagnostics) {
  SetVector<Constant *> expressions;
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    removeUnreachableBlocks(function);
    copyByValueParameters(function);
    expandCopies(function);
    hoistAllocas(function, diagnostics);
    for (Instruction &instruction : make_early_inc_range(instructions(function)))
      if (auto *call = dyn_cast<IntrinsicInst>(&instruction))
        removePointerIntrinsic(*call);
    restorePointers(function);
    replaceContainedPointers(function);
    for (Instruction &instruction : make_early_inc_range(instructions(function)))
      if (isa<LoadInst, StoreInst>(instruction) && !isSimple(getLoadStoreType(&instruction)))
        AccessSplitter(instruction, diagnostics).run();
    for (Instruction &instruction : instructions(function))
      for (Value *operand : instruction.operand_values())
        findExpressions(operand, expressions);
  }
  convertUsersOfConstantsToInstructions(expressions.getArrayRef(), nullptr,
                                        /*RemoveDeadConstants=*/false, /*IncludeSelf=*/true);
}

} // namespace clast::vulkan
