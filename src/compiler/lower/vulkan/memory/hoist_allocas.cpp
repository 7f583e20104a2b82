#include "compiler/lower/vulkan/memory/hoist_allocas.h"

#include "compiler/ir/call_graph.h"
#include "compiler/ir/conventions.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/CycleInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

bool releasesStack(const Cycle &loop) {
  return any_of(loop.blocks(), [](const BasicBlock *block) {
    return any_of(*block, [](const Instruction &instruction) {
      const auto *call = dyn_cast<IntrinsicInst>(&instruction);
      return call && call->getIntrinsicID() == Intrinsic::stackrestore;
    });
  });
}

bool startsIteration(const BasicBlock &block, const Cycle *loop) {
  while (loop && !loop->isEntry(&block))
    loop = loop->getParentCycle();
  return loop != nullptr;
}

bool mayOutliveIteration(const AllocaInst &variable, const Cycle &loop) {
  SmallSetVector<const Value *, 16> pointers;
  pointers.insert(&variable);
  for (size_t next = 0; next < pointers.size(); ++next)
    for (const Use &use : pointers[next]->uses()) {
      const auto *user = cast<Instruction>(use.getUser());
      if (const Function *callee = ir::definedCallee(*user)) {
        if (use.getOperandNo() < callee->arg_size())
          pointers.insert(callee->getArg(use.getOperandNo()));
      } else if (isa<PHINode>(user) && startsIteration(*user->getParent(), &loop)) {
        return true;
      } else if (isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst, FreezeInst>(user)) {
        pointers.insert(user);
      } else if (isa<StoreInst>(user) ? use.getOperandNo() == 0
                                      : !isa<LoadInst, ICmpInst, CallInst>(user)) {
        return true;
      }
    }
  return false;
}

} // namespace

void hoistAllocas(Function &function, Diagnostics &diagnostics) {
  SmallVector<AllocaInst *> late;
  for (Instruction &instruction : instructions(function))
    if (isa<AllocaInst>(instruction) && !instruction.getParent()->isEntryBlock())
      late.push_back(cast<AllocaInst>(&instruction));
  if (late.empty())
    return;
  CycleInfo loops;
  loops.compute(function);
  for (AllocaInst *variable : late) {
    if (const Cycle *loop = loops.getCycle(variable->getParent());
        loop && mayOutliveIteration(*variable, *loop) && !releasesStack(*loop))
      diagnostics.error(ir::locationOf(*variable),
                        "an alloca in a loop, whose address is kept, needs a stack that grows; "
                        "Vulkan has none");
    variable->moveBefore(function.getEntryBlock().begin());
  }
}

} // namespace clast::vulkan
