#include "apps/cli/run/accessed_types.h"

#include "spirv/parser.h"

#include <map>
#include <set>

namespace clast::cli {
namespace {

using spirv::Id;

/// The element types of a module's variables, and which functions use them.
class VariableUses {
public:
  void add(const spirv::Instruction &instruction) {
    std::span<const uint32_t> operands = instruction.operands;
    if (operands.size() < 2)
      return;
    Id third = operands.size() > 2 ? operands[2] : 0;
    switch (instruction.opcode) {
    case spv::OpEntryPoint:
      entryPoints[spirv::readString(operands.subspan(2))] = operands[1];
      break;
    case spv::OpDecorate:
      if (operands[1] == spv::DecorationDescriptorSet)
        bindings[operands[0]].set = third;
      else if (operands[1] == spv::DecorationBinding)
        bindings[operands[0]].binding = third;
      break;
    case spv::OpTypeFloat: elements[operands[0]] = {{ScalarType::Float, operands[1] / 8}}; break;
    case spv::OpTypeInt:
      elements[operands[0]] = {
          {third != 0 ? ScalarType::Signed : ScalarType::Unsigned, operands[1] / 8}};
      break;
    case spv::OpTypeVector: elements[operands[0]] = {elements[operands[1]].scalar, third}; break;
    case spv::OpTypeImage:
    case spv::OpTypeArray:
    case spv::OpTypeRuntimeArray:
    case spv::OpTypeStruct: elements[operands[0]] = elements[operands[1]]; break;
    case spv::OpTypePointer: elements[operands[0]] = elements[third]; break;
    case spv::OpVariable: elements[operands[1]] = elements[operands[0]]; break;
    case spv::OpFunction: function = operands[1]; break;
    case spv::OpFunctionCall: callees[function].insert(third); break;
    case spv::OpLoad:
    case spv::OpAccessChain:
    case spv::OpInBoundsAccessChain:
      if (bindings.contains(third))
        uses[function].insert(third);
      break;
    default: break;
    }
  }

  std::vector<ElementType> typesAt(std::string_view kernel, DescriptorBinding place) {
    std::vector<ElementType> found;
    std::vector<Id> reached = {entryPoints[std::string(kernel)]};
    std::set<Id> seen;
    while (!reached.empty()) {
      Id next = reached.back();
      reached.pop_back();
      if (!seen.insert(next).second)
        continue;
      reached.insert(reached.end(), callees[next].begin(), callees[next].end());
      for (Id variable : uses[next])
        if (bindings[variable].set == place.set && bindings[variable].binding == place.binding)
          found.push_back(elements[variable]);
    }
    return found;
  }

private:
  std::map<std::string, Id> entryPoints;
  std::map<Id, DescriptorBinding> bindings;
  /// For types and for variables.
  std::map<Id, ElementType> elements;
  std::map<Id, std::set<Id>> callees;
  std::map<Id, std::set<Id>> uses;
  Id function = 0;
};

} // namespace

std::vector<ElementType> findAccessedTypes(std::span<const uint32_t> module,
                                           std::string_view kernel, DescriptorBinding binding) {
  Result<std::vector<spirv::Instruction>> instructions = spirv::parse(module);
  if (!instructions)
    return {};
  VariableUses uses;
  for (const spirv::Instruction &instruction : *instructions)
    uses.add(instruction);
  return uses.typesAt(kernel, binding);
}

} // namespace clast::cli
