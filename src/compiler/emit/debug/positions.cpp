// Where in a function the writer says what the source has.

#include "clast/options.h"
#include "compiler/emit/debug/debug_writer.h"
#include "compiler/emit/module_writer.h"
#include "options/profile.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace clast::writer {

void ModuleWriter::beginDebugInformation(ArrayRef<const Function *> functions) {
  if (!options.variableInformation ||
      none_of(module.debug_compile_units(), [](const DICompileUnit *unit) {
        return unit->getEmissionKind() == DICompileUnit::FullDebug;
      }))
    return;
  const bool isKernel = target::profileOf(options).flavour == target::Flavour::Kernel;
  const DebugWriter::Style style = {
      !isKernel || options.spirv.debugFormat == DebugFormat::NonSemantic100, isKernel};
  if (style.isNonSemantic)
    builder.requireExtension("SPV_KHR_non_semantic_info");
  DenseMap<const DISubprogram *, Id> definitions;
  for (const Function *function : functions)
    if (function->getSubprogram())
      definitions[function->getSubprogram()] = idOf(function);
  debug = std::make_shared<DebugWriter>(module, builder, style, std::move(definitions));

  // For Vulkan, memory has been rearranged, so no variable stands for one of the source.
  DenseMap<const DIGlobalVariable *, Id> variables;
  for (const GlobalVariable &variable : module.globals()) {
    SmallVector<DIGlobalVariableExpression *> descriptions;
    variable.getDebugInfo(descriptions);
    for (const DIGlobalVariableExpression *description : descriptions)
      variables[description->getVariable()] = isKernel ? idOf(&variable) : 0;
  }
  for (const DICompileUnit *unit : module.debug_compile_units())
    for (const DIGlobalVariableExpression *description : unit->getGlobalVariables())
      debug->describe(*description->getVariable(), variables.lookup(description->getVariable()));
}

void ModuleWriter::writeLine(const Instruction &instruction) {
  const DILocation *line = instruction.getDebugLoc();
  if (!options.lineInformation || !line || isa<PHINode, AllocaInst>(instruction))
    return;
  if (debug)
    debug->moveTo(*line);
  if (line == currentLine || line->getLine() == 0)
    return;
  currentLine = line;
  add(spv::OpLine, {builder.string(line->getFilename()), line->getLine(), line->getColumn()});
}

/// Passes take no care that a record's value stays legal, or that it dominates the record.
Id ModuleWriter::locationOf(const DbgVariableRecord &record, const DominatorTree &dominators) {
  const Value *value = record.hasArgList() || record.isKillLocation() ? nullptr : record.getValue();
  const bool hasPointers = target::profileOf(options).flavour == target::Flavour::Kernel;
  if (!value || (!hasPointers && value->getType()->isPointerTy()))
    return 0;
  if (const auto *parameter = dyn_cast<llvm::Argument>(value))
    return parameter->getParent() == record.getFunction() ? idOf(value) : 0;
  const auto *instruction = dyn_cast<Instruction>(value);
  const auto *variable = dyn_cast<AllocaInst>(value);
  if (record.isDbgDeclare() && !(variable && variable->isStaticAlloca()))
    return 0;
  if (!instruction)
    return isa<ConstantInt, ConstantFP>(value) &&
                   (types.contains(value->getType()) || value->getType()->isIntegerTy(32) ||
                    value->getType()->isFloatTy())
               ? idOf(value)
               : 0;
  const bool isThere = instruction->getParent() &&
                       instruction->getFunction() == record.getFunction() &&
                       ((variable && variable->isStaticAlloca()) ||
                        dominators.dominates(instruction, record.getInstruction()));
  return isThere ? idOf(value) : 0;
}

void ModuleWriter::writeVariableLocations(const Instruction &instruction,
                                          const DominatorTree &dominators) {
  if (debug && !isa<PHINode>(instruction))
    for (const DbgVariableRecord &record : filterDbgVars(instruction.getDbgRecordRange()))
      debug->locate(record, locationOf(record, dominators));
}

} // namespace clast::writer
