#include "compiler/lower/transforms/keep_in_loops.h"

#include "clast/options.h"
#include "compiler/ir/call_graph.h"
#include "compiler/ir/promote.h"
#include "compiler/ir/reach.h"
#include "compiler/lower/transforms/leaving_code.h"
#include "options/profile.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

using namespace llvm;

namespace clast::transforms {
namespace {

constexpr StringLiteral sourceOrderAttribute = "clast.source-order";
constexpr StringLiteral optimizedAttribute = "clast.optimized";

bool isSharedAccess(const Instruction &instruction) {
  if (isa<LoadInst, StoreInst>(instruction) && instruction.isVolatile())
    return !isa<AllocaInst>(getUnderlyingObject(getLoadStorePointerOperand(&instruction)));
  const StringRef name = builtinCalledBy(instruction);
  return instruction.isAtomic() || name.starts_with("atomic_") || name.starts_with("atom_") ||
         name.starts_with("__spirv_Atomic");
}

bool isSharedRead(const Instruction &instruction) {
  // C11's compare-exchange also tells what it found through a pointer.
  return builtinCalledBy(instruction).starts_with("atomic_compare_exchange") ||
         (!instruction.use_empty() && isSharedAccess(instruction));
}

bool isSharedWrite(const Instruction &instruction) {
  return !isa<LoadInst>(instruction) && isSharedAccess(instruction);
}

/// Instructions that pass a test, and calls that lead to one.
class Kind {
public:
  Kind(Module &module, bool (*test)(const Instruction &))
      : test(test), functions(ir::functionsReaching(module, test)) {}

  bool occursIn(Function &function) const { return functions.contains(&function); }
  bool operator()(const Instruction &instruction) const {
    return test(instruction) || functions.contains(ir::definedCallee(instruction));
  }

private:
  bool (*test)(const Instruction &);
  ir::FunctionSet functions;
};

struct Kinds {
  Kind subgroupOperation, sharedRead, sharedWrite;
};

/// Whether the only exit is a test at the top that no branch of the body decides, as in most `for`
/// loops. Nothing can be moved out of such a loop, and a tie would hide its trip count.
bool isCounted(const Loop &loop) {
  if (loop.getExitingBlock() != loop.getHeader())
    return false;
  SmallSetVector<const Instruction *, 8> inputs;
  inputs.insert(loop.getHeader()->getTerminator());
  for (size_t next = 0; next < inputs.size(); ++next) {
    const Instruction *input = inputs[next];
    const auto *load = dyn_cast<LoadInst>(input);
    if ((isa<PHINode>(input) && (input->getParent() != loop.getHeader() || !loop.getLoopLatch())) ||
        (input->getParent() != loop.getHeader() && input->mayReadFromMemory() &&
         !builtinCalledBy(*input).starts_with("get_")) ||
        (load && isa<AllocaInst>(getUnderlyingObject(load->getPointerOperand()))))
      return false;
    for (const Value *operand : input->operand_values())
      if (const auto *source = dyn_cast<Instruction>(operand); source && loop.contains(source))
        inputs.insert(source);
  }
  return true;
}

class TieFinder {
public:
  TieFinder(Function &function, const Kinds &kinds, Diagnostics *warnings)
      : kinds(kinds), warnings(warnings),
        inSourceOrder(function.hasFnAttribute(sourceOrderAttribute)),
        isOptimized(function.hasFnAttribute(optimizedAttribute) &&
                    kinds.subgroupOperation.occursIn(function)),
        tree(function), loops(tree) {}

  std::vector<LoopTie> find() {
    for (const Loop *loop : loops.getLoopsInPreorder())
      visit(*loop);
    return std::move(ties);
  }

private:
  void visit(const Loop &loop) {
    const bool waits = any_of(loop.blocks(), [&](BasicBlock *block) {
      return any_of(*block, std::cref(kinds.sharedRead));
    });
    auto tieLastIn = [&](BasicBlock *block) {
      for (Instruction &instruction : reverse(*block))
        if (const bool isAwaited = waits && kinds.sharedWrite(instruction);
            isAwaited || kinds.subgroupOperation(instruction)) {
          ties.push_back({&instruction, loop.getHeader(), isAwaited});
          return;
        }
    };
    // `if (c) f(); if (c) break;` would become `if (c) { f(); break; }`.
    if (!isCounted(loop))
      for (BasicBlock *block : loop.blocks())
        if (!runsEveryRound(*block, loop))
          tieLastIn(block);
    if (inSourceOrder)
      for_each(leavingBlocksOf(loop), tieLastIn);
    if (isOptimized)
      append_range(ties, findLeavingOperations(loop, tree, warnings));
  }

  /// An inner loop counts as a whole.
  bool runsEveryRound(const BasicBlock &block, const Loop &loop) const {
    const BasicBlock *start = &block;
    for (const Loop *inner = loops.getLoopFor(start); inner != &loop;
         inner = inner->getParentLoop())
      start = inner->getHeader();
    return all_of(predecessors(loop.getHeader()), [&](const BasicBlock *source) {
      return !loop.contains(source) || tree.dominates(start, source);
    });
  }

  /// The blocks that the source has inside a loop, and from which no edge leads back.
  SmallVector<BasicBlock *> leavingBlocksOf(const Loop &loop) const {
    SmallVector<BasicBlock *> leaving;
    size_t passed = 0;
    size_t enclosed = 0;
    for (BasicBlock *block = loop.getHeader(); block && passed < loop.getNumBlocks();
         block = block->getNextNode()) {
      if (loop.contains(block)) {
        ++passed;
        enclosed = leaving.size();
      } else if (tree.isReachableFromEntry(block) && tree.dominates(loop.getHeader(), block)) {
        leaving.push_back(block);
      }
    }
    leaving.truncate(enclosed);
    return leaving;
  }

  const Kinds &kinds;
  Diagnostics *warnings;
  bool inSourceOrder;
  bool isOptimized;
  DominatorTree tree;
  LoopInfo loops;
  std::vector<LoopTie> ties;
};

bool hasPlainVariable(const Function &function) {
  return !function.empty() && any_of(function.getEntryBlock(), [](const Instruction &instruction) {
    const auto *variable = dyn_cast<AllocaInst>(&instruction);
    return variable && isAllocaPromotable(variable);
  });
}

} // namespace

void noteSourceOrder(Module &module) {
  NamedMDNode *producer = module.getNamedMetadata("llvm.ident");
  if (!producer)
    return;
  // Once linked, it would vouch for the functions of other inputs too.
  producer->eraseFromParent();
  const bool isOptimized = none_of(module, hasPlainVariable);
  for (Function &function : module) {
    function.removeFnAttr(sourceOrderAttribute);
    if (hasPlainVariable(function))
      function.addFnAttr(sourceOrderAttribute);
    else if (isOptimized && function.size() > 1)
      function.addFnAttr(optimizedAttribute);
  }
}

void keepInLoops(Module &module, const Options &options, Diagnostics &diagnostics) {
  Diagnostics *warnings = options.language.suppressWarnings ? nullptr : &diagnostics;
  const Kinds kinds = {
      {module, isSubgroupOperation}, {module, isSharedRead}, {module, isSharedWrite}};
  for (Function &function : module) {
    if (function.size() <= 1 ||
        !(kinds.subgroupOperation.occursIn(function) || kinds.sharedRead.occursIn(function)))
      continue;
    ir::promoteVariables(function);
    tieToLoops(TieFinder(function, kinds, warnings).find(), target::profileOf(options).flavour);
  }
}

} // namespace clast::transforms
