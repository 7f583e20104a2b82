#include "compiler/ir/grammar.h"

#include "clast/options.h"

#include <algorithm>
#include <span>

namespace clast::ir {
namespace {

#include "grammar_tables.inc"

constexpr Availability joint = {"JointMatrixINTEL", "", noVersion};
constexpr Availability cooperative = {"CooperativeMatrixKHR", "", noVersion};

// The matrix extensions, which the oldest supported grammar files lack.
constexpr InstructionInfo newerInstructions[] = {
    {"TypeCooperativeMatrixKHR", 4456, cooperative, false, true, 5, 0},
    {"CooperativeMatrixLoadKHR", 4457, cooperative, true, true, 2, ~0U << 3},
    {"CooperativeMatrixStoreKHR", 4458, cooperative, false, false, 3, ~0U << 4},
    {"CooperativeMatrixMulAddKHR", 4459, cooperative, true, true, 3, 1U << 3},
    {"TypeJointMatrixINTEL", 6119, joint, false, true, 5, 0},
    {"JointMatrixLoadINTEL", 6120, joint, true, true, 4, ~0U << 4},
    {"JointMatrixStoreINTEL", 6121, joint, false, false, 5, ~0U << 5},
    {"JointMatrixMadINTEL", 6122, joint, true, true, 3, 0},
    {"JointMatrixSUMadINTEL", 6128, joint, true, true, 3, 0},
    {"JointMatrixUSMadINTEL", 6129, joint, true, true, 3, 0},
    {"JointMatrixUUMadINTEL", 6130, joint, true, true, 3, 0},
    {"JointMatrixWorkItemLengthINTEL", 6410, joint, true, true, 1, 0},
};
constexpr Enumerant newerCapabilities[] = {
    {"CooperativeMatrixKHR", 6022, {"", "SPV_KHR_cooperative_matrix", noVersion}},
    {"JointMatrixINTEL", 6118, {"", "SPV_INTEL_joint_matrix", noVersion}},
};

/// Of several names for one value, the last is that of the extension, and knows the most.
template <class Table> auto byValue(const Table &table, uint32_t value) {
  auto found = std::ranges::find(table.rbegin(), table.rend(), value,
                                 [](const auto &row) { return row.value; });
  return found == table.rend() ? nullptr : &*found;
}

template <class Table> auto byName(const Table &table, std::string_view name) {
  auto found = std::ranges::find(table, name, [](const auto &row) { return row.name; });
  return found == std::end(table) ? nullptr : &*found;
}

static_assert(std::ranges::is_sorted(coreInstructions, {}, &InstructionInfo::value));

} // namespace

const InstructionInfo *findInstruction(uint32_t opcode) {
  const auto *found =
      std::ranges::lower_bound(coreInstructions, opcode, {}, &InstructionInfo::value);
  if (found != std::end(coreInstructions) && found->value == opcode)
    return found;
  return byValue(std::span(newerInstructions), opcode);
}

const InstructionInfo *findInstruction(std::string_view name) {
  const InstructionInfo *found = byName(coreInstructions, name);
  return found ? found : byName(newerInstructions, name);
}

const InstructionInfo *findOpenclInstruction(uint32_t number) {
  return byValue(std::span(openclInstructions), number);
}

const InstructionInfo *findOpenclInstruction(std::string_view name) {
  return byName(openclInstructions, name);
}

const Enumerant *findCapability(uint32_t value) {
  const Enumerant *found = byValue(std::span(valuesOfCapability), value);
  return found ? found : byValue(std::span(newerCapabilities), value);
}

const Enumerant *findCapability(std::string_view name) {
  const Enumerant *found = byName(valuesOfCapability, name);
  return found ? findCapability(found->value) : byName(newerCapabilities, name);
}

const Enumerant *findExecutionMode(uint32_t value) {
  return byValue(std::span(valuesOfExecutionMode), value);
}

const Enumerant *findBuiltIn(uint32_t value) {
  const auto *found = std::ranges::find(valuesOfBuiltIn, value, &Enumerant::value);
  return found == std::end(valuesOfBuiltIn) ? nullptr : found;
}

const Enumerant *findBuiltIn(std::string_view name) { return byName(valuesOfBuiltIn, name); }

} // namespace clast::ir
