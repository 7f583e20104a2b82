#include "compiler/lower/vulkan/assertions.h"

#include "clast/options.h"
#include "compiler/ir/calls.h"
#include "compiler/ir/conventions.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

/// DPC++'s function has the C library's four parameters, and then the global and the local ID.
constexpr size_t firstId = 4;
constexpr size_t idCount = 6;

void printMessage(CallInst &call) {
  SmallVector<Value *> given(call.args());
  bool hasIds = given.size() == firstId + idCount;
  if (!ir::hasClasses(given, hasIds ? "ppupuuuuuu" : "ppup"))
    return;
  IRBuilder<> builder(&call);
  Value *format = builder.CreateGlobalString(
      std::string("%s:%d: %s: ") +
          (hasIds ? "global id: [%lu,%lu,%lu], local id: [%lu,%lu,%lu] " : "") +
          "Assertion `%s` failed.\n",
      "assertion", ir::Constant);
  SmallVector<Value *> arguments = {format, given[1], given[2], given[3]};
  append_range(arguments, drop_begin(given, firstId));
  arguments.push_back(given[0]);
  auto *type = FunctionType::get(builder.getInt32Ty(), {format->getType()}, true);
  builder.CreateCall(call.getModule()->getOrInsertFunction("printf", type), arguments);
}

} // namespace

void dropAssertionFallback(Module &module) {
  if (Function *function = module.getFunction("__devicelib_assert_fail")) {
    function->deleteBody();
    function->setComdat(nullptr);
  }
}

void printFailedAssertions(Module &module, const Options &options) {
  Function *printf = module.getFunction("printf");
  if (!options.interface.enablePrintf || (printf && !printf->isDeclaration()))
    return;
  for (StringRef name : {"__assert_fail", "__devicelib_assert_fail"})
    if (Function *function = module.getFunction(name); function && function->isDeclaration())
      for (CallInst *call : ir::callsTo(*function))
        printMessage(*call);
}

} // namespace clast::vulkan
