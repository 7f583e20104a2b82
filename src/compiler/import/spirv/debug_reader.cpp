#include "compiler/import/spirv/debug_reader.h"

#include "compiler/ir/debug_vocabulary.h"

#include <llvm/IR/InstIterator.h>
#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

using namespace llvm;

namespace clast::reader {
namespace {

/// Debug information that breaks its format is left out.
void tolerantly(function_ref<void()> read) {
  try {
    read();
  } catch (const Refusal &) {
    return;
  }
}

} // namespace

DebugReader::DebugReader(State &state) : state(state), builder(state.module) {
  for (const Op &op : state.index.instructions())
    if (std::optional<Entry> entry = entryOf(op);
        entry && entry->opcode() == NonSemanticShaderDebugInfo100DebugTypeComposite)
      tolerantly([&] { records[text((*entry)[0])] = op.result; });
  records.erase("");
  for (const Op &op : state.index.instructions())
    if (std::optional<Entry> entry = entryOf(op))
      tolerantly([&] { readGlobal(*entry); });
}

std::optional<DebugReader::Entry> DebugReader::entryOf(const Op &op) const {
  if (!isExtended(op))
    return std::nullopt;
  const std::string set = state.index.setOf(op);
  const bool isNonSemantic = set.starts_with("NonSemantic.Shader.DebugInfo.");
  if (!isNonSemantic && set != ir::openclDebugSet && set != "SPIRV.debug")
    return std::nullopt;
  return Entry{op, isNonSemantic};
}

void DebugReader::needUnit(DIFile *file, DICompileUnit::DebugEmissionKind kind) {
  if (unit)
    return;
  state.module.addModuleFlag(Module::Warning, "Debug Info Version", DEBUG_METADATA_VERSION);
  if (!file || file->getFilename().empty())
    file = builder.createFile("<unknown>", "");
  unit = builder.createCompileUnit(dwarf::DW_LANG_OpenCL, file, "", false, "", 0, "", kind);
}

void DebugReader::readGlobal(const Entry &entry) {
  switch (entry.opcode()) {
  case NonSemanticShaderDebugInfo100DebugCompilationUnit:
    return needUnit(as<DIFile>(entry[2]), DICompileUnit::FullDebug);
  case NonSemanticShaderDebugInfo100DebugFunction:
    if (!entry.isNonSemantic)
      descriptions[entry[9]] = entry.op.result;
    return;
  case NonSemanticShaderDebugInfo100DebugFunctionDefinition:
    descriptions[entry[1]] = entry[0];
    return;
  case NonSemanticShaderDebugInfo100DebugGlobalVariable: {
    auto *description = as<DIGlobalVariableExpression>(entry.op.result);
    if (auto *variable = dyn_cast_or_null<GlobalVariable>(state.lookup(entry[7]));
        variable && description)
      variable->addDebugInfo(description);
    return;
  }
  default: return;
  }
}

void DebugReader::beginFunction(Id id) {
  auto found = descriptions.find(id);
  auto *description = found != descriptions.end() ? as<DISubprogram>(found->second) : nullptr;
  if (description && !state.function->empty() && attached.insert(description).second)
    state.function->setSubprogram(description);
}

void DebugReader::beginBlock() {
  position = {};
  updatePosition();
}

bool DebugReader::isInFunction(const DILocation *place) const {
  return place->getInlinedAtScope()->getSubprogram() == state.function->getSubprogram();
}

void DebugReader::updatePosition() {
  state.builder.SetCurrentDebugLocation({});
  if (!position.file)
    return;
  Function &function = *state.function;
  if (!function.getSubprogram()) {
    needUnit(position.file, DICompileUnit::LineTablesOnly);
    function.setSubprogram(
        builder.createFunction(position.file, function.getName(), "", position.file, position.line,
                               builder.createSubroutineType(builder.getOrCreateTypeArray({})),
                               position.line, DINode::FlagZero, DISubprogram::SPFlagDefinition));
  }
  auto in = [&](DILocalScope *scope, DILocation *callSite) {
    if (!scope->getFilename().ends_with(position.file->getFilename()))
      scope = DILexicalBlockFile::get(state.context, scope, position.file, 0);
    return DILocation::get(state.context, position.line, position.column, scope, callSite);
  };
  DILocation *place = position.scope ? in(position.scope, position.callSite) : nullptr;
  state.builder.SetCurrentDebugLocation(
      place && isInFunction(place) ? place : in(function.getSubprogram(), nullptr));
}

void DebugReader::locateVariable(const Entry &entry) {
  auto *variable = as<DILocalVariable>(entry[0]);
  auto *expression = as<DIExpression>(entry[2]);
  if (!variable || !expression)
    return;
  DILocation *place = DILocation::get(state.context, variable->getLine(), 0, variable->getScope(),
                                      position.callSite);
  Value *value = state.lookup(entry[1]);
  if (!isInFunction(place) || !isa_and_nonnull<Constant, Argument, Instruction>(value) ||
      value->getType()->isVoidTy())
    return;
  BasicBlock *block = state.builder.GetInsertBlock();
  if (entry.opcode() == NonSemanticShaderDebugInfo100DebugValue)
    builder.insertDbgValueIntrinsic(value, variable, expression, place, block->end());
  else if (value->getType()->isPointerTy())
    builder.insertDeclare(value, variable, expression, place, block);
}

void DebugReader::readInFunction(const Entry &entry) {
  switch (entry.opcode()) {
  case NonSemanticShaderDebugInfo100DebugScope:
    position.scope = as<DILocalScope>(entry[0]);
    position.callSite = entry.size() > 1 ? as<DILocation>(entry[1]) : nullptr;
    return;
  case NonSemanticShaderDebugInfo100DebugNoScope:
    position.scope = nullptr;
    position.callSite = nullptr;
    return;
  case NonSemanticShaderDebugInfo100DebugLine:
    position.file = as<DIFile>(entry[0]);
    position.line = number(entry, 1);
    position.column = number(entry, 3);
    return;
  case NonSemanticShaderDebugInfo100DebugNoLine: position.file = nullptr; return;
  case NonSemanticShaderDebugInfo100DebugDeclare:
  case NonSemanticShaderDebugInfo100DebugValue: return locateVariable(entry);
  default: return;
  }
}

bool DebugReader::read(const Op &op) {
  const std::optional<Entry> entry = entryOf(op);
  if (!entry && op.opcode != spv::OpLine && op.opcode != spv::OpNoLine)
    return false;
  if (!state.builder.GetInsertBlock())
    return true;
  if (entry) {
    tolerantly([&] { readInFunction(*entry); });
  } else if (op.opcode == spv::OpNoLine) {
    position.file = nullptr;
  } else {
    position.file = DIFile::get(state.context, state.index.stringOf(op[0]), "");
    position.line = op[1];
    position.column = op[2];
  }
  updatePosition();
  return true;
}

/// LLVM demands a position of every call in a function that has any.
void DebugReader::endFunction() {
  if (DISubprogram *subprogram = state.function->getSubprogram())
    for (Instruction &instruction : instructions(state.function))
      if (isa<CallInst>(instruction) && !instruction.getDebugLoc())
        instruction.setDebugLoc(DILocation::get(state.context, 0, 0, subprogram));
}

void DebugReader::finish() {
  if (unit)
    builder.finalize();
}

} // namespace clast::reader
