#include "compiler/lower/vulkan/narrow_ranges.h"

#include "compiler/ir/primitives.h"
#include "compiler/lower/vulkan/work_items.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/KnownBits.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

bool isCostly(const Instruction &operation) {
  return is_contained<unsigned>({Instruction::UDiv, Instruction::URem, Instruction::UIToFP},
                                operation.getOpcode()) &&
         operation.getOperand(0)->getType()->isIntegerTy(64);
}

bool takesWords(const Instruction *operation) {
  return all_of(operation->operand_values(), [&](const Value *operand) {
    return computeKnownBits(operand, operation->getDataLayout()).countMaxActiveBits() <= 32;
  });
}

/// Leaves those that take words when every high word of the range is 0.
void keepThoseOfNarrowRanges(Module &module, std::vector<Instruction *> &operations) {
  std::vector<std::pair<Use *, CallInst *>> highWords;
  for (CallInst *call : ir::callsOf(module, ir::Primitive::WorkItem)) {
    const auto what = static_cast<ir::WorkItem>(ir::asPrimitive(*call)->code);
    if (what >= ir::WorkItem::GlobalIdHigh && what <= ir::WorkItem::GlobalOffsetHigh)
      for (Use &use : call->uses())
        highWords.emplace_back(&use, call);
  }
  for (auto [use, call] : highWords)
    use->set(ConstantInt::get(call->getType(), 0));
  std::erase_if(operations, std::not_fn(takesWords));
  for (auto [use, call] : highWords)
    use->set(call);
}

void addNarrowForm(Instruction &operation, uint32_t wideSpecId) {
  IRBuilder<> builder(&operation);
  auto word = [&](unsigned index) {
    return builder.CreateTrunc(operation.getOperand(index), builder.getInt32Ty());
  };
  Value *first = word(0);
  Value *narrow = nullptr;
  if (auto *division = dyn_cast<BinaryOperator>(&operation))
    narrow = builder.CreateZExt(builder.CreateBinOp(division->getOpcode(), first, word(1)),
                                operation.getType());
  else
    narrow = builder.CreateUIToFP(first, operation.getType());
  Value *isWide = builder.CreateIsNotNull(emitSpecConstant(builder, wideSpecId, 0));
  Value *wide = builder.Insert(operation.clone());
  operation.replaceAllUsesWith(builder.CreateSelect(isWide, wide, narrow));
  operation.eraseFromParent();
}

} // namespace

void favourNarrowRanges(Module &module, uint32_t wideSpecId) {
  std::vector<Instruction *> operations;
  for (Function &function : module)
    for (Instruction &operation : instructions(function))
      if (isCostly(operation) && !takesWords(&operation))
        operations.push_back(&operation);
  keepThoseOfNarrowRanges(module, operations);
  for (Instruction *operation : operations)
    addNarrowForm(*operation, wideSpecId);
}

} // namespace clast::vulkan
