#include "compiler/lower/vulkan/prepare.h"

#include "clast/options.h"
#include "compiler/ir/call_graph.h"
#include "compiler/ir/primitives.h"
#include "compiler/lower/transforms/dynamic_local_memory.h"
#include "compiler/lower/transforms/prepare_program.h"
#include "compiler/lower/vulkan/indirect_calls.h"

#include <llvm/Demangle/Demangle.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

std::string quoted(const GlobalValue &global) {
  StringRef name = global.getName();
  name.consume_front("__clang_ocl_kern_imp_");
  return "'" + demangle(name) + "'";
}

/// Clang makes them kernels, for a host to launch.
void demoteConstructors(Module &module) {
  GlobalVariable *list = module.getNamedGlobal("llvm.global_ctors");
  if (!list || !list->hasInitializer())
    return;
  for (Value *entry : list->getInitializer()->operand_values())
    for (Value *member : cast<Constant>(entry)->operand_values())
      if (auto *constructor = dyn_cast<Function>(member))
        constructor->setCallingConv(CallingConv::SPIR_FUNC);
}

void internalize(Module &module) {
  transforms::resolveAliases(module);
  demoteConstructors(module);
  for (GlobalObject &global : module.global_objects()) {
    auto *function = dyn_cast<Function>(&global);
    global.setComdat(nullptr);
    if (global.isDeclaration() || global.getName() == "llvm.global_ctors")
      continue;
    global.setVisibility(GlobalValue::DefaultVisibility);
    auto *variable = dyn_cast<GlobalVariable>(&global);
    bool isForHost = function ? ir::isKernel(*function)
                              : variable && variable->hasAttribute(ir::hostNameAttribute);
    global.setLinkage(isForHost ? GlobalValue::ExternalLinkage : GlobalValue::InternalLinkage);
  }
}

/// Work-group memory belongs to no module, so a declaration is as good as a definition.
void defineLocalVariables(Module &module) {
  for (GlobalVariable &variable : module.globals()) {
    Type *type = variable.getValueType();
    if (variable.getAddressSpace() == ir::Local && variable.isDeclaration() && type->isSized() &&
        !type->isEmptyTy()) {
      variable.setInitializer(UndefValue::get(type));
      variable.setLinkage(GlobalValue::InternalLinkage);
    }
  }
}

} // namespace

void closeProgram(Module &module, const Options &options, Diagnostics &diagnostics) {
  if (options.interface.physicalStorageBuffers &&
      module.getDataLayout().getPointerSizeInBits() != 64)
    diagnostics.error({module.getSourceFileName()}, "-physical-storage-buffers needs -arch=spir64");
  internalize(module);
  ir::eraseUnused(module);
  resolveIndirectCalls(module, diagnostics);
  ir::eraseUnused(module);
  transforms::passDynamicLocalMemory(module, diagnostics);
  defineLocalVariables(module);
  transforms::checkProgram(module, options, diagnostics);
  if (options.zeroPrivateVariables && !diagnostics.hasErrors())
    transforms::zeroPrivateVariables(module);
}

void checkCallsAreDefined(Module &module, Diagnostics &diagnostics) {
  for (Function &function : module)
    if (function.isDeclaration() && !function.isIntrinsic() && !ir::asPrimitive(function))
      for (User *user : function.users())
        if (auto *call = dyn_cast<Instruction>(user))
          diagnostics.error(ir::locationOf(*call), "undefined function " + quoted(function));
}

} // namespace clast::vulkan
