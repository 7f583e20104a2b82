#include "clast/options.h"
#include "compiler/emit/kernel/kernel_writer.h"
#include "compiler/ir/call_graph.h"
#include "compiler/ir/decorations.h"
#include "compiler/ir/kernel_arguments.h"
#include "compiler/ir/types.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace clast::writer {
namespace {

/// The integers among a node's operands from `first` on.
IdList numbersIn(const MDNode *node, unsigned first = 0) {
  IdList numbers;
  for (unsigned index = first; node && index < node->getNumOperands(); ++index)
    if (auto *number = mdconst::dyn_extract_or_null<ConstantInt>(node->getOperand(index)))
      numbers.push_back(number->getLimitedValue(UINT32_MAX));
  return numbers;
}

/// SPIR-V may fuse any sum with a product, and LLVM only those that are marked.
bool forbidsContraction(const Function *function) {
  auto isExactProduct = [](const Value *term) {
    const auto *product = dyn_cast<Instruction>(term);
    return product && product->getOpcode() == Instruction::FMul && !product->hasAllowContract();
  };
  return any_of(instructions(function), [&](const Instruction &instruction) {
    // A call through a pointer may lead to any sum.
    if (const auto *call = dyn_cast<CallInst>(&instruction))
      return !call->getCalledFunction();
    return is_contained({Instruction::FAdd, Instruction::FSub}, instruction.getOpcode()) &&
           (!instruction.hasAllowContract() ||
            any_of(instruction.operand_values(), isExactProduct));
  });
}

/// By the mode and, as each width of float may have a mode of its own, that width.
using Modes = std::map<std::pair<uint32_t, uint32_t>, IdList>;

bool isForOneWidth(uint32_t mode) {
  return (mode >= spv::ExecutionModeDenormPreserve && mode <= spv::ExecutionModeRoundingModeRTZ) ||
         (mode >= spv::ExecutionModeRoundingModeRTPINTEL &&
          mode <= spv::ExecutionModeFloatingPointModeIEEEINTEL);
}

Modes modesOfAttributes(const Function &kernel) {
  Modes modes;
  auto addSizes = [&](StringRef kind, spv::ExecutionMode mode, size_t count) {
    if (IdList sizes = numbersIn(kernel.getMetadata(kind)); !sizes.empty()) {
      sizes.resize(count, 1);
      modes[{mode, 0}] = sizes;
    }
  };
  addSizes("reqd_work_group_size", spv::ExecutionModeLocalSize, 3);
  addSizes("work_group_size_hint", spv::ExecutionModeLocalSizeHint, 3);
  addSizes("intel_reqd_sub_group_size", spv::ExecutionModeSubgroupSize, 1);
  const MDNode *hint = kernel.getMetadata("vec_type_hint");
  if (auto *value = hint && hint->getNumOperands() != 0
                        ? mdconst::dyn_extract_or_null<Constant>(hint->getOperand(0))
                        : nullptr)
    if (std::optional<uint32_t> encoded = ir::vectorHintOf(value->getType()))
      modes[{spv::ExecutionModeVecTypeHint, 0}] = {*encoded};
  return modes;
}

/// Each entry of `spirv.ExecutionMode` holds a kernel, a mode and its operands.
void addListedModes(const Function &kernel, Modes &modes) {
  if (const NamedMDNode *list = kernel.getParent()->getNamedMetadata("spirv.ExecutionMode"))
    for (const MDNode *entry : list->operands())
      if (IdList numbers = numbersIn(entry, 1);
          !numbers.empty() &&
          mdconst::dyn_extract_or_null<Function>(entry->getOperand(0)) == &kernel)
        modes[{numbers[0], isForOneWidth(numbers[0]) ? numbers.back() : 0}] =
            IdList(drop_begin(numbers));
}

} // namespace

void KernelWriter::writeExecutionModes(const Function &kernel) {
  Modes modes = modesOfAttributes(kernel);
  addListedModes(kernel, modes);
  const Contraction contraction = options.spirv.contraction;
  if (contraction == Contraction::Never ||
      (contraction == Contraction::AsMarked &&
       any_of(ir::calleesFirst(const_cast<Function *>(&kernel)), forbidsContraction)))
    modes[{spv::ExecutionModeContractionOff, 0}];
  for (const auto &[key, values] : modes) {
    const uint32_t mode = key.first;
    const ir::Enumerant *known = ir::findExecutionMode(mode);
    if (ir::isHintMode(mode) && !(known && isAllowed(known->needs)))
      continue;
    if (!known) {
      report("the execution mode " + utostr(mode) + " is unknown");
      continue;
    }
    require(known->needs, "the execution mode " + std::string(known->name));
    IdList operands = {idOf(&kernel), mode};
    operands.append(values);
    builder.add(Section::ExecutionModes, spv::OpExecutionMode, operands);
  }
}

/// SPIR-V's types have no signs, names or qualifiers, which clGetKernelArgInfo reports.
void KernelWriter::writeArgumentLists(const Function &kernel) {
  if (kernel.arg_empty())
    return;
  for (StringRef kind : {"kernel_arg_type", "kernel_arg_type_qual"}) {
    std::string text = ir::argumentListPrefix(kind, kernel.getName());
    for (unsigned index = 0; index < kernel.arg_size(); ++index)
      text.append(ir::argumentMetadata(kernel, kind, index)).append(",");
    builder.string(text);
  }
}

/// The built-in variables that a kernel reaches, and from SPIR-V 1.4 on all the others too.
IdList KernelWriter::interfaceOf(const Function &kernel) {
  SetVector<const Constant *> reached;
  reached.insert(&kernel);
  auto reach = [&](const Value *value) {
    if (isa<Constant>(value) && !isa<ConstantData>(value))
      reached.insert(cast<Constant>(value));
  };
  SmallSetVector<Id, 8> variables;
  for (size_t next = 0; next < reached.size(); ++next) {
    const Constant *constant = reached[next];
    for_each(constant->operand_values(), reach);
    if (isa<GlobalVariable>(constant) && version >= spirvVersion(1, 4))
      variables.insert(idOf(constant));
    const auto *function = dyn_cast<Function>(constant);
    if (!function)
      continue;
    for (const Instruction &instruction : instructions(function))
      for_each(instruction.operand_values(), reach);
    if (auto variable = ir::parseSpirvVariable(function->getName());
        variable && function->isDeclaration())
      variables.insert(builtIns[variable->builtIn]);
  }
  return variables.takeVector();
}

void KernelWriter::writeEntryPoint(const Function &kernel) {
  spirv::Words operands = {spv::ExecutionModelKernel, idOf(&kernel)};
  spirv::appendString(operands, kernel.getName());
  append_range(operands, interfaceOf(kernel));
  builder.add(Section::EntryPoints, spv::OpEntryPoint, operands);
  writeArgumentLists(kernel);
}

} // namespace clast::writer
