#include "generator/function_builder.h"

#include <algorithm>

// A helper's first parameter points at the checksum.

namespace clast::random {

const Workshop::Helper &FunctionBuilder::newHelper(bool hasBarriers) {
  FunctionBuilder callee(workshop, callDepth + 1);
  const Type *uint = types.uint();
  Variable sum = callee.addParameter(types.pointer({Space::Private, uint, 1, uint->alignment}));
  callee.checksum = [sum, uint](int) { return elementOf(load(placeOf(sum)), {literal(uint, 0)}); };
  callee.scope.add(callee.addParameter(workshop.palette.number()));
  for (unsigned count = dice.between(1, 3); count > 0; --count)
    callee.scope.add(callee.addParameter(variableType()));
  std::optional<Target> slice;
  if (hasBarriers && !scope.shared.empty()) {
    slice = dice.among(scope.shared).slice;
    callee.scope.add({load(placeOf(callee.addParameter(workshop.baseType(*slice)))), *slice});
  }

  const Type *result = dice.percent(25) ? nullptr : callee.variableType();
  callee.function.result = result;
  callee.function.noInline = dice.percent(60);
  auto leave = [&] {
    Statement statement = {Statement::Kind::Return};
    if (result)
      statement.expressions.push_back(callee.scope.value(result, 1));
    return Block{statement};
  };
  // Made before there are locals to point at.
  Block last = leave();
  callee.declareVariables(dice.below(3));
  callee.addStatements(dice.between(1, 4), hasBarriers, leave);
  append(callee.function.body, std::move(last));
  std::vector<Function> &functions = workshop.program.functions;
  functions.push_back(callee.finish());
  return workshop.helpers.emplace_back(
      Workshop::Helper{static_cast<unsigned>(functions.size() - 1), hasBarriers, slice});
}

const SharedMemory *FunctionBuilder::sharedMemoryFor(const Workshop::Helper &helper) {
  return dice.find(scope.shared,
                   [&](const SharedMemory &memory) { return memory.slice == helper.slice; });
}

bool FunctionBuilder::canCall(const Workshop::Helper &helper, const Context &context) {
  std::span<const Variable> parameters = workshop.program.functions[helper.index].parameters;
  return helper.hasBarriers <= context.isUniform && (!helper.slice || sharedMemoryFor(helper)) &&
         std::ranges::all_of(
             parameters.subspan(1, parameters.size() - 1 - helper.slice.has_value()),
             [&](const Variable &each) { return scope.canMake(each.type); });
}

Block FunctionBuilder::call(const Context &context) {
  const Workshop::Helper *old = dice.find(
      workshop.helpers, [&](const Workshop::Helper &each) { return canCall(each, context); });
  Workshop::Helper helper =
      old && dice.percent(60) ? *old : newHelper(context.isUniform && dice.percent(60));
  const Function &callee = workshop.program.functions[helper.index];
  Statement statement = {.kind = Statement::Kind::Call, .number = helper.index};
  statement.expressions.push_back(addressOf(callee.parameters[0].type, checksum(0)));
  while (statement.expressions.size() + helper.slice.has_value() < callee.parameters.size())
    statement.expressions.push_back(
        scope.value(callee.parameters[statement.expressions.size()].type, 1));
  if (helper.slice)
    statement.expressions.push_back(sharedMemoryFor(helper)->base);
  if (!callee.result)
    return {statement};

  statement.variable = declare(callee.result, std::nullopt);
  Block block = {statement};
  if (const Route *place = scope.findPlace([&](const Route &route) {
        return route.target.pointee == callee.result && !route.target.readOnly;
      }))
    block.push_back(effectOf(assign(place->make(0), load(placeOf(statement.variable)))));
  // The result has a value only from here on, so it is in scope just for a look at it.
  Scope result(dice, types, workshop.palette, scope.groupSize);
  result.add(statement.variable);
  if (const Route *seen =
          result.findPlace([](const Route &route) { return route.target.pointee->isNumber(); }))
    block.push_back(effectOf(
        update(integerOperator("($0 + $1)"), checksum(0), scope.digest(load(seen->make(0))))));
  return block;
}

} // namespace clast::random
