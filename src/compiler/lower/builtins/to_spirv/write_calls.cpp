#include "clast/options.h"
#include "compiler/lower/builtins/builtins.h"
#include "compiler/lower/builtins/to_spirv/instructions.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace clast::builtins {
namespace {

void writeCallsOf(Function &declaration, const Options &options, Diagnostics &diagnostics) {
  const std::optional<ir::SpirvFunction> spirv = ir::parseSpirvFunction(declaration.getName());
  if (spirv)
    adaptSpirvCalls(declaration, *spirv);
  // Under either name, printf's strings may have to move.
  const std::optional<Match> match =
      spirv && spirv->instruction->name == "printf"
          ? matchBuiltin({"printf"}, declaration.getFunctionType()->params())
          : matchBuiltin(declaration);
  if (match)
    replaceCalls(declaration, *match, match->builtin->form.write, options, diagnostics);
}

} // namespace

void writeAsSpirvCalls(Module &module, const Options &options, Diagnostics &diagnostics) {
  readSpirvVariables(module, diagnostics);
  // Its instruction would need an extension or SPIR-V 1.6.
  Options plain = options;
  plain.device.integerDotProduct = false;
  SmallVector<Function *> declarations;
  for (Function &function : module)
    if (function.isDeclaration() && !function.isIntrinsic())
      declarations.push_back(&function);
  for (Function *declaration : declarations)
    writeCallsOf(*declaration, plain, diagnostics);
  for (Function &function : module)
    lowerAtomicInstructions(function, options, diagnostics);
}

} // namespace clast::builtins
