#include "compiler/pipeline/unused_types.h"

#include "clast/options.h"
#include "options/profile.h"
#include "options/workarounds.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include <set>

using namespace llvm;

namespace clast::compiler {
namespace {

/// The bits of each lane that an instruction makes, or moves through a pointer.
unsigned widthOf(const Instruction &instruction) {
  if (const auto *store = dyn_cast<StoreInst>(&instruction))
    return store->getValueOperand()->getType()->getScalarSizeInBits();
  if (const auto *copy = dyn_cast<MemIntrinsic>(&instruction))
    return 8 * std::min<unsigned>(copy->getDestAlign().valueOrOne().value(), 4);
  const auto *call = dyn_cast<CallInst>(&instruction);
  if (const Function *callee = call ? call->getCalledFunction() : nullptr;
      callee && callee->isDeclaration() && callee->getName().contains("_half"))
    return 16;
  return instruction.getType()->getScalarSizeInBits();
}

} // namespace

Options withoutUnusedTypes(Options options, const Module &module) {
  const bool avoidsAll = target::applies(options.workarounds, "avoid-unused-types");
  if (!avoidsAll && !target::prefersWithout(options, "Int64"))
    return options;
  std::set<unsigned> widths;
  for (const Function &function : module)
    for (const Instruction &instruction : instructions(function))
      widths.insert(std::min(widthOf(instruction), 64U));
  options.device.int64 &= widths.contains(64) || module.getTargetTriple().isArch64Bit();
  if (avoidsAll) {
    options.device.int8 &= widths.contains(8);
    options.device.int16 &= widths.contains(16);
  }
  return options;
}

} // namespace clast::compiler
