#include "generator/function_builder.h"
#include "program/contention.h"

namespace clast::random {

Statement FunctionBuilder::contend(const Expression &cells, bool isUniform) {
  const Dialect &dialect = workshop.palette.dialect;
  std::vector<Idiom> idioms = dice.choose<std::vector<Idiom>>({
      {3, [&] { return lockIdioms(dialect.c11Atomics); }},
      {2, [&] { return atomicIdioms(dialect.c11Atomics); }},
      {dialect.subgroups ? 6U : 0U, [&] { return subgroupIdioms(isUniform); }},
  });
  const Type *uint = types.uint();
  Expression value = scope.number(uint, 1);
  if (dice.percent(70))
    value = apply(integerOperator("($0 + $1)"), {value, workItemId(uint, Id::Local)});
  return effectOf(addToCell(dice.among(idioms), ++workshop.lastId, cells, value));
}

Block FunctionBuilder::contendInLocalMemory() {
  using Kind = Statement::Kind;
  const Type *uint = types.uint();
  Variable array = declare(types.array(uint, cellLength), std::nullopt, Space::Local);
  Expression cell =
      addressOf(types.pointer({Space::Local, uint, cellLength, uint->alignment}), placeOf(array));
  Block block = {{.kind = Kind::Exchange, .body = {effectOf(clearCell(cell))}}};
  for (unsigned count = dice.between(1, 2); count > 0; --count)
    block.push_back(dice.percent(60)
                        ? contend(cell, true)
                        : Statement{Kind::If, {scope.condition(1)}, {contend(cell, false)}});
  Statement look = {Kind::Exchange};
  for (unsigned index = 0; index < cellLength; ++index)
    look.body.push_back(
        addToChecksum(load(elementOf(placeOf(array), {literal(uint, index), cellLength}))));
  block.push_back(look);
  return block;
}

} // namespace clast::random
