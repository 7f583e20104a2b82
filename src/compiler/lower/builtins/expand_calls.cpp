#include "compiler/lower/builtins/builtins.h"
#include "compiler/lower/builtins/table.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace clast::builtins {
namespace {

/// Reads a name of C's math library, such as `erff`. Clang's `__builtin_erff` calls these, as does
/// a program that repeats a built-in's prototype.
std::optional<ir::MangledName> nameInLibm(const Function &declaration) {
  const ArrayRef<Type *> types = declaration.getFunctionType()->params();
  if (declaration.getName().starts_with("_") || types.empty() ||
      !types.front()->isFloatingPointTy())
    return std::nullopt;
  const Type *type = types.front();
  const StringRef symbol = declaration.getName();
  for (const Builtin &builtin : mathBuiltins())
    if (symbol == builtin.name || (type->isFloatTy() && symbol == (builtin.name + "f").str())) {
      ir::MangledName name = {builtin.name};
      name.parameters.assign(types.size(), ir::MangledType::floating(type->getScalarSizeInBits()));
      return name;
    }
  return std::nullopt;
}

} // namespace

void expandCallsOf(Function &declaration, const Options &options, Diagnostics &diagnostics) {
  const std::optional<ir::MangledName> inLibm = nameInLibm(declaration);
  const std::optional<Match> match =
      inLibm ? matchBuiltin(*inLibm, declaration.getFunctionType()->params())
             : matchBuiltin(declaration);
  if (match)
    replaceCalls(declaration, *match, match->builtin->vulkan, options, diagnostics);
}

void expandCalls(Module &module, const Options &options, Diagnostics &diagnostics) {
  SmallVector<Function *, 32> declarations;
  for (Function &function : module)
    if (function.isDeclaration() && !function.isIntrinsic())
      declarations.push_back(&function);
  for (Function *declaration : declarations)
    expandCallsOf(*declaration, options, diagnostics);
  for (Function *declaration : declarations)
    if (declaration->use_empty())
      declaration->eraseFromParent();
}

} // namespace clast::builtins
