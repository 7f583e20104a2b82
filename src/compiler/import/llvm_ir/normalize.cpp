#include "compiler/import/llvm_ir/normalize.h"

#include "clast/options.h"
#include "compiler/import/llvm_ir/passes.h"
#include "compiler/import/llvm_ir/rounding.h"
#include "compiler/ir/calls.h"
#include "compiler/ir/decorations.h"
#include "compiler/ir/empty_assembly.h"
#include "compiler/ir/kernel_arguments.h"
#include "compiler/ir/types.h"
#include "options/profile.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace clast::normalize {
namespace {

void checkTarget(const Module &module, Diagnostics &diagnostics) {
  const Triple &triple = module.getTargetTriple();
  if (!triple.empty() &&
      !is_contained({Triple::spir, Triple::spir64, Triple::spirv32, Triple::spirv64},
                    triple.getArch()))
    diagnostics.error({module.getSourceFileName()},
                      "the target triple '" + triple.str() +
                          "' is foreign: expected spir, spir64, spirv32 or spirv64");
  if (!module.getModuleInlineAsm().empty())
    diagnostics.error({module.getSourceFileName()}, "inline assembly is not supported");
}

/// Nothing can throw on a device, so every `invoke` returns.
void dropUnwinding(Function &function) {
  if (!function.hasPersonalityFn())
    return;
  for (BasicBlock &block : function)
    if (auto *invoke = dyn_cast<InvokeInst>(block.getTerminator()))
      changeToCall(invoke);
  EliminateUnreachableBlocks(function);
  function.setPersonalityFn(nullptr);
}

void normalizeCalls(Function &function, const Options &options, Diagnostics &diagnostics) {
  dropUnwinding(function);
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<CallBase>(&instruction)) {
      // A route refuses it too, but only for the kernels that reach it.
      if (call->isInlineAsm() && !options.skipFailingKernels &&
          options.outputFormat < OutputFormat::LlvmText)
        diagnostics.error(ir::locationOf(*call), "inline assembly is not supported, but '" +
                                                     function.getName().str() + "' has some");
      // SPIR-V has one convention, and LLVM would make a call that names another unreachable.
      else if (const Function *callee = call->getCalledFunction())
        // That of kernels allows no calls; a called kernel's body becomes a plain function.
        call->setCallingConv(ir::isKernel(*callee) ? CallingConv::SPIR_FUNC
                                                   : callee->getCallingConv());
    }
}

/// SPIR 1.2 lists each kernel with nodes such as `!{!"kernel_arg_type", !"int*"}`.
void attachKernelLists(Module &module) {
  NamedMDNode *kernels = module.getNamedMetadata("opencl.kernels");
  if (!kernels)
    return;
  for (MDNode *entry : kernels->operands()) {
    auto *kernel = entry->getNumOperands() == 0
                       ? nullptr
                       : mdconst::dyn_extract_or_null<Function>(entry->getOperand(0));
    if (!kernel || kernel->isDeclaration() || !kernel->getReturnType()->isVoidTy())
      continue;
    kernel->setCallingConv(CallingConv::SPIR_KERNEL);
    for (const MDOperand &operand : drop_begin(entry->operands())) {
      auto *list = dyn_cast_or_null<MDNode>(operand);
      auto *kind = list && list->getNumOperands() != 0
                       ? dyn_cast_or_null<MDString>(list->getOperand(0))
                       : nullptr;
      if (kind && kind->getString().contains('_'))
        kernel->setMetadata(kind->getString(),
                            MDNode::get(module.getContext(),
                                        SmallVector<Metadata *>(drop_begin(list->operands()))));
    }
  }
  kernels->eraseFromParent();
}

void verify(const Module &module, Diagnostics &diagnostics) {
  std::string problems;
  raw_string_ostream stream(problems);
  if (verifyModule(module, &stream))
    diagnostics.error({module.getSourceFileName()},
                      "invalid LLVM IR: " + StringRef(problems).take_front(1000).trim().str());
}

/// The Kernel flavour's writer does this for what it writes.
void checkDecorations(const Module &module, Diagnostics &diagnostics) {
  auto check = [&](const Value &value) {
    for (const MDNode *decoration : ir::decorationsOf(value))
      if (const uint64_t kind = *ir::numberAt(decoration, 0); !ir::isUnderstoodDecoration(kind))
        diagnostics.error({module.getSourceFileName()}, "the decoration " + std::to_string(kind) +
                                                            " of '" + value.getName().str() +
                                                            "' is not supported");
  };
  for_each(module.global_objects(), check);
  for (const Function &function : module) {
    for_each(function.args(), check);
    for (const Instruction &instruction : instructions(function))
      if (instruction.hasMetadataOtherThanDebugLoc())
        check(instruction);
  }
}

void dropVariableLocations(Module &module) {
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      instruction.dropDbgRecords();
}

void adoptConventions(Module &module, Diagnostics &diagnostics) {
  adoptDataLayout(module, diagnostics);
  retypeHandles(module, diagnostics);
  if (diagnostics.hasErrors())
    return;
  for_each(module, respellInstructions);
  respellSpirvNames(module);
  expandRareIntrinsics(module);
  for (Function &function : module)
    if (ir::isKernel(function))
      ir::completeArgumentMetadata(function);
}

} // namespace

bool adopt(Module &module, const Options &options, Diagnostics &diagnostics) {
  verify(module, diagnostics);
  if (diagnostics.hasErrors())
    return false;
  ir::replaceEmptyAssembly(module);
  checkTarget(module, diagnostics);
  attachKernelLists(module);
  for (Function &function : module)
    normalizeCalls(function, options, diagnostics);
  if (!diagnostics.hasErrors())
    adoptConventions(module, diagnostics);
  if (!diagnostics.hasErrors())
    applyRoundingModes(module, options, diagnostics);

  if (options.outputFormat < OutputFormat::LlvmText && !diagnostics.hasErrors()) {
    if (target::profileOf(options).flavour != target::Flavour::Kernel)
      checkDecorations(module, diagnostics);
    defineByteFunctions(module);
    expandSmallConversions(module);
    lowerBFloats(module, options, diagnostics);
    if (!options.variableInformation)
      dropVariableLocations(module);
  }
  return !diagnostics.hasErrors();
}

} // namespace clast::normalize
