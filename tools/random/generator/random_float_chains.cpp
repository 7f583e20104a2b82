#include "generator/function_builder.h"

#include <cmath>

// A chain such as `((x + c) - y) - c` over a few numbers with full mantissas and different sizes.
// Nearly every step rounds, so the result changes if a compiler regroups or cancels any of them.

namespace clast::random {

Block FunctionBuilder::floatChain() {
  Palette &palette = workshop.palette;
  const Type *scalar =
      types.number(Type::Kind::Float, palette.dialect.doubles && dice.percent(40) ? 64 : 32);
  const Type *type = types.withLanes(scalar, dice.percent(25) ? dice.among({2U, 3U, 4U}) : 1);
  const Type *uint = types.uint();
  const Operation &times = floatOperator("($0 * $1)");
  auto constant = [&](double mantissa, int exponent) {
    unsigned spread = scalar->bits * 3 / 8;
    exponent += static_cast<int>(dice.below(2 * spread)) - static_cast<int>(spread);
    return scope.adapt(type, literal(scalar, fromReal(*scalar, std::ldexp(mantissa, exponent))));
  };

  Block block;
  std::vector<Expression> terms;
  for (int count = 0; count < 2; ++count) {
    Expression digits =
        apply(integerOperator("($0 + $1)"), {scope.number(uint, 0), workItemId(uint, Id::Global)});
    digits = apply(integerOperator("($0 * $1)"), {digits, literal(uint, 0x9e3779b1)});
    Variable variable = declare(type, std::nullopt);
    block.push_back(effectOf(
        assign(placeOf(variable), apply(times, {scope.adapt(type, digits), constant(1, -32)}))));
    terms.push_back(load(placeOf(variable)));
    terms.push_back(constant(dice.bits(), -64));
  }

  // Where products may be fused with sums, a chain has only one of the two.
  unsigned productChance = dice.among({0U, 0U, 100U, palette.mayFuse ? 0U : 40U});
  Expression chain = terms[0];
  for (unsigned count = dice.between(2, 4); count > 0; --count) {
    const Operation &operation =
        dice.percent(productChance) ? times : floatOperator(dice.among({"($0 + $1)", "($0 - $1)"}));
    const Expression &term = dice.among(terms);
    chain = dice.percent(75) ? apply(operation, {chain, term}) : apply(operation, {term, chain});
  }
  block.push_back(addToChecksum(scope.digest(chain)));
  return block;
}

} // namespace clast::random
