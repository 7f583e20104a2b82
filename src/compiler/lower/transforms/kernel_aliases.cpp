#include "compiler/lower/transforms/kernel_aliases.h"

#include "compiler/ir/conventions.h"
#include "compiler/ir/distinct_pointers.h"
#include "compiler/ir/synchronization.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace clast::transforms {
namespace {

unsigned spaceOf(const Value *pointer) { return pointer->getType()->getPointerAddressSpace(); }

bool isInBuffer(const Value *pointer) {
  return spaceOf(pointer) == ir::Global || spaceOf(pointer) == ir::Constant;
}

bool areInOtherSpaces(const Value *first, const Value *second) {
  return (spaceOf(first) == ir::Local && isInBuffer(second)) ||
         (spaceOf(second) == ir::Local && isInBuffer(first));
}

bool isOwnedBy(const Value *object, const Value *other) {
  const auto *parameter = dyn_cast<Argument>(object);
  if (!parameter)
    return false;
  if (ir::isKernel(*parameter->getParent()) && spaceOf(parameter) == ir::Local)
    return isa<Argument, GlobalVariable>(other);
  return ir::isDistinct(*parameter) && isa<Argument>(other);
}

} // namespace

const Value *onlyObjectOf(const Value *pointer) {
  const Value *object = getUnderlyingObjectAggressive(pointer);
  // An unrolled loop makes longer chains than that follows.
  if (!isa<Argument, GlobalVariable, AllocaInst>(object))
    object = getUnderlyingObjectAggressive(getUnderlyingObject(pointer, 4 * MaxLookupSearchDepth));
  return isa<Argument, GlobalVariable, AllocaInst>(object) ? object : nullptr;
}

KernelAliases::Result KernelAliases::run(Function &function, FunctionAnalysisManager &) {
  return Result(any_of(instructions(function), ir::mayWait));
}

AliasResult KernelAliases::Result::alias(const MemoryLocation &first, const MemoryLocation &second,
                                         AAQueryInfo &, const Instruction *) const {
  if (mayWait)
    return AliasResult::MayAlias;
  if (areInOtherSpaces(first.Ptr, second.Ptr))
    return AliasResult::NoAlias;
  const Value *one = onlyObjectOf(first.Ptr);
  const Value *other = one ? onlyObjectOf(second.Ptr) : nullptr;
  const bool areApart =
      other && one != other &&
      (areInOtherSpaces(one, other) || isOwnedBy(one, other) || isOwnedBy(other, one));
  return areApart ? AliasResult::NoAlias : AliasResult::MayAlias;
}

} // namespace clast::transforms
