#include "clast/options.h"
#include "compiler/ir/call_graph.h"
#include "compiler/ir/conventions.h"
#include "compiler/ir/decorations.h"
#include "compiler/lower/kernel/kernel.h"
#include "compiler/lower/transforms/prepare_program.h"
#include "options/profile.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace clast::kernel {
namespace {

/// Constructors become kernels. SPIR-V 1.0 cannot say that they are to run before the others, so
/// there the host must see to it.
void markConstructors(Module &module, const Options &options) {
  const GlobalVariable *list = module.getNamedGlobal("llvm.global_ctors");
  if (!list || !list->hasInitializer())
    return;
  for (const Value *entry : list->getInitializer()->operand_values()) {
    auto *constructor =
        dyn_cast<Function>(cast<Constant>(entry)->getAggregateElement(1)->stripPointerCasts());
    if (!constructor)
      continue;
    constructor->setCallingConv(CallingConv::SPIR_KERNEL);
    if (target::profileOf(options).spirvVersion >= spirvVersion(1, 1))
      ir::addExecutionMode(*constructor, {spv::ExecutionModeInitializer});
  }
}

GlobalValue::LinkageTypes linkageOf(const GlobalObject &global, const Options &options) {
  const auto *function = dyn_cast<Function>(&global);
  if (global.isDeclaration() || (function && ir::isKernel(*function)))
    return GlobalValue::ExternalLinkage;
  // Clang exports each kernel's body a second time, as a plain function.
  if (global.hasLocalLinkage() || !global.hasName() || global.hasAvailableExternallyLinkage() ||
      global.getName().starts_with("__clang_ocl_kern_imp_"))
    return GlobalValue::InternalLinkage;
  if ((global.hasLinkOnceODRLinkage() || global.hasWeakODRLinkage()) &&
      target::allowsExtension(options, "SPV_KHR_linkonce_odr"))
    return GlobalValue::LinkOnceODRLinkage;
  // Each module that needs such a function has its own copy, and two exports would clash.
  return function && global.hasLinkOnceLinkage() ? GlobalValue::InternalLinkage
                                                 : GlobalValue::ExternalLinkage;
}

/// A block's literal holds the address of its function, but Clang always calls that directly.
void forgetBlockAddresses(Function &function) {
  if (function.getName().contains("_block_invoke") && !ir::isKernel(function))
    function.replaceUsesWithIf(Constant::getNullValue(function.getType()), [](Use &use) {
      auto *call = dyn_cast<CallInst>(use.getUser());
      return !call || !call->isCallee(&use);
    });
}

} // namespace

void settleLinkage(Module &module, const Options &options) {
  markConstructors(module, options);
  for (GlobalVariable &variable : make_early_inc_range(module.globals()))
    if (variable.getName().starts_with("llvm.") && variable.use_empty())
      variable.eraseFromParent();
  for (GlobalObject &global : module.global_objects()) {
    global.setComdat(nullptr);
    global.setVisibility(GlobalValue::DefaultVisibility);
    global.setLinkage(linkageOf(global, options));
  }
  transforms::resolveAliases(module);
  for_each(module, forgetBlockAddresses);
  ir::eraseUnused(module);
}

} // namespace clast::kernel
