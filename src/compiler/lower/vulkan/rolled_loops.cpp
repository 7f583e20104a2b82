#include "compiler/lower/vulkan/rolled_loops.h"

#include "compiler/ir/call_graph.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

/// Beside this many instructions, what a loop itself costs does not count.
constexpr uint64_t largeCall = 1000;

void forbidUnrolling(Function &function, ArrayRef<const BasicBlock *> callers) {
  const DominatorTree tree(function);
  const LoopInfo loops(tree);
  for (const BasicBlock *block : callers)
    for (Loop *loop = loops.getLoopFor(block); loop; loop = loop->getParentLoop())
      if (hasUnrollTransformation(loop) == TM_Unspecified &&
          !findOptionMDForLoop(loop, "llvm.loop.unroll.enable"))
        loop->setLoopAlreadyUnrolled();
}

} // namespace

void keepLoopsRolled(Module &module) {
  const ir::InlinedSizes sizes = ir::inlinedSizes(ir::kernelsOf(module));
  for (Function &function : module) {
    SmallVector<const BasicBlock *> callers;
    for (const Instruction &instruction : instructions(function))
      if (sizes.lookup(ir::definedCallee(instruction)) >= largeCall)
        callers.push_back(instruction.getParent());
    if (!callers.empty() && function.size() > 1)
      forbidUnrolling(function, callers);
  }
}

} // namespace clast::vulkan
