#include "compiler/import/spirv/lines.h"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace clast::reader {
namespace {

DISubprogram *describe(Function &function, DIFile *file, unsigned line) {
  Module &module = *function.getParent();
  bool hasUnit = !module.debug_compile_units().empty();
  DIBuilder builder(module, true, hasUnit ? *module.debug_compile_units_begin() : nullptr);
  if (!hasUnit) {
    module.addModuleFlag(Module::Warning, "Debug Info Version", DEBUG_METADATA_VERSION);
    builder.createCompileUnit(dwarf::DW_LANG_OpenCL, file, "", false, "", 0, "",
                              DICompileUnit::LineTablesOnly);
  }
  DISubprogram *subprogram =
      builder.createFunction(file, function.getName(), "", file, line,
                             builder.createSubroutineType(builder.getOrCreateTypeArray({})), line,
                             DINode::FlagZero, DISubprogram::SPFlagDefinition);
  builder.finalize();
  return subprogram;
}

} // namespace

DebugLoc readLine(State &state, const Op &line) {
  const Op &path = state.index.definition(line[0]);
  require(path.opcode == spv::OpString, "a file's name is not a string");
  DIFile *file = DIFile::get(state.context, spirv::readString(path.operands), "");
  Function &function = *state.function;
  if (!function.getSubprogram())
    function.setSubprogram(describe(function, file, line[1]));
  DILocalScope *scope = function.getSubprogram();
  if (scope->getFile() != file)
    scope = DILexicalBlockFile::get(state.context, scope, file, 0);
  return DILocation::get(state.context, line[1], line[2], scope);
}

void completeLines(Function &function) {
  if (DISubprogram *subprogram = function.getSubprogram())
    for (Instruction &instruction : instructions(function))
      if (isa<CallInst>(instruction) && !instruction.getDebugLoc())
        instruction.setDebugLoc(DILocation::get(function.getContext(), 0, 0, subprogram));
}

} // namespace clast::reader
