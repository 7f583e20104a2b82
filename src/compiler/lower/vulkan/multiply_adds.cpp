#include "compiler/lower/vulkan/multiply_adds.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

/// The product of which a value is the negation, some lanes, or the whole.
Instruction *productBehind(Value *value) {
  auto *instruction = dyn_cast<Instruction>(value);
  if (!instruction)
    return nullptr;
  if (instruction->getOpcode() == Instruction::FMul)
    return instruction->hasAllowContract() ? instruction : nullptr;
  const bool passesOn =
      instruction->getOpcode() == Instruction::FNeg || isa<ExtractElementInst>(instruction) ||
      (isa<ShuffleVectorInst>(instruction) && isa<UndefValue>(instruction->getOperand(1)));
  return passesOn ? productBehind(instruction->getOperand(0)) : nullptr;
}

/// Two values whose product is `term`, which has a product behind it.
std::pair<Value *, Value *> emitFactors(IRBuilderBase &builder, Value *term) {
  auto *instruction = cast<Instruction>(term);
  if (instruction->getOpcode() == Instruction::FMul)
    return {instruction->getOperand(0), instruction->getOperand(1)};
  auto [left, right] = emitFactors(builder, instruction->getOperand(0));
  if (instruction->getOpcode() == Instruction::FNeg)
    return {builder.CreateFNeg(left), right};
  auto sameLanesOf = [&](Value *factor) -> Value * {
    if (auto *shuffle = dyn_cast<ShuffleVectorInst>(instruction))
      return builder.CreateShuffleVector(factor, shuffle->getShuffleMask());
    return builder.CreateExtractElement(factor, instruction->getOperand(1));
  };
  return {sameLanesOf(left), sameLanesOf(right)};
}

class Fuser {
public:
  explicit Fuser(Function &function) : function(function) {}

  void run() {
    for (Instruction &sum : make_early_inc_range(instructions(function))) {
      if (!is_contained({Instruction::FAdd, Instruction::FSub}, sum.getOpcode()) ||
          !sum.hasAllowContract())
        continue;
      // Of two products, the one that is needed anyway stays.
      const unsigned first = !sum.getOperand(0)->hasOneUse() && sum.getOperand(1)->hasOneUse();
      for (const unsigned side : {first, 1 - first})
        if (shouldFuse(sum, productBehind(sum.getOperand(side)))) {
          fuse(sum, side);
          break;
        }
    }
  }

private:
  bool shouldFuse(const Instruction &sum, const Instruction *product) {
    if (!product || (sum.hasAllowReassoc() && product->hasAllowReassoc()))
      return false;
    if (product->getParent() == sum.getParent())
      return true;
    // Across a loop's edge, two factors would stay alive in place of one product.
    if (!loops)
      loops.emplace(DominatorTree(function));
    return loops->getLoopFor(product->getParent()) == loops->getLoopFor(sum.getParent());
  }

  static void fuse(Instruction &sum, unsigned side) {
    IRBuilder<> builder(&sum);
    auto [left, right] = emitFactors(builder, sum.getOperand(side));
    Value *addend = sum.getOperand(1 - side);
    if (sum.getOpcode() == Instruction::FSub) {
      Value *&subtracted = side == 0 ? addend : left;
      subtracted = builder.CreateFNeg(subtracted);
    }
    sum.replaceAllUsesWith(
        builder.CreateIntrinsic(Intrinsic::fmuladd, {sum.getType()}, {left, right, addend}));
    sum.eraseFromParent();
  }

  Function &function;
  std::optional<LoopInfo> loops;
};

} // namespace

void fuseMultiplyAdds(Module &module) {
  for (Function &function : module)
    Fuser(function).run();
}

} // namespace clast::vulkan
