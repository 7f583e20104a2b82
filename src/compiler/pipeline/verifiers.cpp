#include "compiler/pipeline/verifiers.h"

#include "compiler/ir/call_graph.h"
#include "compiler/ir/primitives.h"
#include "compiler/lower/transforms/regularize/legality.h"
#include "support/diagnostics.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace clast::compiler {
namespace {

void report(const Instruction &instruction, StringRef what, Diagnostics &diagnostics) {
  std::string message;
  raw_string_ostream(message) << "internal error: a phase left " << what << ':' << instruction;
  diagnostics.error(ir::locationOf(instruction), message);
}

void forbid(const Module &module, Diagnostics &diagnostics, StringRef what,
            function_ref<bool(const Instruction &)> isOne) {
  for (const Function &function : module)
    for (const Instruction &instruction : instructions(function))
      if (isOne(instruction)) {
        report(instruction, what, diagnostics);
        return;
      }
}

bool isIntrinsic(const Instruction &instruction, ArrayRef<Intrinsic::ID> among) {
  const auto *call = dyn_cast<IntrinsicInst>(&instruction);
  return call && is_contained(among, call->getIntrinsicID());
}

} // namespace

void verifyPrepared(const Module &module, const Options &options, Diagnostics &diagnostics) {
  const bool hasPointers = target::allowsExtension(options, "SPV_INTEL_function_pointers");
  forbid(module, diagnostics, "a call of a kernel or through a pointer",
         [&](const Instruction &each) {
           const auto *call = dyn_cast<CallBase>(&each);
           const Function *callee = ir::definedCallee(each);
           return call &&
                  ((call->isIndirectCall() && !hasPointers) || (callee && ir::isKernel(*callee)));
         });
}

void verifySimplified(const Module &module, Diagnostics &diagnostics) {
  forbid(
      module, diagnostics, "a call that passes an image or a sampler", [](const Instruction &each) {
        return ir::definedCallee(each) && any_of(each.operand_values(), [](const Value *operand) {
                 return operand->getType()->isTargetExtTy();
               });
      });
  forbid(module, diagnostics, "a floating-point operation of the library",
         [](const Instruction &each) {
           return each.getOpcode() == Instruction::FRem ||
                  isIntrinsic(each,
                              {Intrinsic::sin, Intrinsic::cos, Intrinsic::exp, Intrinsic::exp2,
                               Intrinsic::log, Intrinsic::log2, Intrinsic::pow});
         });
}

void verifyLoweredForVulkan(const Module &module, Diagnostics &diagnostics) {
  forbid(module, diagnostics, "an operation on a pointer",
         IsaPred<GetElementPtrInst, AddrSpaceCastInst, MemIntrinsic>);
  forbid(module, diagnostics, "a primitive that SPIR-V lacks", [](const Instruction &each) {
    using enum ir::Primitive;
    std::optional<ir::PrimitiveCall> what = ir::asPrimitive(each);
    return what && !is_contained({SpirvOp, GlslOp, BuiltInVariable, SpecConstant, Element},
                                 what->primitive);
  });
}

void verifyLoweredForOpenCL(const Module &module, Diagnostics &diagnostics) {
  forbid(module, diagnostics, "an atomic instruction",
         [](const Instruction &each) { return each.isAtomic(); });
}

void verifyLegalized(const Module &module, const Options &options, Diagnostics &diagnostics) {
  const transforms::Legality legality(options);
  forbid(module, diagnostics, "arithmetic on a type that the target lacks",
         [&](const Instruction &each) {
           const Type *type =
               isa<BinaryOperator, CmpInst>(each) ? each.getOperand(0)->getType() : nullptr;
           return type && (legality.lacksInteger(type) || legality.lacksVector(type));
         });
  forbid(module, diagnostics, "an operation that the target lacks", [&](const Instruction &each) {
    return isa<FreezeInst>(each) ||
           (!legality.profile.hasSignedRemainder && each.getOpcode() == Instruction::SRem);
  });
}

void verifyBlockOrder(const Module &module, Diagnostics &diagnostics) {
  for (const Function &function : module) {
    if (function.isDeclaration())
      continue;
    const DominatorTree dominators(const_cast<Function &>(function));
    SmallPtrSet<const BasicBlock *, 32> earlier;
    for (const BasicBlock &block : function) {
      const DomTreeNode *node = dominators.getNode(&block);
      if (node && node->getIDom() && !earlier.contains(node->getIDom()->getBlock())) {
        report(*block.getTerminator(), "a block ahead of its dominator", diagnostics);
        return;
      }
      earlier.insert(&block);
    }
  }
}

void verifyStructured(const Module &module, const ir::Structure &structure,
                      Diagnostics &diagnostics) {
  verifyBlockOrder(module, diagnostics);
  SmallPtrSet<const BasicBlock *, 32> exits;
  for (const auto &[header, construct] : structure) {
    exits.insert(construct.merge);
    if (construct.continueTarget)
      exits.insert(construct.continueTarget);
  }
  forbid(module, diagnostics, "a branch outside the structure", [&](const Instruction &each) {
    if (!each.isTerminator() || structure.contains(each.getParent()))
      return false;
    SmallPtrSet<const BasicBlock *, 2> onward;
    for (const BasicBlock *target : successors(&each))
      if (!exits.contains(target))
        onward.insert(target);
    return onward.size() > 1;
  });
}

} // namespace clast::compiler
