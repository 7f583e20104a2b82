#pragma once

#include <cstdint>
#include <string_view>

/// The vocabulary in which OpenCL C, LLVM IR and Kernel-flavour SPIR-V say the same things.
namespace clast::ir {

/// For what is in no version of SPIR-V's core.
constexpr uint32_t noVersion = ~0U;

/// What a module needs to use something: the capability, and the version or else the extension.
struct Availability {
  std::string_view capability;
  std::string_view extension;
  /// As in a module's header.
  uint32_t version = 0x1'00'00;
};

struct Enumerant {
  std::string_view name;
  uint32_t value;
  Availability needs;
};

struct InstructionInfo {
  /// Without `Op`.
  std::string_view name;
  uint32_t value;
  Availability needs;
  bool hasType;
  bool hasResult;
  /// These two leave out the result type and the result ID. Bit n is set if operand n is no ID.
  unsigned requiredOperands;
  uint32_t literals;

  bool isLiteral(size_t operand) const { return (literals >> std::min<size_t>(operand, 31)) & 1; }
};

/// The struct of the three operands of an OpConstantPipeStorage. Pipe storage is a pointer to one.
constexpr std::string_view pipeStorageName = "spirv.ConstantPipeStorage";

/// A float of 8 bits or fewer. LLVM has no such type, so an integer holds its bits.
struct SmallFloat {
  std::string_view name;
  /// The second operand of OpTypeFloat.
  uint32_t value;
  unsigned exponentBits;
  unsigned fractionBits;
  /// How many of the highest magnitudes are no numbers: the first is infinity, unless it is the
  /// only one, and the others are NaN.
  unsigned specials;

  unsigned bits() const { return 1 + exponentBits + fractionBits; }
};

/// Each of these gives null for what the grammar lacks.
const InstructionInfo *findInstruction(uint32_t opcode);
const InstructionInfo *findInstruction(std::string_view name);
const InstructionInfo *findOpenclInstruction(uint32_t number);
const InstructionInfo *findOpenclInstruction(std::string_view name);
const Enumerant *findCapability(uint32_t value);
const Enumerant *findCapability(std::string_view name);
const Enumerant *findExecutionMode(uint32_t value);
const Enumerant *findBuiltIn(uint32_t value);
const Enumerant *findBuiltIn(std::string_view name);
const SmallFloat *findSmallFloat(uint32_t encoding);
const SmallFloat *findSmallFloat(std::string_view name);

} // namespace clast::ir
