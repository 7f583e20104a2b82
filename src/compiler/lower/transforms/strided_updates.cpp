#include "compiler/lower/transforms/strided_updates.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace clast::transforms {
namespace {

constexpr StringLiteral pairMetadata = "clast.strided-update";

/// The store that ends the load's update, if nothing else in the block may touch its buffer.
StoreInst *onlyStoreFor(LoadInst &load, AAResults &aliases) {
  const MemoryLocation buffer = MemoryLocation::getBeforeOrAfter(load.getPointerOperand());
  Instruction *writer =
      find_singleton<Instruction>(*load.getParent(), [&](Instruction &other, bool) {
        return &other != &load && isModOrRefSet(aliases.getModRefInfo(&other, buffer)) ? &other
                                                                                       : nullptr;
      });
  auto *store = dyn_cast_or_null<StoreInst>(writer);
  const bool matches = store && store->isSimple() && load.comesBefore(store) &&
                       store->getPointerOperand() == load.getPointerOperand() &&
                       store->getValueOperand()->getType() == load.getType() &&
                       !store->hasMetadata(pairMetadata);
  return matches ? store : nullptr;
}

/// Whether the value is computed without wrapping around, so that it does not come back to where
/// it was some rounds ago.
bool neverWraps(const Value *value, const Loop &loop, unsigned depth = 0) {
  constexpr unsigned deepest = 6;
  if (loop.isLoopInvariant(value) || value->getType()->isIntegerTy(64))
    return true;
  if (const auto *counter = dyn_cast<PHINode>(value))
    return match(counter->getIncomingValueForBlock(loop.getLoopLatch()),
                 m_NSWAdd(m_Value(), m_Value()));
  const auto *operation = dyn_cast<OverflowingBinaryOperator>(value);
  return operation && operation->hasNoSignedWrap() && depth < deepest &&
         all_of(
             operation->operand_values(),
             [&](const Value *operand) { return neverWraps(operand, loop, depth + 1); });
}

/// The step of the load's index, if that counts whole elements and the step is not known yet.
const SCEV *unknownStride(LoadInst &load, const Loop &loop, ScalarEvolution &evolution) {
  auto *address = dyn_cast<GetElementPtrInst>(load.getPointerOperand());
  if (!address || address->getNumIndices() != 1 ||
      address->getSourceElementType() != load.getType() ||
      !loop.isLoopInvariant(address->getPointerOperand()))
    return nullptr;
  Value *index = nullptr;
  if (!match(address->getOperand(1), m_SExtLike(m_Value(index))))
    index = address->getOperand(1);
  const auto *steps = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(index));
  if (!steps || steps->getLoop() != &loop || !steps->isAffine() || !neverWraps(index, loop))
    return nullptr;
  const SCEV *stride = steps->getStepRecurrence(evolution);
  return isa<SCEVConstant>(stride) ? nullptr : stride;
}

void separate(LoadInst &load, StoreInst &store, Value *stride, const Loop &loop) {
  BasicBlock *before = loop.getLoopPreheader();
  BasicBlock *body = loop.getHeader();
  IRBuilder<> builder(before->getTerminator());
  Value *staysInPlace = builder.CreateIsNull(stride);
  builder.SetInsertPoint(body->begin());
  PHINode *isRepeated = builder.CreatePHI(builder.getInt1Ty(), 2);
  PHINode *stored = builder.CreatePHI(load.getType(), 2);
  builder.SetInsertPoint(load.getNextNode());
  Value *current = builder.CreateSelect(isRepeated, stored, &load);
  load.replaceUsesWithIf(current, [&](const Use &use) { return use.getUser() != current; });
  isRepeated->addIncoming(builder.getFalse(), before);
  isRepeated->addIncoming(staysInPlace, body);
  stored->addIncoming(Constant::getNullValue(load.getType()), before);
  stored->addIncoming(store.getValueOperand(), body);

  MDNode *pair = MDNode::getDistinct(load.getContext(), {});
  load.setMetadata(pairMetadata, pair);
  store.setMetadata(pairMetadata, pair);
}

} // namespace

void separateStridedUpdates(Loop &loop, ScalarEvolution &evolution, AAResults &aliases) {
  if (loop.getNumBlocks() != 1 || !loop.getLoopPreheader())
    return;
  Instruction *entry = loop.getLoopPreheader()->getTerminator();
  SCEVExpander expander(evolution, "");
  for (Instruction &instruction : *loop.getHeader()) {
    auto *load = dyn_cast<LoadInst>(&instruction);
    if (!load || !load->isSimple() || load->getType()->getPrimitiveSizeInBits() == 0)
      continue;
    const SCEV *stride = unknownStride(*load, loop, evolution);
    StoreInst *store = stride ? onlyStoreFor(*load, aliases) : nullptr;
    if (!store || !expander.isSafeToExpandAt(stride, entry))
      continue;
    separate(*load, *store, expander.expandCodeFor(stride, nullptr, entry), loop);
    evolution.forgetLoop(&loop);
  }
}

bool areOfOneStridedUpdate(const StoreInst &earlier, const LoadInst &later) {
  const MDNode *pair = later.getMetadata(pairMetadata);
  return pair && pair == earlier.getMetadata(pairMetadata);
}

} // namespace clast::transforms
