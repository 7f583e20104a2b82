#include "compiler/lower/transforms/early_loads.h"

#include "compiler/ir/conventions.h"
#include "compiler/ir/primitives.h"
#include "compiler/lower/transforms/strided_updates.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace clast::transforms {
namespace {

/// Each value that is loaded early holds a register for longer.
constexpr uint64_t mostBytesAhead = 128;
constexpr size_t mostStoresPassed = 32;
constexpr size_t longestAddress = 16;

bool isFromBuffer(const LoadInst &load) {
  return load.isSimple() && load.getPointerAddressSpace() != ir::Private &&
         load.getPointerAddressSpace() != ir::Local;
}

/// A run of stores in one block, and the loads that were moved ahead of the first.
class Window {
public:
  explicit Window(AAResults &aliases) : aliases(aliases) {}

  void visit(Instruction &instruction) {
    auto *store = dyn_cast<StoreInst>(&instruction);
    auto *load = dyn_cast<LoadInst>(&instruction);
    if (store && store->isSimple()) {
      if (stores.size() == mostStoresPassed)
        close();
      stores.push_back(store);
    } else if (instruction.mayHaveSideEffects() &&
               !ir::isPrimitive(instruction, ir::Primitive::Check)) {
      close();
    } else if (load && isFromBuffer(*load) && !stores.empty()) {
      StoreInst *writer = lastWriterOf(*load);
      if (writer ? takeStoredValue(*load, *writer) : moveAhead(*load))
        return;
    }
    if (!stores.empty())
      passed.insert(&instruction);
  }

private:
  void close() {
    stores.clear();
    passed.clear();
    bytesAhead = 0;
  }

  /// Lists, operands first, the instructions that must move with one that needs `value`.
  bool collect(Value *value, SmallSetVector<Instruction *, 8> &moved, size_t depth = 0) const {
    auto *instruction = dyn_cast<Instruction>(value);
    if (!passed.contains(instruction) || moved.contains(instruction))
      return true;
    if (instruction->mayReadOrWriteMemory() || moved.size() + depth >= longestAddress ||
        !all_of(instruction->operand_values(),
                [&](Value *operand) { return collect(operand, moved, depth + 1); }))
      return false;
    moved.insert(instruction);
    return true;
  }

  StoreInst *lastWriterOf(const LoadInst &load) {
    for (StoreInst *store : reverse(stores))
      if (!areOfOneStridedUpdate(*store, load) &&
          isModSet(aliases.getModRefInfo(store, MemoryLocation::get(&load))))
        return store;
    return nullptr;
  }

  /// Unrolling `a[i] += a[i - 1]` leaves such pairs, with addresses that only look different.
  bool takeStoredValue(LoadInst &load, StoreInst &store) {
    if (load.getType() != store.getValueOperand()->getType() ||
        !aliases.isMustAlias(MemoryLocation::get(&load), MemoryLocation::get(&store)))
      return false;
    load.replaceAllUsesWith(store.getValueOperand());
    load.eraseFromParent();
    return true;
  }

  bool moveAhead(LoadInst &load) {
    SmallSetVector<Instruction *, 8> moved;
    if (!collect(load.getPointerOperand(), moved))
      return false;
    moved.insert(&load);
    for (Instruction *instruction : moved) {
      instruction->moveBefore(stores.front()->getIterator());
      passed.erase(instruction);
    }
    bytesAhead += load.getDataLayout().getTypeStoreSize(load.getType());
    if (bytesAhead >= mostBytesAhead)
      close();
    return true;
  }

  AAResults &aliases;
  SmallVector<StoreInst *> stores;
  /// What stands between the first store and the instruction that is visited.
  SmallPtrSet<const Instruction *, 32> passed;
  uint64_t bytesAhead = 0;
};

} // namespace

void loadEarly(Function &function, PassRunner &runner) {
  for (BasicBlock &block : function) {
    Window window(runner.analysis<AAManager>(function));
    for (Instruction &instruction : make_early_inc_range(block))
      window.visit(instruction);
  }
  runner.forget(function);
}

} // namespace clast::transforms
