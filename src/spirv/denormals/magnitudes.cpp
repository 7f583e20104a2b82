#include "spirv/denormals/magnitudes.h"

#include "spirv/rewriting.h"

#include <algorithm>
#include <cmath>

namespace clast::spirv::denormals {
namespace {

// Exponents of two.
constexpr int leastNormal = -1022;
constexpr int leastDenormal = -1074;
constexpr int leastFloat = -149;
constexpr int pastGreatest = 1024;
constexpr int farthestCoefficient = 200;
constexpr int precision = 53;

} // namespace

Magnitudes::Facts Magnitudes::factsOf(Id value) const {
  const auto found = known.find(value);
  return found == known.end() ? Facts() : found->second;
}

bool Magnitudes::mayBeDenormal(Id value) const { return factsOf(value).least < leastNormal; }

Magnitudes::Facts Magnitudes::commonTo(Operands values) const {
  Facts common{.least = pastGreatest, .isCoefficient = true};
  for (Id value : values) {
    common.least = std::min(common.least, factsOf(value).least);
    common.isCoefficient &= factsOf(value).isCoefficient;
  }
  return common;
}

void Magnitudes::learn(const Instruction &instruction) {
  auto operand = [&](size_t index) { return operandOf(instruction, index); };
  Facts facts;
  switch (instruction.opcode) {
  case spv::OpConstant: {
    // By its bits, as the application's thread may flush too.
    const int exponent = static_cast<int>(operand(3) >> 20 & 0x7ff) + leastNormal - 1;
    if ((operand(3) << 1 | operand(2)) == 0)
      facts.least = pastGreatest;
    else if (exponent >= leastNormal)
      facts = {exponent, std::abs(exponent) <= farthestCoefficient};
    break;
  }
  case spv::OpConstantNull: facts.least = pastGreatest; break;
  case spv::OpConvertSToF:
  case spv::OpConvertUToF: facts.least = 0; break;
  case spv::OpFConvert: facts.least = leastFloat; break;
  case spv::OpConstantComposite:
  case spv::OpCompositeConstruct: facts = commonTo(instruction.operands.subspan(2)); break;
  case spv::OpCompositeExtract:
  case spv::OpCopyObject: facts = commonTo({operand(2)}); break;
  case spv::OpSelect: facts = commonTo({operand(3), operand(4)}); break;
  default: return;
  }
  known[operand(1)] = facts;
}

/// A sum is a multiple of its terms' last places, and one with a much smaller term is near the
/// other.
bool Magnitudes::learnSum(Operands terms, Facts &sum) const {
  const Facts a = factsOf(terms[0]);
  const Facts b = factsOf(terms[1]);
  if (a.isCoefficient || b.isCoefficient) {
    sum.least = (a.isCoefficient ? a.least : b.least) - precision;
    return true;
  }
  sum.least = std::min({a.least, b.least, std::max(a.least, b.least) - precision});
  return sum.least >= leastNormal;
}

bool Magnitudes::isModerateIfDenormal(Id value, Id denormal) const {
  return !mayBeDenormal(denormal) || value == denormal || factsOf(value).isCoefficient ||
         factsOf(value).variable == denormal;
}

bool Magnitudes::learnMultiplyAdd(Operands operands, Facts &sum) const {
  const Id a = operands[0];
  const Id b = operands[1];
  const Facts addend = factsOf(operands[2]);
  if (!addend.isCoefficient) {
    const int product = factsOf(a).least + factsOf(b).least;
    sum.least = std::min(product - 2 * precision, addend.least - precision);
    return sum.least >= leastNormal && !mayBeDenormal(a) && !mayBeDenormal(b);
  }
  // A step of Horner's rule: where the variable is denormal, the product is lost beside the addend.
  sum.least = addend.least - 2 * precision - 1;
  for (auto [variable, factor] : {std::pair(a, b), {b, a}})
    if (factsOf(factor).isCoefficient || factsOf(factor).variable == variable)
      sum.variable = variable;
  return isModerateIfDenormal(a, b) && isModerateIfDenormal(b, a);
}

bool Magnitudes::learnIsSafe(const Use &use, Id result) {
  const int least = commonTo(use.operands).least;
  bool isSafe = least >= leastNormal;
  Facts facts;
  switch (use.operation.kind) {
  case Kind::Sum: isSafe = learnSum(use.operands, facts); break;
  case Kind::MultiplyAdd: isSafe = learnMultiplyAdd(use.operands, facts); break;
  case Kind::Product:
    facts.least = factsOf(use.operands[0]).least + factsOf(use.operands[1]).least;
    isSafe &= facts.least >= leastNormal;
    break;
  case Kind::SignChange:
  case Kind::Choice: facts = commonTo(use.operands); break;
  case Kind::Rounding: facts.least = 0; break;
  case Kind::Root: facts.least = least / 2 - 1; break;
  case Kind::InverseRoot: facts.least = -pastGreatest / 2 - 1; break;
  case Kind::Comparison: return isSafe;
  default: isSafe = false;
  }
  facts.least = std::clamp(facts.least, leastDenormal, pastGreatest);
  known[result] = facts;
  return isSafe;
}

} // namespace clast::spirv::denormals
