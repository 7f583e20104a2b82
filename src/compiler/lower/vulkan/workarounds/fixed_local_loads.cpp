#include "compiler/lower/vulkan/workarounds/fixed_local_loads.h"

#include "compiler/ir/variables.h"
#include "compiler/lower/vulkan/workarounds/disguise_operands.h"
#include "options/workarounds.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

constexpr unsigned widestLoadInWords = 4;

/// Whether a value is made of constants alone, so that a driver's unrolling may leave a constant.
bool dependsOnlyOnCounters(Value *value) {
  constexpr size_t mostSteps = 16;
  SmallSetVector<Value *, mostSteps> parts;
  parts.insert(value);
  for (size_t next = 0; next < parts.size(); ++next) {
    if (isa<Constant>(parts[next]))
      continue;
    if (!isa<BinaryOperator, CastInst, PHINode>(parts[next]) || parts.size() > mostSteps)
      return false;
    parts.insert_range(cast<User>(parts[next])->operand_values());
  }
  return true;
}

bool isFixedLocalLoad(const LoadInst &load) {
  const auto *element = dyn_cast<CallInst>(load.getPointerOperand());
  const auto *array = element ? dyn_cast<GlobalVariable>(element->getArgOperand(0)) : nullptr;
  return array && element->arg_size() == 2 &&
         ir::variableInfo(*array).value_or(ir::VariableInfo()).storage ==
             spv::StorageClassWorkgroup &&
         dependsOnlyOnCounters(element->getArgOperand(1));
}

bool hasVaryingIndex(const LoadInst *load) {
  return !isa<Constant>(cast<CallInst>(load->getPointerOperand())->getArgOperand(1));
}

/// Loads merge within a block, and only if their addresses were computed there. So each block has a
/// base of its own, which keeps a driver from sharing addresses between blocks.
void rebase(ArrayRef<LoadInst *> loads, unsigned blockNumber) {
  BasicBlock &entry = loads.front()->getFunction()->getEntryBlock();
  IRBuilder<> builder(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
  Value *base = builder.CreateMul(emitUnknownZero(builder),
                                  builder.getInt32(blockNumber * widestLoadInWords));
  for (LoadInst *load : loads) {
    auto *element = cast<CallInst>(load->getPointerOperand());
    builder.SetInsertPoint(load);
    load->setOperand(LoadInst::getPointerOperandIndex(),
                     ir::emitElement(builder, element->getArgOperand(0),
                                     builder.CreateAdd(base, element->getArgOperand(1))));
    if (element->use_empty())
      element->eraseFromParent();
  }
}

} // namespace

void rebaseFixedLocalLoads(Module &module, const Workarounds &workarounds) {
  if (!target::applies(workarounds, "merge-fixed-local-loads"))
    return;
  for (Function &function : module) {
    unsigned rebased = 0;
    for (BasicBlock &block : function) {
      SmallVector<LoadInst *> loads;
      for (Instruction &instruction : block)
        if (auto *load = dyn_cast<LoadInst>(&instruction); load && isFixedLocalLoad(*load))
          loads.push_back(load);
      if (loads.size() >= widestLoadInWords || any_of(loads, hasVaryingIndex))
        rebase(loads, ++rebased);
    }
  }
}

} // namespace clast::vulkan
