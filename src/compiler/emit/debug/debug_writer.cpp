#include "compiler/emit/debug/debug_writer.h"

#include "compiler/ir/debug_vocabulary.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace clast::writer {
namespace {

using spirv::Id;
using spirv::Section;

constexpr uint32_t formatVersion = 0x10000;
constexpr uint32_t dwarfVersion = 5;
/// An instruction holds a little less than 256 KiB.
constexpr size_t longestString = 200000;

std::string pathOf(const DIFile &file) {
  const bool standsAlone = file.getFilename().starts_with("/") || file.getDirectory().empty() ||
                           file.getDirectory() == ".";
  return ((standsAlone ? "" : file.getDirectory().str() + "/") + file.getFilename()).str();
}

} // namespace

DebugWriter::DebugWriter(const Module &module, spirv::Builder &builder, Style style,
                         DenseMap<const DISubprogram *, Id> definitions)
    : builder(builder), style(style), definitions(std::move(definitions)),
      set(builder.importSet(style.isNonSemantic ? ir::nonSemanticDebugSet : ir::openclDebugSet)) {
  DebugInfoFinder finder;
  finder.processModule(module);
  for (const DISubprogram *function : finder.subprograms())
    filesWithCode.insert(function->getFile());
  const DICompileUnit *first = *module.debug_compile_units_begin();
  mainFile = first->getFile();
  // Clang describes the main file twice, and the unit's copy may have another name.
  for (const DISubprogram *function : finder.subprograms())
    if (function->getFile() && function->getFile()->getChecksum() &&
        function->getFile()->getChecksum() == mainFile->getChecksum())
      mainFile = function->getFile();
  unit = add(NonSemanticShaderDebugInfo100DebugCompilationUnit,
             {number(formatVersion), number(dwarfVersion), sourceOf(mainFile),
              number(spv::SourceLanguageOpenCL_C)});
}

Id DebugWriter::add(Opcode opcode, spirv::Operands operands, Id result, Section section) {
  result = result != 0 ? result : builder.newId();
  Words words = {builder.type(spv::OpTypeVoid), result, set, opcode};
  append_range(words, operands);
  builder.add(section, spv::OpExtInst, words);
  return result;
}

uint32_t DebugWriter::number(uint32_t value) {
  return style.isNonSemantic ? builder.uintConstant(value) : value;
}

Id DebugWriter::none() {
  return noneId = noneId != 0 ? noneId : add(NonSemanticShaderDebugInfo100DebugInfoNone, {});
}

Id DebugWriter::sourceOf(const DIFile *file) {
  file = file ? file : mainFile;
  if (Id known = written.lookup(file))
    return known;
  StringRef text = filesWithCode.contains(file) ? file->getSource().value_or("") : "";
  // Only the non-semantic set can continue a text.
  if ((!style.isNonSemantic && text.size() > longestString) || text.contains('\0'))
    text = "";
  auto takePiece = [&] {
    size_t size = text.size() > longestString ? text.rfind('\n', longestString) + 1 : text.size();
    size = size != 0 ? size : longestString;
    return builder.string(std::exchange(text, text.drop_front(size)).take_front(size));
  };
  Words operands = {builder.string(pathOf(*file))};
  if (!text.empty())
    operands.push_back(takePiece());
  const Id source = add(NonSemanticShaderDebugInfo100DebugSource, operands);
  while (!text.empty())
    add(NonSemanticShaderDebugInfo100DebugSourceContinued, {takePiece()});
  return written[file] = source;
}

void DebugWriter::appendPlace(Words &words, const DIFile *file, unsigned line, Id parent) {
  words.append({sourceOf(file), number(line), number(0), parent});
}

Id DebugWriter::scopeOf(const DIScope *scope) {
  if (const auto *inOtherFile = dyn_cast_or_null<DILexicalBlockFile>(scope))
    return scopeOf(inOtherFile->getScope());
  if (!isa_and_nonnull<DISubprogram, DILexicalBlock, DINamespace>(scope))
    return unit;
  if (Id known = written.lookup(scope))
    return known;
  if (const auto *function = dyn_cast<DISubprogram>(scope)) {
    const Id id = writeFunction(*function);
    return written[scope] = id;
  }
  const auto *block = dyn_cast<DILexicalBlock>(scope);
  Words operands = {sourceOf(scope->getFile()), number(block ? block->getLine() : 0),
                    number(block ? block->getColumn() : 0), scopeOf(scope->getScope())};
  if (!block)
    operands.push_back(builder.string(scope->getName()));
  return written[scope] = add(NonSemanticShaderDebugInfo100DebugLexicalBlock, operands);
}

Id DebugWriter::writeFunction(const DISubprogram &function) {
  Words operands = {builder.string(function.getName()), writeSignature(function.getType())};
  appendPlace(operands, function.getFile(), function.getLine(), scopeOf(function.getScope()));
  const uint32_t flags =
      NonSemanticShaderDebugInfo100FlagIsDefinition |
      (function.isLocalToUnit() ? NonSemanticShaderDebugInfo100FlagIsLocal : 0U) |
      (function.isOptimized() ? NonSemanticShaderDebugInfo100FlagIsOptimized : 0U);
  operands.append(
      {builder.string(function.getLinkageName()), number(flags), number(function.getScopeLine())});
  if (!style.isNonSemantic)
    operands.push_back(definitions.contains(&function) ? definitions.lookup(&function) : none());
  return add(NonSemanticShaderDebugInfo100DebugFunction, operands);
}

Id DebugWriter::callSiteOf(const DILocation &site) {
  if (Id known = written.lookup(&site))
    return known;
  Words operands = {number(site.getLine()), scopeOf(site.getScope())};
  if (const DILocation *outer = site.getInlinedAt())
    operands.push_back(callSiteOf(*outer));
  return written[&site] = add(NonSemanticShaderDebugInfo100DebugInlinedAt, operands);
}

Id DebugWriter::variableOf(const DILocalVariable &variable) {
  if (Id known = written.lookup(&variable))
    return known;
  Words operands = {builder.string(variable.getName()), typeOf(variable.getType())};
  appendPlace(operands, variable.getFile(), variable.getLine(), scopeOf(variable.getScope()));
  operands.push_back(number(NonSemanticShaderDebugInfo100FlagIsLocal));
  if (variable.isParameter())
    operands.push_back(number(variable.getArg()));
  return written[&variable] = add(NonSemanticShaderDebugInfo100DebugLocalVariable, operands);
}

Id DebugWriter::expressionOf(const DIExpression *expression) {
  if (Id known = written.lookup(expression))
    return known;
  // Clang starts with the variable's address space, which SPIR-V's pointer has in its type.
  ArrayRef<uint64_t> rest = expression->getElements();
  if (rest.size() >= 4 && rest[0] == dwarf::DW_OP_constu && rest[2] == dwarf::DW_OP_swap &&
      rest[3] == dwarf::DW_OP_xderef)
    rest = rest.drop_front(4);
  // Vulkan's debuggers would take the operand for the whole value.
  if (!style.hasExpressions && !rest.empty())
    return 0;
  Words steps;
  for (const DIExpression::ExprOperand &step :
       DIExpression::get(expression->getContext(), rest)->expr_ops()) {
    const auto *known = find(ir::debugOperations, step.getOp());
    if (known == std::end(ir::debugOperations))
      return 0;
    Words operands = {number(known - ir::debugOperations)};
    for (unsigned index = 0; index < step.getNumArgs(); ++index) {
      if (!isUInt<32>(step.getArg(index)))
        return 0;
      operands.push_back(number(step.getArg(index)));
    }
    steps.push_back(add(NonSemanticShaderDebugInfo100DebugOperation, operands));
  }
  return written[expression] = add(NonSemanticShaderDebugInfo100DebugExpression, steps);
}

void DebugWriter::describe(const DIGlobalVariable &description, Id variable) {
  Words operands = {builder.string(description.getName()), typeOf(description.getType())};
  appendPlace(operands, description.getFile(), description.getLine(),
              scopeOf(description.getScope()));
  operands.append(
      {builder.string(description.getLinkageName()), variable != 0 ? variable : none(),
       number(NonSemanticShaderDebugInfo100FlagIsDefinition |
              (description.isLocalToUnit() ? NonSemanticShaderDebugInfo100FlagIsLocal : 0U))});
  add(NonSemanticShaderDebugInfo100DebugGlobalVariable, operands);
}

void DebugWriter::beginFunction(const DISubprogram &function) {
  const Id description = scopeOf(&function);
  if (style.isNonSemantic)
    add(NonSemanticShaderDebugInfo100DebugFunctionDefinition,
        {description, definitions.lookup(&function)}, 0, Section::Functions);
}

void DebugWriter::moveTo(const DILocation &next) {
  if (place == &next)
    return;
  if (!place || place->getScope() != next.getScope() ||
      place->getInlinedAt() != next.getInlinedAt()) {
    Words operands = {scopeOf(next.getScope())};
    if (const DILocation *site = next.getInlinedAt())
      operands.push_back(callSiteOf(*site));
    add(NonSemanticShaderDebugInfo100DebugScope, operands, 0, Section::Functions);
  }
  if (style.isNonSemantic && next.getLine() != 0) {
    const uint32_t line = number(next.getLine());
    const uint32_t column = number(next.getColumn());
    add(NonSemanticShaderDebugInfo100DebugLine,
        {sourceOf(next.getFile()), line, line, column, column}, 0, Section::Functions);
  }
  place = &next;
}

void DebugWriter::locate(const DbgVariableRecord &record, Id value) {
  const Id variable = variableOf(*record.getVariable());
  const Id expression = expressionOf(record.getExpression());
  const bool isKnown = value != 0 && expression != 0;
  if (record.isDbgDeclare() && !isKnown)
    return;
  moveTo(*record.getDebugLoc());
  if (isKnown)
    add(record.isDbgDeclare() ? NonSemanticShaderDebugInfo100DebugDeclare
                              : NonSemanticShaderDebugInfo100DebugValue,
        {variable, value, expression}, 0, Section::Functions);
  else // A debugger must not go on showing the value before.
    add(NonSemanticShaderDebugInfo100DebugValue,
        {variable, builder.constant(spv::OpUndef, builder.uintType()),
         expressionOf(DIExpression::get(record.getVariable()->getContext(), {}))},
        0, Section::Functions);
}

} // namespace clast::writer
