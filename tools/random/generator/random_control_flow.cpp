#include "generator/function_builder.h"

#include <set>

namespace clast::random {
namespace {

using Kind = Statement::Kind;

constexpr unsigned deepestNesting = 4;
constexpr unsigned deepestCall = 3;

} // namespace

Block FunctionBuilder::block(unsigned count, const Context &context) {
  Block block;
  for (; count > 0 && (workshop.budget > 0 || block.empty()); --count) {
    --workshop.budget;
    if (context.canGoto && dice.percent(25))
      block.push_back({.kind = Kind::Label, .number = ++workshop.lastId});
    append(block, statement(context));
  }
  return block;
}

Block FunctionBuilder::nested(Context context) {
  ++context.depth;
  return block(dice.between(1, 3), context);
}

Block FunctionBuilder::statement(const Context &context) {
  unsigned nests = context.depth < deepestNesting && workshop.budget > 0;
  unsigned uniform = context.isUniform;
  unsigned divergent = nests * !uniform;
  unsigned jumps = context.canBreak + context.canContinue + 2 * context.canGoto;
  return dice.choose<Block>({
      {24, [&] { return Block{effect()}; }},
      {workshop.palette.hasFloatChains ? 8U : 0U, [&] { return floatChain(); }},
      {cells ? 14U : 0U, [&] { return Block{contend(*cells, uniform)}; }},
      {cells ? 8 * uniform : 0, [&] { return contendInLocalMemory(); }},
      {callDepth < deepestCall ? 6 * nests : 0, [&] { return call(context); }},
      {5 * nests, [&] { return Block{branch(context)}; }},
      {4 * nests, [&] { return Block{countedLoop(context)}; }},
      {3 * divergent, [&] { return Block{fueledLoop(context)}; }},
      {2 * divergent, [&] { return Block{pointerLoop(context)}; }},
      {3 * divergent, [&] { return Block{switchStatement(context)}; }},
      {3 * jumps + (context.canReturn && context.depth > 0), [&] { return Block{jump(context)}; }},
      {14 * uniform, [&] { return Block{exchange()}; }},
      {14 * uniform * nests, [&] { return divergentRegion(dice.between(1, 3), {.depth = 1}); }},
  });
}

Block FunctionBuilder::divergentRegion(unsigned count, Context context) {
  context.canGoto = workshop.palette.hasGoto;
  Block region = block(count, context);
  region.push_back({.kind = Kind::Label, .number = ++workshop.lastId});
  connectGotos(region);
  return region;
}

void FunctionBuilder::connectGotos(Block &region) {
  std::vector<unsigned> labels;
  forEachStatement(region, [&](Statement &statement) {
    if (statement.kind == Kind::Label)
      labels.push_back(statement.number);
  });
  std::set<unsigned> passed;
  forEachStatement(region, [&](Statement &statement) {
    if (statement.kind == Kind::Label)
      passed.insert(statement.number);
    if (statement.kind != Kind::If || statement.body.back().kind != Kind::Goto)
      return;
    unsigned label = statement.body.back().number = dice.among(labels);
    if (passed.contains(label))
      statement.expressions[0] = whileFuelLasts(statement.expressions[0]);
  });
}

Expression FunctionBuilder::whileFuelLasts(Expression condition) {
  return logical(true, std::move(condition), countDown(placeOf(fuel)));
}

Expression FunctionBuilder::condition(const Context &context) {
  if (!context.isUniform)
    return scope.condition(dice.between(1, 2));
  const Type *uint = types.uint();
  Expression seed = workItemId(uint, Id::Group);
  if (!uniformCounters.empty())
    seed = apply(integerOperator("($0 + $1)"),
                 {seed, convert(uint, load(placeOf(dice.among(uniformCounters))), false)});
  return std::apply(compare, std::tuple{types.integer(), dice.among(relations), seed,
                                        literal(uint, dice.below(3))});
}

Statement FunctionBuilder::branch(const Context &context) {
  return {Kind::If,
          {condition(context)},
          nested(context),
          dice.percent(40) ? nested(context) : Block()};
}

Statement FunctionBuilder::jump(const Context &context) {
  Statement guard = {Kind::If, {condition(context)}};
  if (dice.percent(30))
    guard.body.push_back(effect());
  append(guard.body, dice.choose<Block>({
                         {3U * context.canBreak, [] { return Block{{Kind::Break}}; }},
                         {2U * context.canContinue, [] { return Block{{Kind::Continue}}; }},
                         {6U * context.canGoto, [] { return Block{{Kind::Goto}}; }},
                         {context.canReturn, leave},
                     }));
  return guard;
}

Statement FunctionBuilder::countedLoop(Context context) {
  const Type *type =
      types.withLanes(dice.percent(50) ? types.integer() : workshop.palette.integer(), 1);
  Variable counter = declare(type, literal(type, 0));
  Expression limit = literal(type, dice.between(1, 4));
  if (dice.percent(60)) {
    const Type *uint = types.uint();
    Expression seed = context.isUniform ? workItemId(uint, Id::Group) : scope.number(uint, 0);
    seed = apply(integerOperator("($0 + $1)"), {seed, literal(uint, dice.between(1, 3))});
    limit = convert(type, apply(integerOperator("($0 % $1)"), {seed, literal(uint, 5)}), false);
  }
  Statement loop = {Kind::For,
                    {assign(placeOf(counter), literal(type, 0)),
                     compare(types.integer(), "<", load(placeOf(counter)), limit),
                     increment(placeOf(counter))}};
  scope.add(counter, true);
  scope.counters.push_back(counter);
  if (context.isUniform)
    uniformCounters.push_back(counter);
  context.canBreak = context.canContinue = true;
  loop.body = nested(context);
  if (context.isUniform)
    uniformCounters.pop_back();
  scope.counters.pop_back();
  return loop;
}

Statement FunctionBuilder::fueledLoop(Context context) {
  context.canBreak = context.canContinue = true;
  return {dice.among({Kind::While, Kind::DoWhile}),
          {whileFuelLasts(condition(context))},
          nested(context)};
}

Statement FunctionBuilder::pointerLoop(Context context) {
  const Type *range = scope.pointerType(false);
  if (range->target.nullable)
    return effect();
  Target target = range->target;
  target.count = 0;
  Variable end = declare(types.pointer(target), std::nullopt);
  target.count = 1;
  Variable cursor = declare(types.pointer(target), std::nullopt);
  Expression start = assign(placeOf(cursor), castPointer(cursor.type, scope.pointer(range, 1)));
  Expression stop = assign(placeOf(end), advance(end.type, load(placeOf(cursor)),
                                                 scope.index(range->target.count + 1, 0)));
  Statement loop = {Kind::For,
                    {sequence(start, stop),
                     comparePointers(types.integer(), dice.among({"<", "!="}),
                                     load(placeOf(cursor)), load(placeOf(end))),
                     increment(placeOf(cursor))}};
  Scope::Mark outside = scope.mark();
  // Several times, so that the body is likely to use it.
  for (int copy = 0; copy < 6; ++copy)
    scope.addPointees({target, [cursor](int) { return load(placeOf(cursor)); }, 1});
  context.canBreak = context.canContinue = true;
  context.canGoto = false;
  loop.body = nested(context);
  scope.restore(outside);
  return loop;
}

Statement FunctionBuilder::switchStatement(Context context) {
  const Type *type =
      types.withLanes(types.withKind(workshop.palette.integer(), Type::Kind::Unsigned), 1);
  unsigned range = dice.between(3, 7);
  Statement statement = {
      Kind::Switch,
      {apply(integerOperator("($0 % $1)"), {scope.number(type, 1), literal(type, range)})}};
  context.canBreak = true;
  ++context.depth;
  unsigned defaultValue = dice.below(range + 2);
  for (unsigned index = 0, first = dice.below(range); index < range; ++index) {
    unsigned value = (first + index) % range;
    if (index > 0 && dice.percent(25))
      continue;
    statement.body.push_back(
        {.kind = value == defaultValue ? Kind::Default : Kind::Case, .number = value});
    if (dice.percent(25))
      continue;
    append(statement.body, block(1, context));
    if (dice.percent(60))
      statement.body.push_back({Kind::Break});
  }
  return statement;
}

} // namespace clast::random
