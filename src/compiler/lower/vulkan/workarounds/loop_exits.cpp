#include "compiler/lower/vulkan/workarounds/loop_exits.h"

#include "compiler/ir/matrices.h"
#include "compiler/lower/vulkan/control_flow/divergence.h"
#include "compiler/lower/vulkan/workarounds/disguise_operands.h"
#include "options/workarounds.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

auto bodyOf(BasicBlock &header, BasicBlock &merge) {
  return make_range(header.getIterator(), merge.getIterator());
}

/// Makes a value that the loop defines available after it.
Value *emitAfterLoop(Instruction &value, BasicBlock &header, BasicBlock &merge,
                     function_ref<bool(const BasicBlock *)> isInside) {
  // SPIR-V has no phi of these, but they can be formed again.
  if (value.getType()->isPointerTy() ||
      (value.getType()->isTargetExtTy() && !ir::asMatrix(value.getType()))) {
    Instruction *copy = value.clone();
    copy->insertBefore(merge.getFirstInsertionPt());
    for (Use &operand : copy->operands())
      if (auto *source = dyn_cast<Instruction>(operand); source && isInside(source->getParent()))
        operand = emitAfterLoop(*source, header, merge, isInside);
    return copy;
  }
  PHINode *phi = PHINode::Create(value.getType(), 2, "", merge.begin());
  for (BasicBlock *source : predecessors(&merge))
    phi->addIncoming(&value, source);
  phi->setIncomingValueForBlock(&header, Constant::getNullValue(value.getType()));
  return phi;
}

/// Each exit tests for a `number` of its own. Inside another loop with the same test, the driver
/// would know the outcome and drop the exit.
void addExit(BasicBlock &header, BasicBlock &merge, unsigned number) {
  IRBuilder<> builder(header.getTerminator());
  BasicBlock *body = header.getSingleSuccessor();
  builder.CreateCondBr(builder.CreateICmpNE(emitUnknownZero(builder), builder.getInt32(number)),
                       body, &merge);
  builder.GetInsertPoint()->eraseFromParent();
  // A driver would fold a phi of one value and undef away.
  for (PHINode &phi : merge.phis())
    phi.addIncoming(Constant::getNullValue(phi.getType()), &header);

  const SmallPtrSet<const BasicBlock *, 16> inside(from_range,
                                                   make_pointer_range(bodyOf(header, merge)));
  auto isInside = [&](const BasicBlock *block) { return inside.contains(block); };
  auto isOutside = [&](const Use &use) {
    auto *user = cast<Instruction>(use.getUser());
    auto *phi = dyn_cast<PHINode>(user);
    return !isInside(phi ? phi->getIncomingBlock(use) : user->getParent());
  };
  for (BasicBlock &block : drop_begin(bodyOf(header, merge)))
    for (Instruction &value : block)
      if (any_of(value.uses(), isOutside))
        value.replaceUsesWithIf(emitAfterLoop(value, header, merge, isInside), isOutside);
}

bool isEndless(BasicBlock &header, const ir::Construct &construct) {
  return construct.continueTarget && pred_empty(construct.merge) &&
         none_of(bodyOf(header, *construct.merge),
                 [](const BasicBlock &block) { return isa<ReturnInst>(block.getTerminator()); });
}

} // namespace

void addLoopExits(Module &module, const ir::Structure &structure, const Workarounds &workarounds) {
  unsigned exits = 0;
  for (Function &function : module) {
    if (target::applies(workarounds, "keep-loop-values")) {
      const std::vector<BasicBlock *> headers = findDivergentLoops(function, structure);
      // Inner loops come first.
      for (BasicBlock *header : reverse(headers))
        addExit(*header, *structure.at(header).merge, ++exits);
    }
    if (target::applies(workarounds, "leave-endless-loops"))
      for (BasicBlock &header : function)
        if (const ir::Construct construct = structure.lookup(&header); isEndless(header, construct))
          addExit(header, *construct.merge, ++exits);
  }
}

} // namespace clast::vulkan
