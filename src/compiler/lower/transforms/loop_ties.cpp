#include "compiler/lower/transforms/loop_ties.h"

#include "compiler/ir/primitives.h"
#include "compiler/ir/variables.h"
#include "options/profile.h"

using namespace llvm;

namespace clast::transforms {
namespace {

/// A false that no optimizer knows, not even from an earlier one that came out false.
Value *emitNever(IRBuilderBase &builder, target::Flavour flavour, bool isAwaited) {
  Type *word = builder.getInt32Ty();
  Function &function = *builder.GetInsertBlock()->getParent();
  if (flavour == target::Flavour::Kernel) {
    Value *variable = ir::createAlloca(function, word);
    builder.CreateStore(builder.getInt32(0), variable);
    return builder.CreateIsNotNull(builder.CreateLoad(word, variable, /*isVolatile=*/true));
  }
  // Vulkan drivers see through volatile variables. No square leaves 5 when divided by 8.
  Value *index = ir::emitBuiltInVariable(builder, spv::BuiltInLocalInvocationIndex, word);
  index = ir::emitSpirvOp(builder, spv::OpCopyObject, word, {index},
                          isAwaited ? ir::Effects::WritesHidden : ir::Effects::Convergent);
  return builder.CreateICmpEQ(builder.CreateMul(index, index),
                              builder.getInt32(8 * function.size() + 5));
}

/// Hints count only if every edge back to the header has them.
MDNode *hintsOf(const BasicBlock &header) {
  for (const BasicBlock *source : predecessors(&header))
    if (source->getSingleSuccessor())
      if (MDNode *hints = source->getTerminator()->getMetadata(LLVMContext::MD_loop))
        return hints;
  return nullptr;
}

} // namespace

bool marksAwaitedTie(const Instruction &instruction) {
  std::optional<ir::PrimitiveCall> what = ir::asPrimitive(instruction);
  return what && what->primitive == ir::Primitive::SpirvOp && what->code == spv::OpCopyObject &&
         instruction.mayWriteToMemory() && !cast<CallInst>(instruction).isConvergent();
}

void tieToLoops(ArrayRef<LoopTie> ties, target::Flavour flavour) {
  for (auto [instruction, header, isAwaited] : ties) {
    BasicBlock *block = instruction->getParent();
    BasicBlock *rest = block->splitBasicBlock(instruction->getNextNode());
    block->getTerminator()->eraseFromParent();
    IRBuilder<> builder(block);
    builder.SetCurrentDebugLocation(instruction->getDebugLoc());
    MDNode *hints = hintsOf(*header);
    builder.CreateCondBr(emitNever(builder, flavour, isAwaited), header, rest)
        ->setMetadata(LLVMContext::MD_loop, hints);
    for (PHINode &phi : header->phis())
      phi.addIncoming(&phi, block);
  }
}

} // namespace clast::transforms
