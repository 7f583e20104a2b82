#include "compiler/ir/branches.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace clast::ir {
namespace {

/// Moves all that follows the insertion point to a new block, and leaves the current one open.
BasicBlock *splitOffRest(IRBuilderBase &builder) {
  BasicBlock *block = builder.GetInsertBlock();
  if (builder.GetInsertPoint() == block->end())
    return BasicBlock::Create(builder.getContext(), "", block->getParent(), block->getNextNode());
  BasicBlock *rest = block->splitBasicBlock(builder.GetInsertPoint());
  block->getTerminator()->eraseFromParent();
  builder.SetInsertPoint(block);
  return rest;
}

BasicBlock *blockBefore(BasicBlock *next) {
  return BasicBlock::Create(next->getContext(), "", next->getParent(), next);
}

} // namespace

ValueList emitLoop(IRBuilderBase &builder, Values initial, function_ref<Value *(Values)> condition,
                   function_ref<ValueList(Values)> body) {
  BasicBlock *entry = builder.GetInsertBlock();
  BasicBlock *exit = splitOffRest(builder);
  BasicBlock *header = blockBefore(exit);
  BasicBlock *inside = blockBefore(exit);
  builder.CreateBr(header);

  builder.SetInsertPoint(header);
  ValueList current;
  for (Value *value : initial) {
    PHINode *phi = builder.CreatePHI(value->getType(), 2);
    phi->addIncoming(value, entry);
    current.push_back(phi);
  }
  builder.CreateCondBr(condition(current), inside, exit);

  builder.SetInsertPoint(inside);
  const ValueList following = body(current);
  for (auto [phi, next] : zip_equal(current, following))
    cast<PHINode>(phi)->addIncoming(next, builder.GetInsertBlock());
  builder.CreateBr(header);
  builder.SetInsertPoint(exit, exit->begin());
  return current;
}

void emitCountedLoop(IRBuilderBase &builder, Value *first, Value *end, Value *step,
                     function_ref<void(Value *)> body) {
  emitLoop(
      builder, {first}, [&](Values index) { return builder.CreateICmpULT(index[0], end); },
      [&](Values index) -> ValueList {
        body(index[0]);
        return {builder.CreateAdd(index[0], step)};
      });
}

void emitIf(IRBuilderBase &builder, Value *condition, function_ref<void()> body) {
  BasicBlock *exit = splitOffRest(builder);
  BasicBlock *inside = blockBefore(exit);
  builder.CreateCondBr(condition, inside, exit);
  builder.SetInsertPoint(inside);
  body();
  builder.CreateBr(exit);
  builder.SetInsertPoint(exit, exit->begin());
}

void replaceWithBranch(SelectInst &select) {
  BasicBlock *head = select.getParent();
  Instruction *taken = SplitBlockAndInsertIfThen(select.getCondition(), &select, false);
  PHINode *phi = IRBuilder<>(&select).CreatePHI(select.getType(), 2);
  phi->addIncoming(select.getTrueValue(), taken->getParent());
  phi->addIncoming(select.getFalseValue(), head);
  select.replaceAllUsesWith(phi);
  select.eraseFromParent();
}

} // namespace clast::ir
