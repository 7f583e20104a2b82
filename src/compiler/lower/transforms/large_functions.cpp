#include "compiler/lower/transforms/large_functions.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace clast::transforms {
namespace {

void expandIfSmall(MemCpyInst &copy) {
  constexpr uint64_t largest = 256;
  const auto *length = dyn_cast<ConstantInt>(copy.getLength());
  const Align alignment =
      std::min({copy.getDestAlign().valueOrOne(), copy.getSourceAlign().valueOrOne(), Align(4)});
  if (!length || length->getZExtValue() > largest || !isAligned(alignment, length->getZExtValue()))
    return;
  IRBuilder<> builder(&copy);
  Type *unit = builder.getIntNTy(8 * alignment.value());
  for (unsigned index = 0; index < length->getZExtValue() / alignment.value(); ++index) {
    Value *value = builder.CreateAlignedLoad(
        unit, builder.CreateConstGEP1_32(unit, copy.getRawSource(), index), alignment,
        copy.isVolatile());
    builder.CreateAlignedStore(value, builder.CreateConstGEP1_32(unit, copy.getRawDest(), index),
                               alignment, copy.isVolatile());
  }
  copy.eraseFromParent();
}

} // namespace

bool hasCrowdedJoin(Function &function) {
  constexpr unsigned manyEdges = 512;
  if (function.size() <= manyEdges)
    return false;
  DenseMap<const BasicBlock *, unsigned> forwarded;
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function)) {
    const unsigned edges = forwarded.lookup(block) + pred_size(block);
    if (edges > manyEdges)
      return true;
    if (block->getSingleSuccessor() && block->getFirstNonPHIIt()->isTerminator())
      forwarded[block->getSingleSuccessor()] += std::max(edges, 1U) - 1;
  }
  return false;
}

void bypassEmptyBlocks(Function &function) {
  DenseSet<const BasicBlock *> finished;
  for (BasicBlock *block : SmallVector<BasicBlock *>(post_order(&function))) {
    BasicBlock *next = block->getSingleSuccessor();
    if (!finished.contains(next) || isa<PHINode>(next->front()) || !block->front().isTerminator() ||
        block->isEntryBlock()) {
      finished.insert(block);
      continue;
    }
    block->replaceAllUsesWith(next);
    block->eraseFromParent();
  }
}

void expandCrowdedCopies(Function &function) {
  constexpr unsigned manyCopies = 256;
  SetVector<User *> users;
  for (Instruction &variable : function.getEntryBlock())
    if (isa<AllocaInst>(variable) && variable.hasNUsesOrMore(manyCopies) &&
        count_if(variable.users(), IsaPred<MemCpyInst>) >= manyCopies)
      users.insert_range(variable.users());
  for (User *user : users)
    if (auto *copy = dyn_cast<MemCpyInst>(user))
      expandIfSmall(*copy);
}

} // namespace clast::transforms
