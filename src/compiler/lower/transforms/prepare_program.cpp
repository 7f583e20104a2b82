#include "compiler/lower/transforms/prepare_program.h"

#include "compiler/ir/call_graph.h"
#include "compiler/ir/conventions.h"
#include "support/limits.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace clast::transforms {
namespace {

void checkInstruction(const Instruction &instruction, Diagnostics &diagnostics) {
  const char *problem = nullptr;
  if (const auto *call = dyn_cast<CallBase>(&instruction)) {
    if (call->isInlineAsm())
      problem = "inline assembly is not supported";
    else if (isa<Function>(call->getCalledOperand()) && !call->getCalledFunction())
      problem = "this call does not match the function's definition";
    else if (!call->getCalledFunction())
      problem = "a call through a pointer is not supported";
  } else if (const auto *variable = dyn_cast<AllocaInst>(&instruction)) {
    if (!isa<ConstantInt>(variable->getArraySize()))
      problem = "an array of variable size is not supported";
  }
  if (instruction.isTerminator() &&
      !isa<BranchInst, SwitchInst, ReturnInst, UnreachableInst>(instruction))
    problem = "computed jumps are not supported";
  if (problem)
    diagnostics.error(ir::locationOf(instruction), problem);
}

/// Later passes take values apart, so their sizes must be known to be bearable.
class SizeChecker {
public:
  explicit SizeChecker(Diagnostics &diagnostics) : diagnostics(diagnostics) {}

  void check(const Instruction &instruction) {
    countElements(instruction.getType(), instruction);
    for (const Value *operand : instruction.operand_values())
      if (isa<Constant>(operand))
        countElements(operand->getType(), instruction);
  }

private:
  uint64_t countElements(Type *type, const Instruction &place) {
    auto limited = [&](uint64_t count, uint64_t limit, const char *what, const char *unit) {
      if (count > limit)
        diagnostics.error(ir::locationOf(place), std::string(what) +
                                                     " has more than the limit of " +
                                                     std::to_string(limit) + " " + unit);
      return count > limit ? 1 : count;
    };
    if (type->isIntegerTy())
      limited(type->getIntegerBitWidth(), limits::integerBits, "an integer", "bits");
    if (type->getNumContainedTypes() == 0)
      return 1;
    if (auto known = counted.find(type); known != counted.end())
      return known->second;
    uint64_t count = 0;
    for (Type *member : type->subtypes())
      count += countElements(member, place);
    if (type->isArrayTy())
      count = SaturatingMultiply(count, type->getArrayNumElements());
    else if (auto *vector = dyn_cast<FixedVectorType>(type))
      count = limited(vector->getNumElements(), limits::vectorLanes, "a vector", "lanes");
    return counted[type] = limited(count, limits::instructions, "a value", "elements");
  }

  Diagnostics &diagnostics;
  DenseMap<Type *, uint64_t> counted;
};

void zeroVariables(Function &function) {
  for (Instruction &instruction : instructions(function)) {
    auto *variable = dyn_cast<AllocaInst>(&instruction);
    if (!variable || variable->getAllocatedType()->isTargetExtTy())
      continue;
    Type *type = variable->getAllocatedType();
    IRBuilder<> builder(variable->getNextNode());
    if (type->isAggregateType() || variable->isArrayAllocation())
      builder.CreateMemSet(variable, builder.getInt8(0),
                           *variable->getAllocationSize(function.getDataLayout()),
                           variable->getAlign());
    else
      builder.CreateAlignedStore(Constant::getNullValue(type), variable, variable->getAlign());
  }
}

} // namespace

void resolveAliases(Module &module) {
  for (GlobalAlias &alias : make_early_inc_range(module.aliases())) {
    alias.replaceAllUsesWith(alias.getAliasee());
    alias.eraseFromParent();
  }
}

void checkProgram(Module &module, Diagnostics &diagnostics) {
  std::vector<CallBase *> recursiveCalls;
  SizeChecker sizes(diagnostics);
  for (Function *function : ir::calleesFirst(ir::exportsOf(module), &recursiveCalls))
    for (Instruction &instruction : instructions(function)) {
      checkInstruction(instruction, diagnostics);
      sizes.check(instruction);
    }
  for (CallBase *call : recursiveCalls)
    diagnostics.error(ir::locationOf(*call), "recursion is not supported: this calls '" +
                                                 demangle(call->getCalledFunction()->getName()) +
                                                 "', which leads back here");
}

void zeroPrivateVariables(Module &module) { for_each(module, zeroVariables); }

} // namespace clast::transforms
