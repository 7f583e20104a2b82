#include "generator/function_builder.h"

namespace clast::random {

Workshop::Workshop(uint64_t seed, const Dialect &dialect, unsigned size)
    : dice(seed), program{.types = std::make_shared<Types>(),
                          .workload = {.groupSize = dice.among({2U, 3U, 4U, 5U, 7U, 9U}),
                                       .groupCount = dice.between(1, 2)}},
      types(*program.types), palette(dice, types, dialect), budget(size) {
  const Dialect &used = palette.dialect;
  program.needsOpenCl3 =
      used.genericPointers || used.programScopeVariables || used.c11Atomics || used.subgroups;
  program.mayFuse = palette.mayFuse;
  // These span several subgroups, and leave the last one partly empty.
  if (palette.hasContention && dice.percent(25))
    program.workload.groupSize = dice.among({13U, 18U, 35U});
}

Variable Workshop::newVariable(const Type *type, Space space) {
  bool isOverAligned = (type->isArray() || type->isRecord()) && dice.percent(40);
  return {++lastId, type, space, isOverAligned ? 16U : 1U};
}

const Type *Workshop::baseType(Target slice) {
  slice.count = 0;
  return types.pointer(slice);
}

FunctionBuilder::FunctionBuilder(Workshop &workshop, unsigned callDepth)
    : scope(workshop.dice, workshop.types, workshop.palette, workshop.program.workload.groupSize),
      workshop(workshop), dice(workshop.dice), types(workshop.types), callDepth(callDepth) {
  fuel = declare(types.integer(), literal(types.integer(), dice.between(2, 9)));
  for (const Variable &table : workshop.tables)
    scope.add(table, true);
  for (const SharedMemory &memory : workshop.shared)
    scope.add(memory);
}

Variable FunctionBuilder::addParameter(const Type *type) {
  return function.parameters.emplace_back(Variable{++workshop.lastId, type});
}

Variable FunctionBuilder::declare(const Type *type, std::optional<Expression> initial,
                                  Space space) {
  Statement declaration = {.kind = Statement::Kind::Declare,
                           .variable = workshop.newVariable(type, space)};
  if (initial)
    declaration.expressions.push_back(std::move(*initial));
  return declarations.emplace_back(std::move(declaration)).variable;
}

void FunctionBuilder::prepare(Statement effect) { declarations.push_back(std::move(effect)); }

const Type *FunctionBuilder::variableType() {
  Palette &palette = workshop.palette;
  return dice.choose<const Type *>({
      {4, [&] { return palette.number(); }},
      {3, [&] { return palette.plainElement(2); }},
      {6, [&] { return scope.pointerType(); }},
      {1, [&] { return palette.recordWith({scope.pointerType(), scope.pointerType()}); }},
  });
}

void FunctionBuilder::declareVariables(unsigned count) {
  for (; count > 0; --count) {
    const Type *type = dice.percent(25) ? workshop.palette.plain(2) : variableType();
    if (!type->isArray() && type->size <= 32 && dice.percent(20))
      type = types.array(type, dice.between(2, 4));
    scope.add(declare(type, scope.initialValue(type, 1)));
  }
}

void FunctionBuilder::addStatements(unsigned count, bool hasBarriers,
                                    std::function<Block()> leave) {
  this->leave = std::move(leave);
  append(function.body, hasBarriers ? block(count, {.isUniform = true, .canReturn = true})
                                    : divergentRegion(count, {.canReturn = true}));
}

Function FunctionBuilder::finish() {
  append(declarations, std::move(function.body));
  function.body = std::move(declarations);
  return std::move(function);
}

} // namespace clast::random
