#include "compiler/lower/transforms/prepare_program.h"

#include "compiler/ir/annotations.h"
#include "compiler/ir/call_graph.h"
#include "compiler/ir/conventions.h"
#include "options/profile.h"
#include "support/limits.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace clast::transforms {
namespace {

void checkInstruction(const Instruction &instruction, const Options &options,
                      Diagnostics &diagnostics) {
  std::string problem;
  auto needs = [&](const std::string &extension, const std::string &what, const char *otherwise) {
    if (target::profileOf(options).flavour != target::Flavour::Kernel)
      problem = what + otherwise;
    else if (!target::allowsExtension(options, extension))
      problem = what + " needs --spirv-ext=+" + extension;
  };
  if (const auto *call = dyn_cast<CallBase>(&instruction)) {
    if (call->isInlineAsm())
      problem = "inline assembly is not supported";
    else if (!call->getCalledFunction())
      needs("SPV_INTEL_function_pointers",
            isa<Function>(call->getCalledOperand())
                ? "a call that does not match the function's definition"
                : "a call through a pointer",
            " is not supported");
  } else if (ir::sizingOf(instruction) == ir::Sizing::AtRunTime) {
    needs("SPV_INTEL_variable_length_array", "an array of variable size",
          " is not supported for Vulkan");
  }
  if (instruction.isTerminator() &&
      !isa<BranchInst, SwitchInst, ReturnInst, UnreachableInst>(instruction))
    problem = "computed jumps are not supported";
  if (!problem.empty())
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

bool holdsHandle(const Type *type) {
  return type->isTargetExtTy() || any_of(type->subtypes(), holdsHandle);
}

void zeroVariables(Function &function) {
  for (Instruction &instruction : instructions(function)) {
    auto *variable = dyn_cast<AllocaInst>(&instruction);
    if (!variable || holdsHandle(variable->getAllocatedType()))
      continue;
    Type *type = variable->getAllocatedType();
    IRBuilder<> builder(variable->getNextNode());
    if (type->isAggregateType() || variable->isArrayAllocation()) {
      Value *count = builder.CreateZExtOrTrunc(variable->getArraySize(), builder.getInt64Ty());
      Value *each = builder.getInt64(function.getDataLayout().getTypeAllocSize(type));
      builder.CreateMemSet(variable, builder.getInt8(0), builder.CreateMul(count, each),
                           variable->getAlign());
    } else {
      builder.CreateAlignedStore(Constant::getNullValue(type), variable, variable->getAlign());
    }
  }
}

} // namespace

void resolveAliases(Module &module) {
  for (GlobalAlias &alias : make_early_inc_range(module.aliases())) {
    alias.replaceAllUsesWith(alias.getAliasee());
    alias.eraseFromParent();
  }
}

void checkProgram(Module &module, const Options &options, Diagnostics &diagnostics) {
  std::vector<CallBase *> recursiveCalls;
  SizeChecker sizes(diagnostics);
  for (Function *function : ir::calleesFirst(ir::exportsOf(module), &recursiveCalls))
    for (Instruction &instruction : instructions(function)) {
      checkInstruction(instruction, options, diagnostics);
      sizes.check(instruction);
    }
  for (CallBase *call : recursiveCalls)
    diagnostics.error(ir::locationOf(*call), "recursion is not supported: this calls '" +
                                                 demangle(call->getCalledFunction()->getName()) +
                                                 "', which leads back here");
}

void zeroPrivateVariables(Module &module) { for_each(module, zeroVariables); }

} // namespace clast::transforms
