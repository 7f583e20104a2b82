#include "spirv/status_report.h"

#include "spirv/rewriting.h"

#include <algorithm>

namespace clast::spirv {
namespace {

constexpr size_t versionIndex = 1;
constexpr uint32_t version1_3 = 0x10300;
constexpr uint32_t version1_4 = 0x10400;
constexpr uint32_t bufferClass = spv::StorageClassStorageBuffer;

class Reporter {
public:
  Reporter(std::span<const uint32_t> module, const StatusReport &report)
      : words(headerOf(module)), report(report) {}

  Words run(const Instructions &instructions) {
    for (const Instruction &instruction : instructions)
      survey(instruction);
    bool decorated = false;
    bool declared = false;
    for (const Instruction &instruction : instructions) {
      bool isType = instruction.opcode >= spv::OpTypeVoid && instruction.opcode <= spv::OpTypePipe;
      if (isType && !std::exchange(decorated, true))
        decorate();
      if (instruction.opcode == spv::OpFunction && !std::exchange(declared, true))
        declare();
      copy(instruction);
      if (instruction.opcode == spv::OpFunctionEnd && &instruction == lastFunctionEnd)
        defineEntry();
    }
    return std::move(words);
  }

private:
  Id newId() { return words[idBoundIndex]++; }
  void add(spv::Op opcode, Operands operands = {}) { append(words, {opcode, operands}); }

  Id define(spv::Op opcode, Id type, Words operands) {
    Id id = newId();
    operands.insert(operands.begin(), {type, id});
    add(opcode, operands);
    return id;
  }

  Id declareType(spv::Op opcode, Words operands) {
    Id id = newId();
    operands.insert(operands.begin(), id);
    add(opcode, operands);
    return id;
  }

  void survey(const Instruction &instruction) {
    auto operand = [&](size_t index) { return operandOf(instruction, index); };
    switch (instruction.opcode) {
    case spv::OpMemoryModel: hasVulkanModel = operand(1) == spv::MemoryModelVulkan; break;
    case spv::OpEntryPoint: kernel = operand(1); break;
    case spv::OpName:
      if (!report.variable.empty() && !instruction.operands.empty() &&
          readString(instruction.operands.subspan(1)) == report.variable)
        variable = operand(0);
      break;
    case spv::OpTypeBool: boolType = operand(0); break;
    case spv::OpTypeInt:
      wordType = operand(1) == 32 && operand(2) == 0 ? operand(0) : wordType;
      break;
    case spv::OpFunction:
      if (operand(1) == kernel) {
        voidType = operand(0);
        functionType = operand(3);
      }
      break;
    case spv::OpFunctionEnd: lastFunctionEnd = &instruction; break;
    default: break;
    }
  }

  bool accessesLaunchStatus(const Instruction &access) const {
    const bool loads = access.opcode == spv::OpLoad;
    return (loads || access.opcode == spv::OpStore) && variable != 0 &&
           operandOf(access, loads ? 2 : 0) == variable &&
           (operandOf(access, loads ? 3 : 2) & spv::MemoryAccessVolatileMask) != 0;
  }

  void redirect(const Instruction &access) {
    const Id status = define(spv::OpAccessChain, wordPointer, {buffer, zero});
    if (access.opcode == spv::OpLoad)
      return add(spv::OpAtomicLoad, {wordType, operandOf(access, 1), status, scope, zero});
    append(words, access);
    define(spv::OpAtomicOr, wordType, {status, scope, zero, operandOf(access, 1)});
  }

  void copy(const Instruction &instruction) {
    spv::Op opcode = instruction.opcode;
    if (opcode != spv::OpCapability && words[versionIndex] < version1_3 &&
        !std::exchange(extended, true)) {
      Words name;
      appendString(name, "SPV_KHR_storage_buffer_storage_class");
      add(spv::OpExtension, name);
    }
    if (accessesLaunchStatus(instruction))
      return redirect(instruction);
    if (opcode != spv::OpEntryPoint && opcode != spv::OpExecutionMode &&
        opcode != spv::OpExecutionModeId)
      return append(words, instruction);
    Words operands(instruction.operands.begin(), instruction.operands.end());
    operands.at(opcode == spv::OpEntryPoint ? 1 : 0) = entry;
    if (opcode == spv::OpEntryPoint && words[versionIndex] >= version1_4)
      operands.push_back(buffer);
    add(opcode, operands);
  }

  void decorate() {
    add(spv::OpDecorate, {block, spv::DecorationBlock});
    add(spv::OpMemberDecorate, {block, 0, spv::DecorationOffset, 0});
    add(spv::OpMemberDecorate, {block, 1, spv::DecorationOffset, sizeof(uint32_t)});
    add(spv::OpDecorate, {buffer, spv::DecorationDescriptorSet, report.set});
    add(spv::OpDecorate, {buffer, spv::DecorationBinding, report.binding});
  }

  void declare() {
    boolType = boolType ? boolType : declareType(spv::OpTypeBool, {});
    wordType = wordType ? wordType : declareType(spv::OpTypeInt, {32, 0});
    add(spv::OpTypeStruct, {block, wordType, wordType});
    add(spv::OpVariable,
        {declareType(spv::OpTypePointer, {bufferClass, block}), buffer, bufferClass});
    wordPointer = declareType(spv::OpTypePointer, {bufferClass, wordType});
    auto constant = [&](uint32_t value) { return define(spv::OpConstant, wordType, {value}); };
    zero = constant(0);
    one = constant(1);
    cutLoopBit = constant(report.cutLoopBit);
    scope = constant(hasVulkanModel ? spv::ScopeQueueFamily : spv::ScopeDevice);
  }

  /// Gives the bit if the loop ends early, and otherwise 0.
  Id testLoop(Id before) {
    Id trips =
        define(spv::OpLoad, wordType, {define(spv::OpAccessChain, wordPointer, {buffer, one})});
    Id loop = newId();
    Id after = newId();
    Id done = newId();
    add(spv::OpBranch, {loop});
    add(spv::OpLabel, {loop});
    add(spv::OpIAdd,
        {wordType, done, define(spv::OpPhi, wordType, {zero, before, done, loop}), one});
    Id goesOn = define(spv::OpULessThan, boolType, {done, trips});
    add(spv::OpLoopMerge, {after, loop, spv::LoopControlDontUnrollMask});
    add(spv::OpBranchConditional, {goesOn, loop, after});
    add(spv::OpLabel, {after});
    return define(spv::OpSelect, wordType,
                  {define(spv::OpIEqual, boolType, {done, trips}), zero, cutLoopBit});
  }

  void defineEntry() {
    Id first = newId();
    Id failed = newId();
    Id last = newId();
    add(spv::OpFunction, {voidType, entry, spv::FunctionControlMaskNone, functionType});
    add(spv::OpLabel, {first});
    define(spv::OpFunctionCall, voidType, {kernel});
    Id status = report.cutLoopBit != 0 ? testLoop(first) : zero;
    if (variable)
      status =
          define(spv::OpBitwiseOr, wordType, {status, define(spv::OpLoad, wordType, {variable})});
    Id hasFailed = define(spv::OpINotEqual, boolType, {status, zero});
    add(spv::OpSelectionMerge, {last, spv::SelectionControlMaskNone});
    add(spv::OpBranchConditional, {hasFailed, failed, last});
    add(spv::OpLabel, {failed});
    define(spv::OpAtomicOr, wordType,
           {define(spv::OpAccessChain, wordPointer, {buffer, zero}), scope, zero, status});
    add(spv::OpBranch, {last});
    add(spv::OpLabel, {last});
    add(spv::OpReturn);
    add(spv::OpFunctionEnd);
  }

  Words words;
  const StatusReport &report;
  bool hasVulkanModel = false;
  bool extended = false;
  const Instruction *lastFunctionEnd = nullptr;
  Id entry = newId();
  Id block = newId();
  Id buffer = newId();
  Id kernel = 0, variable = 0;
  Id voidType = 0, functionType = 0, boolType = 0, wordType = 0, wordPointer = 0;
  Id zero = 0, one = 0, cutLoopBit = 0, scope = 0;
};

} // namespace

Result<Words> addStatusReport(std::span<const uint32_t> module, const StatusReport &report) {
  Result<Instructions> instructions = parse(module);
  if (!instructions)
    return instructions.error();
  return Reporter(module, report).run(*instructions);
}

} // namespace clast::spirv
