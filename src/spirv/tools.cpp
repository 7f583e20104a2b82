#include "spirv/tools.h"

#include "clast/options.h"
#include "spirv/fma.h"
#include "spirv/rewriting.h"

#include <spirv-tools/libspirv.hpp>

#include <algorithm>
#include <optional>

namespace clast::spirv {
namespace {

spv_target_env environmentFor(Target target, uint32_t version) {
  switch (target) {
  case Target::OpenCL: return SPV_ENV_UNIVERSAL_1_6;
  case Target::OpenCL1_2: return SPV_ENV_OPENCL_1_2;
  case Target::OpenCL2_2: return SPV_ENV_OPENCL_2_2;
  default: break;
  }
  // A SPIR-V version asked for by number implies the Vulkan version that takes it.
  if (target == Target::Vulkan1_3 || version > spirvVersion(1, 5))
    return SPV_ENV_VULKAN_1_3;
  if (target == Target::Vulkan1_2 || version > spirvVersion(1, 3))
    return SPV_ENV_VULKAN_1_2;
  if (target == Target::Vulkan1_1 || version > spirvVersion(1, 0))
    return SPV_ENV_VULKAN_1_1;
  return SPV_ENV_VULKAN_1_0;
}

void keepFirstMessage(spvtools::SpirvTools &tools, std::string &first) {
  tools.SetMessageConsumer(
      [&first](spv_message_level_t, const char *, const spv_position_t &, const char *message) {
        if (first.empty())
          first = message;
      });
}

/// Two additions have the same rules as SPV_KHR_fma's instruction, which the tools may not know.
std::optional<Words> withoutFmaInstruction(std::span<const uint32_t> module) {
  Result<Instructions> instructions = parse(module);
  auto declaresIt = [](const Instruction &instruction) {
    return instruction.opcode == spv::OpCapability && operandOf(instruction, 0) == capabilityFma;
  };
  if (!instructions || std::ranges::none_of(*instructions, declaresIt))
    return std::nullopt;
  Words words = headerOf(module);
  for (const Instruction &instruction : *instructions) {
    auto operand = [&](size_t index) { return operandOf(instruction, index); };
    if (static_cast<uint32_t>(instruction.opcode) == opFma) {
      const Id partial = words[idBoundIndex]++;
      append(words, {spv::OpFAdd, {{operand(0), partial, operand(2), operand(3)}}});
      append(words, {spv::OpFAdd, {{operand(0), operand(1), partial, operand(4)}}});
    } else if (!declaresIt(instruction)) {
      append(words, instruction);
    }
  }
  return words;
}

} // namespace

Result<void> validate(std::span<const uint32_t> module, Target target) {
  const std::optional<Words> plain = withoutFmaInstruction(module);
  if (plain)
    module = *plain;
  spvtools::SpirvTools tools(environmentFor(target, module.size() > 1 ? module[1] : 0));
  std::string message;
  keepFirstMessage(tools, message);
  if (!tools.Validate(module.data(), module.size()))
    return Error{message};
  return {};
}

Result<std::string> disassemble(std::span<const uint32_t> module) {
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
  std::string message;
  keepFirstMessage(tools, message);
  std::string text;
  if (!tools.Disassemble(module.data(), module.size(), &text,
                         SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES |
                             SPV_BINARY_TO_TEXT_OPTION_INDENT))
    return Error{message};
  return text;
}

} // namespace clast::spirv
