#include "compiler/lower/vulkan/control_flow/reducible.h"

#include "compiler/ir/variables.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/CycleInfo.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

using Entries = SmallVector<BasicBlock *, 2>;

/// Each level of a tangle would become a loop, so a deeper one becomes a single state machine.
constexpr unsigned deepestTangle = 4;
/// So do the loops of a deeper nest, as `goto` makes them. SPIR-V and drivers limit nesting.
constexpr unsigned deepestLoop = 64;

/// Adds the entries of the cycles that are irreducible or hold one that is. Returns how deep those
/// nest.
unsigned addTangledEntries(const Cycle &cycle, SetVector<BasicBlock *> &entries) {
  unsigned depth = 0;
  for (const Cycle *child : cycle.children())
    depth = std::max(depth, addTangledEntries(*child, entries));
  if (depth == 0 && cycle.isReducible() && cycle.getDepth() <= deepestLoop)
    return 0;
  entries.insert_range(cycle.entries());
  return depth + 1;
}

void findOutermostIrreducible(const Cycle &cycle, std::vector<Entries> &found) {
  if (!cycle.isReducible() || cycle.getDepth() == deepestLoop) {
    SetVector<BasicBlock *> all;
    if (addTangledEntries(cycle, all) > deepestTangle)
      found.emplace_back(all.getArrayRef());
    else if (!cycle.isReducible())
      found.emplace_back(cycle.entries());
    else
      for (const Cycle *child : cycle.children())
        findOutermostIrreducible(*child, found);
    return;
  }
  for (const Cycle *child : cycle.children())
    findOutermostIrreducible(*child, found);
}

void mergeEntries(Function &function, const Entries &entries) {
  LLVMContext &context = function.getContext();
  BasicBlock *hub = BasicBlock::Create(context, "", &function);
  IRBuilder<> builder(context);
  AllocaInst *chosen = ir::createAlloca(function, builder.getInt32Ty());
  for (auto [number, entry] : enumerate(entries)) {
    SmallSetVector<BasicBlock *, 4> sources(pred_begin(entry), pred_end(entry));
    for (BasicBlock *source : sources) {
      builder.SetInsertPoint(BasicBlock::Create(context, "", &function));
      builder.CreateStore(builder.getInt32(number), chosen);
      builder.CreateBr(hub);
      source->getTerminator()->replaceSuccessorWith(entry, builder.GetInsertBlock());
    }
  }
  builder.SetInsertPoint(hub);
  SwitchInst *dispatch =
      builder.CreateSwitch(builder.CreateLoad(builder.getInt32Ty(), chosen), entries.front());
  for (unsigned number = 1; number < entries.size(); ++number)
    dispatch->addCase(builder.getInt32(number), entries[number]);
}

} // namespace

void makeReducible(Function &function) {
  while (true) {
    CycleInfo cycles;
    cycles.compute(function);
    std::vector<Entries> irreducible;
    for (const Cycle *cycle : cycles.toplevel_cycles())
      findOutermostIrreducible(*cycle, irreducible);
    if (irreducible.empty())
      return;
    for (const Entries &entries : irreducible)
      mergeEntries(function, entries);
  }
}

} // namespace clast::vulkan
