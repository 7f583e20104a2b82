#include "compiler/ir/grammar.h"

#include "clast/options.h"
#include "compiler/ir/newer_grammar.h"

#include <algorithm>
#include <span>

namespace clast::ir {
namespace {

#include "grammar_tables.inc"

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
  const Enumerant *found = byValue(std::span(valuesOfExecutionMode), value);
  return found ? found : byValue(std::span(newerExecutionModes), value);
}

const Enumerant *findBuiltIn(uint32_t value) {
  const auto *found = std::ranges::find(valuesOfBuiltIn, value, &Enumerant::value);
  return found == std::end(valuesOfBuiltIn) ? byValue(std::span(newerBuiltIns), value) : found;
}

const Enumerant *findBuiltIn(std::string_view name) {
  const Enumerant *found = byName(valuesOfBuiltIn, name);
  return found ? found : byName(newerBuiltIns, name);
}

const SmallFloat *findSmallFloat(uint32_t encoding) {
  return byValue(std::span(smallFloats), encoding);
}

const SmallFloat *findSmallFloat(std::string_view name) { return byName(smallFloats, name); }

} // namespace clast::ir
