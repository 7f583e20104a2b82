#include "compiler/lower/vulkan/memory/place.h"

#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

AtomicOrdering orderingOf(const Instruction &atomic) {
  if (const auto *exchange = dyn_cast<AtomicCmpXchgInst>(&atomic))
    return exchange->getSuccessOrdering();
  AtomicOrdering ordering = isa<LoadInst>(atomic)    ? cast<LoadInst>(atomic).getOrdering()
                            : isa<StoreInst>(atomic) ? cast<StoreInst>(atomic).getOrdering()
                                                     : cast<AtomicRMWInst>(atomic).getOrdering();
  return ordering == AtomicOrdering::Unordered ? AtomicOrdering::Monotonic : ordering;
}

bool isNativeIntegerAtomic(const Instruction &atomic) {
  const auto *update = dyn_cast<AtomicRMWInst>(&atomic);
  return !update || is_contained({AtomicRMWInst::Xchg, AtomicRMWInst::Add, AtomicRMWInst::Sub,
                                  AtomicRMWInst::And, AtomicRMWInst::Or, AtomicRMWInst::Xor,
                                  AtomicRMWInst::Min, AtomicRMWInst::Max, AtomicRMWInst::UMin,
                                  AtomicRMWInst::UMax},
                                 update->getOperation());
}

/// What an atomic store, exchange or update leaves in memory that held `old`.
Value *emitNewValue(IRBuilderBase &builder, Instruction &atomic, Value *old) {
  if (auto *update = dyn_cast<AtomicRMWInst>(&atomic))
    return buildAtomicRMWValue(update->getOperation(), builder, old, update->getValOperand());
  if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(&atomic))
    return builder.CreateSelect(builder.CreateICmpEQ(old, exchange->getCompareOperand()),
                                exchange->getNewValOperand(), old);
  return cast<StoreInst>(atomic).getValueOperand();
}

/// What the instruction returns if the memory held `old`.
Value *emitResult(IRBuilderBase &builder, Instruction &atomic, Value *old) {
  auto *exchange = dyn_cast<AtomicCmpXchgInst>(&atomic);
  if (!exchange)
    return old;
  Value *result = builder.CreateInsertValue(PoisonValue::get(exchange->getType()), old, 0);
  return builder.CreateInsertValue(result, builder.CreateICmpEQ(old, exchange->getCompareOperand()),
                                   1);
}

Value *emitAtomicLoad(IRBuilderBase &builder, Type *type, Value *pointer, AtomicOrdering ordering,
                      SyncScope::ID scope) {
  LoadInst *load = builder.CreateLoad(type, pointer);
  load->setAtomic(ordering, scope);
  return load;
}

} // namespace

Value *Place::updatePrivate(Instruction &atomic) {
  Value *old = load(accessedType(atomic));
  if (!isa<LoadInst>(atomic))
    store(emitNewValue(builder, atomic, old));
  return emitResult(builder, atomic, old);
}

Value *Place::updateByExchange(Instruction &atomic, Type *element, const Slot &slot) {
  SyncScope::ID scope = *getAtomicSyncScopeID(&atomic);
  Value *first = emitAtomicLoad(builder, element, pointerTo(element, slot.index),
                                AtomicOrdering::Monotonic, scope);
  Instruction *next = &*builder.GetInsertPoint();
  BasicBlock *after = next->getParent();
  BasicBlock *before = after->splitBasicBlockBefore(next);
  BasicBlock *loop = BasicBlock::Create(builder.getContext(), "", after->getParent(), after);
  before->getTerminator()->setSuccessor(0, loop);

  builder.SetInsertPoint(loop);
  PHINode *word = builder.CreatePHI(element, 2);
  Value *old = extractBits(word, slot.shift, accessedType(atomic));
  Value *changed = insertBits(word, slot.shift, emitNewValue(builder, atomic, old));
  Value *exchange =
      builder.CreateAtomicCmpXchg(pointerTo(element, slot.index), word, changed, MaybeAlign(),
                                  orderingOf(atomic), AtomicOrdering::Monotonic, scope);
  word->addIncoming(first, before);
  word->addIncoming(builder.CreateExtractValue(exchange, 0), loop);
  builder.CreateCondBr(builder.CreateExtractValue(exchange, 1), after, loop);
  builder.SetInsertPoint(next);
  return emitResult(builder, atomic, old);
}

Value *Place::update(Instruction &atomic) {
  if (storage.isPrivate() || storage.storageClass == spv::StorageClassUniform)
    return updatePrivate(atomic);
  Type *type = accessedType(atomic);
  unsigned bits = type->getPrimitiveSizeInBits();
  Type *element = storage.element;
  if (!element)
    element = isNativeFloatAtomic(atomic, device) ? type : builder.getIntNTy(std::max(bits, 32U));
  Slot slot = locate(element, 0);
  if (isa<LoadInst>(atomic))
    return extractBits(emitAtomicLoad(builder, element, pointerTo(element, slot.index),
                                      orderingOf(atomic), *getAtomicSyncScopeID(&atomic)),
                       slot.shift, type);
  if (element->getPrimitiveSizeInBits() != bits ||
      (element->isIntegerTy() && !isNativeIntegerAtomic(atomic)))
    return updateByExchange(atomic, element, slot);

  Instruction *native = atomic.clone();
  for (Use &operand : native->operands())
    operand = operand->getType()->isPointerTy() ? pointerTo(element, slot.index)
                                                : builder.CreateBitCast(operand, element);
  if (!isa<AtomicRMWInst>(native))
    return builder.Insert(native);
  native->mutateType(element);
  return builder.CreateBitCast(builder.Insert(native), type);
}

} // namespace clast::vulkan
