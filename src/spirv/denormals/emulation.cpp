#define SPV_ENABLE_UTILITY_CODE
#include "spirv/denormals/emulation.h"

#include "spirv/denormals/expressions.h"
#include "spirv/denormals/formulas.h"
#include "spirv/denormals/magnitudes.h"
#include "spirv/rewriting.h"
#include "support/try.h"

#include <algorithm>

namespace clast::spirv {
namespace {

using namespace denormals;

/// In an OpSourceExtension of a module that has the emulation, or does not want it.
constexpr std::string_view settledMark = "clast.double-denormals-settled";

constexpr uint32_t mostLanes = 4;

bool needsEmulation(const Instructions &instructions) {
  auto hasDoubles = [](const Instruction &instruction) {
    return instruction.opcode == spv::OpTypeFloat && operandOf(instruction, 1) == 64;
  };
  auto isMark = [](const Instruction &instruction) {
    return instruction.opcode == spv::OpSourceExtension &&
           readString(instruction.operands) == settledMark;
  };
  return std::ranges::any_of(instructions, hasDoubles) &&
         std::ranges::none_of(instructions, isMark);
}

/// Copies a module, with calls of helpers in place of the operations that need them.
class Emulator {
public:
  explicit Emulator(Id idBound) : module(idBound) {}

  void take(const Instruction &instruction) {
    if (instruction.opcode == spv::OpFunction)
      section = Section::Functions;
    if (section == Section::Globals)
      takeGlobal(instruction);
    else if (!replace(instruction))
      module.add(section, instruction.opcode, instruction.operands);
    noteValue(instruction);
  }

  Words finish(uint32_t version, bool fusesFma) {
    for (const auto &[helper, function] : helpers) {
      module.requireCapability(spv::CapabilityInt64);
      writeHelper(module, function, helper, fusesFma);
    }
    waiveDoubleDenormals(module);
    return module.finish(version);
  }

private:
  void takeGlobal(const Instruction &instruction) {
    auto operand = [&](size_t index) { return operandOf(instruction, index); };
    module.adopt(instruction.opcode, instruction.operands);
    if (instruction.opcode == spv::OpExtInstImport && operand(0) != 0 &&
        readString(instruction.operands.subspan(1)) == "GLSL.std.450")
      glsl = operand(0);
    if (instruction.opcode == spv::OpTypeFloat && operand(1) == 64)
      lanesOfType[operand(0)] = 1;
    if (instruction.opcode == spv::OpTypeVector && lanesOfType.contains(operand(1)) &&
        operand(2) <= mostLanes)
      lanesOfType[operand(0)] = operand(2);
  }

  void noteValue(const Instruction &instruction) {
    bool hasResult = false;
    bool hasType = false;
    spv::HasResultAndType(instruction.opcode, &hasResult, &hasType);
    // The headers do not know the newest instructions.
    hasType |= classify(instruction, glsl).operation.kind != Kind::Other;
    const auto type = lanesOfType.find(operandOf(instruction, 0));
    if (!hasType || type == lanesOfType.end() || instruction.operands.size() < 2)
      return;
    lanesOfValue[instruction.operands[1]] = type->second;
    magnitudes.learn(instruction);
  }

  bool replace(const Instruction &instruction) {
    const Use use = classify(instruction, glsl);
    if (use.operation.kind == Kind::Other || !lanesOfValue.contains(use.operands[0]) ||
        magnitudes.learnIsSafe(use, instruction.operands[1]))
      return false;
    Helper helper{use.operation};
    for (Id operand : use.operands)
      helper.mayBeDenormal.push_back(magnitudes.mayBeDenormal(operand));
    Id &function = helpers[helper];
    if (function == 0)
      function = module.newId();

    Words whole = {instruction.operands[0], instruction.operands[1]};
    const uint32_t lanes = lanesOfValue[use.operands[0]];
    if (lanes == 1) {
      whole.push_back(function);
      whole.insert(whole.end(), use.operands.begin(), use.operands.end());
    } else {
      for (uint32_t lane = 0; lane < lanes; ++lane)
        whole.push_back(callForLane(function, use, lane));
    }
    module.add(section, lanes == 1 ? spv::OpFunctionCall : spv::OpCompositeConstruct, whole);
    return true;
  }

  Id callForLane(Id function, const Use &use, uint32_t lane) {
    const Id real = typeOf<double>(module);
    Words call = {function};
    for (Id operand : use.operands)
      call.push_back(module.addValue(section, spv::OpCompositeExtract, real, {operand, lane}));
    return module.addValue(section, spv::OpFunctionCall,
                           use.operation.kind == Kind::Comparison ? typeOf<bool>(module) : real,
                           call);
  }

  Builder module;
  Section section = Section::Globals;
  Id glsl = 0;
  /// Only doubles and their vectors are in these.
  std::unordered_map<Id, uint32_t> lanesOfType, lanesOfValue;
  Magnitudes magnitudes;
  std::map<Helper, Id> helpers;
};

} // namespace

Result<Words> emulateDoubleDenormals(std::span<const uint32_t> module,
                                     const FloatFeatures &doubles) {
  CLAST_TRY_ASSIGN(Instructions instructions, parse(module));
  if (!needsEmulation(instructions))
    return Words(module.begin(), module.end());
  Emulator emulator(module[idBoundIndex]);
  for (const Instruction &instruction : instructions)
    emulator.take(instruction);
  return emulator.finish(module[1], doubles.fusedFma && !doubles.fmaInstruction);
}

void waiveDoubleDenormals(Builder &module) {
  Words text;
  appendString(text, settledMark);
  module.add(Section::Strings, spv::OpSourceExtension, text);
}

} // namespace clast::spirv
