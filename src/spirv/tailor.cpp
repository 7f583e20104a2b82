#define SPV_ENABLE_UTILITY_CODE
#include "spirv/tailor.h"

#include "spirv/rewriting.h"
#include "support/try.h"

#include <algorithm>
#include <unordered_set>

namespace clast::spirv {
namespace {

using IdSet = std::unordered_set<Id>;

std::string stringAt(const Instruction &instruction, size_t index) {
  return readString(instruction.operands.subspan(std::min(index, instruction.operands.size())));
}

Id resultOf(const Instruction &instruction) {
  bool hasResult = false;
  bool hasType = false;
  spv::HasResultAndType(instruction.opcode, &hasResult, &hasType);
  return hasResult ? operandOf(instruction, hasType ? 1 : 0) : 0;
}

IdSet functionsCalledBy(Id entry, const Instructions &instructions) {
  std::multimap<Id, Id> calls;
  Id function = 0;
  for (const Instruction &instruction : instructions) {
    if (instruction.opcode == spv::OpFunction)
      function = resultOf(instruction);
    else if (instruction.opcode == spv::OpFunctionCall)
      calls.emplace(function, operandOf(instruction, 2));
  }
  IdSet reached = {entry};
  for (std::vector<Id> pending = {entry}; !pending.empty();) {
    auto [call, end] = calls.equal_range(pending.back());
    pending.pop_back();
    for (; call != end; ++call)
      if (reached.insert(call->second).second)
        pending.push_back(call->second);
  }
  return reached;
}

/// Vulkan counts these against a pipeline's limit too. A literal may pass for a use.
IdSet unusedLocalVariables(const Instructions &instructions) {
  IdSet unused;
  for (const Instruction &instruction : instructions)
    if (instruction.opcode == spv::OpVariable &&
        operandOf(instruction, 2) == spv::StorageClassWorkgroup)
      unused.insert(resultOf(instruction));
  bool inFunctions = false;
  for (const Instruction &instruction : instructions) {
    inFunctions |= instruction.opcode == spv::OpFunction;
    if (!unused.empty() && instruction.opcode != spv::OpLine &&
        (inFunctions || instruction.opcode == spv::OpEntryPoint))
      for (uint32_t operand : instruction.operands)
        unused.erase(operand);
  }
  return unused;
}

} // namespace

Result<Words> extractEntryPoint(std::span<const uint32_t> module, std::string_view name) {
  CLAST_TRY_ASSIGN(Instructions instructions, parse(module));
  auto entryPoint = std::ranges::find_if(instructions, [&](const Instruction &instruction) {
    return instruction.opcode == spv::OpEntryPoint && stringAt(instruction, 2) == name;
  });
  if (entryPoint == instructions.end())
    return Error{"the module has no entry point named '" + std::string(name) + "'"};
  Id entry = operandOf(*entryPoint, 1);
  IdSet called = functionsCalledBy(entry, instructions);

  IdSet droppedIds;
  Instructions kept;
  bool inDroppedFunction = false;
  for (const Instruction &instruction : instructions) {
    bool dropped = inDroppedFunction;
    switch (instruction.opcode) {
    case spv::OpFunction:
      dropped = inDroppedFunction = !called.contains(resultOf(instruction));
      break;
    case spv::OpFunctionEnd: inDroppedFunction = false; break;
    case spv::OpEntryPoint: dropped = &instruction != &*entryPoint; break;
    case spv::OpExecutionMode: dropped = operandOf(instruction, 0) != entry; break;
    case spv::OpExtension: dropped = stringAt(instruction, 0) == "SPV_KHR_non_semantic_info"; break;
    case spv::OpExtInstImport:
      dropped = stringAt(instruction, 1).starts_with("NonSemantic.");
      break;
    case spv::OpExtInst: dropped |= droppedIds.contains(operandOf(instruction, 2)); break;
    default: break;
    }
    if (dropped)
      droppedIds.insert(resultOf(instruction));
    else
      kept.push_back(instruction);
  }
  droppedIds.merge(unusedLocalVariables(kept));

  Words words = headerOf(module);
  for (const Instruction &instruction : kept) {
    if (instruction.opcode == spv::OpVariable && droppedIds.contains(resultOf(instruction)))
      continue;
    bool annotates = instruction.opcode == spv::OpName || instruction.opcode == spv::OpDecorate;
    if (!annotates || !droppedIds.contains(operandOf(instruction, 0)))
      append(words, instruction);
  }
  return words;
}

Result<Words> dropTexelBufferWrites(std::span<const uint32_t> module) {
  Words words = headerOf(module);
  IdSet typesAndValues;
  CLAST_TRY_ASSIGN(auto instructions, parse(module));
  for (const Instruction &instruction : instructions) {
    bool startsWithOne = typesAndValues.contains(operandOf(instruction, 0));
    if ((instruction.opcode == spv::OpTypeImage && operandOf(instruction, 2) == spv::DimBuffer) ||
        (instruction.opcode == spv::OpLoad && startsWithOne))
      typesAndValues.insert(resultOf(instruction));
    if (instruction.opcode != spv::OpImageWrite || !startsWithOne)
      append(words, instruction);
  }
  return words;
}

} // namespace clast::spirv
