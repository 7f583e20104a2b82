#include "apps/cli/run/texel_kind.h"

#include "spirv/parser.h"

#include <map>
#include <set>

namespace clast::cli {
namespace {

using spirv::Id;

/// What a module says about its images, and which functions load them.
class ImageUses {
public:
  void add(const spirv::Instruction &instruction) {
    auto [opcode, operands] = instruction;
    if (operands.size() < 2)
      return;
    Id third = operands.size() > 2 ? operands[2] : 0;
    if (opcode == spv::OpEntryPoint)
      entryPoints[spirv::readString(operands.subspan(2))] = operands[1];
    else if (opcode == spv::OpDecorate && operands[1] == spv::DecorationDescriptorSet)
      bindings[operands[0]].set = third;
    else if (opcode == spv::OpDecorate && operands[1] == spv::DecorationBinding)
      bindings[operands[0]].binding = third;
    else if (opcode == spv::OpTypeFloat)
      kinds[operands[0]] = ScalarType::Float;
    else if (opcode == spv::OpTypeInt)
      kinds[operands[0]] = third != 0 ? ScalarType::Signed : ScalarType::Unsigned;
    else if (opcode == spv::OpTypeImage)
      imageKinds[operands[0]] = kinds[operands[1]];
    else if (opcode == spv::OpFunction)
      function = operands[1];
    else if (opcode == spv::OpFunctionCall)
      callees[function].insert(third);
    else if (opcode == spv::OpLoad && imageKinds.contains(operands[0]))
      loads[function][third] = imageKinds[operands[0]];
  }

  std::set<ScalarType::Kind> kindsOf(std::string_view kernel, DescriptorBinding image) {
    std::set<ScalarType::Kind> found;
    std::vector<Id> reached = {entryPoints[std::string(kernel)]};
    std::set<Id> seen;
    while (!reached.empty()) {
      Id next = reached.back();
      reached.pop_back();
      if (!seen.insert(next).second)
        continue;
      reached.insert(reached.end(), callees[next].begin(), callees[next].end());
      for (auto [variable, kind] : loads[next])
        if (bindings[variable].set == image.set && bindings[variable].binding == image.binding)
          found.insert(kind);
    }
    return found;
  }

private:
  std::map<std::string, Id> entryPoints;
  std::map<Id, DescriptorBinding> bindings;
  std::map<Id, ScalarType::Kind> kinds;
  std::map<Id, ScalarType::Kind> imageKinds;
  std::map<Id, std::set<Id>> callees;
  std::map<Id, std::map<Id, ScalarType::Kind>> loads;
  Id function = 0;
};

} // namespace

std::optional<ScalarType::Kind> findTexelKind(std::span<const uint32_t> module,
                                              std::string_view kernel, DescriptorBinding image,
                                              bool prefersUnsigned) {
  Result<std::vector<spirv::Instruction>> instructions = spirv::parse(module);
  if (!instructions)
    return std::nullopt;
  ImageUses uses;
  for (const spirv::Instruction &instruction : *instructions)
    uses.add(instruction);
  std::set<ScalarType::Kind> kinds = uses.kindsOf(kernel, image);
  // SPIR-V input may leave the sign to the image.
  if (kinds == std::set{ScalarType::Signed, ScalarType::Unsigned})
    return prefersUnsigned ? ScalarType::Unsigned : ScalarType::Signed;
  return kinds.size() == 1 ? std::optional(*kinds.begin()) : std::nullopt;
}

} // namespace clast::cli
