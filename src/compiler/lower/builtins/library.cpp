#include "compiler/lower/builtins/library.h"
#include "support/embedded_file.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Module.h>

using namespace llvm;

CLAST_EMBEDDED_FILE(clast_builtin_library)

namespace clast::builtins {
namespace {

constexpr StringLiteral prefix = "__clast_";

/// The library starts with a line `NAME OFFSET SIZE` for each module, and then an empty line.
StringRef findBitcode(StringRef name) {
  auto [index, modules] = StringRef(clast_builtin_library()).split("\n\n");
  const size_t start = index.find(("\n" + name + " ").str());
  if (start == StringRef::npos)
    return {};
  auto [offsetText, rest] = index.drop_front(start + name.size() + 2).split(' ');
  size_t offset = 0;
  size_t size = 0;
  if (offsetText.getAsInteger(10, offset) || rest.consumeInteger(10, size))
    return {};
  return modules.substr(offset, size);
}

/// Moves what a body refers to into the program, unless it is there already. LLVM's linker would
/// first walk the whole program.
void moveReferences(Module &from, Module &to) {
  for (GlobalVariable &table : make_early_inc_range(from.globals())) {
    if (GlobalVariable *existing = to.getNamedGlobal(table.getName())) {
      table.replaceAllUsesWith(existing);
      continue;
    }
    table.removeFromParent();
    to.insertGlobalVariable(&table);
  }
  for (Function &function : make_early_inc_range(from)) {
    if (Function *existing = to.getFunction(function.getName())) {
      function.replaceAllUsesWith(existing);
      continue;
    }
    function.removeFromParent();
    to.getFunctionList().push_back(&function);
  }
}

} // namespace

Value *callLibrary(Emitter &emitter, StringRef name, Type *result, Values arguments) {
  const auto types = map_to_vector<4>(arguments, [](Value *value) { return value->getType(); });
  const bool isDouble = any_of(types, [](Type *type) { return type->isDoubleTy(); });
  const std::string symbol = (prefix + name + (isDouble ? "_f64" : "_f32")).str();
  FunctionCallee callee =
      emitter.module().getOrInsertFunction(symbol, FunctionType::get(result, types, false));
  if (auto *function = dyn_cast<Function>(callee.getCallee()); function && function->use_empty()) {
    function->setCallingConv(CallingConv::SPIR_FUNC);
    function->setDoesNotAccessMemory();
    function->setDoesNotThrow();
    function->setWillReturn();
    function->setNoSync();
  }
  CallInst *call = emitter.CreateCall(callee, arguments);
  call->setCallingConv(CallingConv::SPIR_FUNC);
  return call;
}

StringRef libraryName(const Function &function) {
  StringRef name = function.getName();
  return name.consume_front(prefix) && (name.consume_back("_f32") || name.consume_back("_f64"))
             ? name
             : StringRef();
}

bool defineFromLibrary(Function &declaration) {
  const StringRef name = declaration.getName();
  Expected<std::unique_ptr<Module>> module =
      parseBitcodeFile(MemoryBufferRef(findBitcode(name), name), declaration.getContext());
  if (!module) {
    consumeError(module.takeError());
    return false;
  }
  Function *definition = (*module)->getFunction(name);
  if (definition->getFunctionType() != declaration.getFunctionType())
    return false;

  declaration.splice(declaration.end(), definition);
  for (auto [from, to] : zip_equal(definition->args(), declaration.args()))
    from.replaceAllUsesWith(&to);
  declaration.setLinkage(GlobalValue::InternalLinkage);
  moveReferences(**module, *declaration.getParent());
  return true;
}

} // namespace clast::builtins
