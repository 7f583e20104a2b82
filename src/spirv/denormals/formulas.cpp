#include "spirv/denormals/formulas.h"

#include "spirv/denormals/expressions.h"

#include <functional>

// Where a denormal is near, an operation is done on numbers that are `scale` times as large, and
// its result is rounded to what a denormal can hold. Only bits tell a denormal from zero, and never
// by a test for zero, of which a driver's optimizer makes a comparison of doubles.
namespace clast::spirv::denormals {
namespace {

constexpr uint64_t bitsOfConstant(double value) { return std::bit_cast<uint64_t>(value); }

constexpr double scale = 0x1p200;
constexpr double rootOfScale = 0x1p100;
constexpr double leastNormal = 0x1p-1022;
/// Adding this to a scaled magnitude below it rounds that as a denormal, and leaves the denormal's
/// bits in the fraction.
constexpr double anchor = leastNormal * scale;
constexpr double halfStep = anchor * 0x1p-53;

/// A term of this size hides a denormal beside it, and their sum is none.
constexpr double hidesDenormals = 0x1p-959;

constexpr uint64_t signBit = uint64_t{1} << 63;
constexpr uint64_t normalBits = bitsOfConstant(leastNormal);
constexpr uint64_t fractionBits = normalBits - 1;
constexpr uint64_t infinityBits = signBit - normalBits;
constexpr uint64_t anchorBits = bitsOfConstant(anchor);

Bits sizeOf(Real x) { return bitsOf(x) & ~signBit; }
Bits signOf(Real x) { return bitsOf(x) & signBit; }
Real withSign(Bits size, Bits sign) { return fromBits(size | sign); }
Flag isBelow(Real x, double bound) { return sizeOf(x) < bitsOfConstant(bound); }
Flag isFinite(Real x) { return sizeOf(x) < infinityBits; }
Flag isDenormal(Real x) { return sizeOf(x) - 1 < fractionBits; }

/// Overflows for large numbers.
Real scaleUp(Bits size) {
  return select(size < normalBits, fromBits(size | anchorBits) - anchor, fromBits(size) * scale);
}

Real scaleUp(Real x) { return withSign(bitsOf(scaleUp(sizeOf(x))), signOf(x)); }

/// `anchored` is the magnitude plus `anchor`, rounded once.
Bits scaleDown(Real magnitude, Real anchored) {
  return select(bitsOf(magnitude) < anchorBits, bitsOf(anchored) - anchorBits,
                bitsOf(magnitude * (1 / scale)));
}

/// For a number that has not been rounded before.
Real scaleDown(Real x) {
  const Real magnitude = fromBits(sizeOf(x));
  return withSign(scaleDown(magnitude, magnitude + anchor), signOf(x));
}

/// For a magnitude that has been rounded, and so may lie halfway between two denormals although the
/// exact one does not. `lost` has the sign of what that rounding took away.
Bits scaleDownRounded(Real magnitude, Real lost) {
  const Real anchored = magnitude + anchor;
  const Bits rest = bitsOf(magnitude - (anchored - anchor));
  const Real towardExact = withSign(rest.constant(bitsOfConstant(halfStep)), signOf(lost));
  const Flag tookWrongSide = equals(rest, bitsOf(towardExact)) & (sizeOf(lost) >= normalBits);
  return scaleDown(magnitude,
                   select(tookWrongSide, anchored + (towardExact + towardExact), anchored));
}

/// The number itself, or for a denormal a tiny normal number of the same sign.
Real nonzero(Real x) { return select(isDenormal(x), fromBits(bitsOf(x) | normalBits), x); }

/// A signed integer that is ordered as the number is.
Bits rankOf(Real x) {
  const Bits bits = bitsOf(x);
  return select(bits < signBit, bits, bits.constant(signBit) - bits);
}

class Formulas {
public:
  Formulas(Builder &module, const Helper &helper, bool fusesFma, std::vector<Real> operands)
      : module(module), helper(helper), fusesFma(fusesFma), x(std::move(operands)),
        entry(module.newId()) {
    module.add(Section::Functions, spv::OpLabel, {entry});
  }

  Id result() {
    switch (helper.operation.kind) {
    case Kind::Sum: return sum().id;
    case Kind::Product: return product().id;
    case Kind::Quotient: return quotient().id;
    case Kind::MultiplyAdd: return multiplyAdd().id;
    case Kind::Comparison: return comparison().id;
    case Kind::SignChange: return signChange().id;
    case Kind::Choice: return choice().id;
    case Kind::Rounding: return native({nonzero(x[0])}).id;
    case Kind::Root: return root(1 / rootOfScale).id;
    case Kind::InverseRoot: return root(rootOfScale).id;
    case Kind::GroupProduct: return groupProduct().id;
    default: return scaledUnlessLarge(native(x)).id;
    }
  }

private:
  Real emit(const Operation &operation, const std::vector<Real> &operands) const {
    Words words = operation.before;
    for (Real operand : operands)
      words.push_back(operand.id);
    words.insert(words.end(), operation.after.begin(), operation.after.end());
    return x[0].emit<double>(operation.opcode, words);
  }

  Real native(const std::vector<Real> &operands) const { return emit(helper.operation, operands); }

  Real extended(GLSLstd450 number, const std::vector<Real> &operands) const {
    return emit({.opcode = spv::OpExtInst, .before = {module.importSet("GLSL.std.450"), number}},
                operands);
  }

  Flag orDenormalOperand(Flag risk) const {
    for (size_t index = 0; index < x.size(); ++index)
      if (helper.mayBeDenormal[index])
        risk = risk | isDenormal(x[index]);
    return risk;
  }

  /// `usual`, or in the rare case of `risk`, `careful`.
  Real guard(Real usual, Flag risk, const std::function<Real()> &careful) const {
    const Id rare = module.newId();
    const Id merge = module.newId();
    module.add(Section::Functions, spv::OpSelectionMerge,
               {merge, spv::SelectionControlDontFlattenMask});
    module.add(Section::Functions, spv::OpBranchConditional, {risk.id, rare, merge});
    module.add(Section::Functions, spv::OpLabel, {rare});
    const Real exact = careful();
    module.add(Section::Functions, spv::OpBranch, {merge});
    module.add(Section::Functions, spv::OpLabel, {merge});
    return usual.emit<double>(spv::OpPhi, {usual.id, entry, exact.id, rare});
  }

  /// What the rounding of `a * b` to `product` has lost.
  Real productError(Real a, Real b, Real product) const {
    if (fusesFma)
      return extended(GLSLstd450Fma, {a, b, -product});
    // Dekker's product, of halves with 26 bits.
    auto upperHalf = [](Real factor) {
      constexpr uint64_t lastPlace = uint64_t{1} << 27;
      return fromBits((bitsOf(factor) + lastPlace / 2) & ~(lastPlace - 1));
    };
    const Real aHigh = upperHalf(a);
    const Real bHigh = upperHalf(b);
    const Real aLow = a - aHigh;
    const Real bLow = b - bHigh;
    return aHigh * bHigh - product + aHigh * bLow + aLow * bHigh + aLow * bLow;
  }

  Real sum() const {
    const Bits both = (bitsOf(x[0]) | bitsOf(x[1])) & ~signBit;
    return guard(native(x), both - 1 < bitsOfConstant(hidesDenormals) - 1,
                 [&] { return scaleDown(native({scaleUp(x[0]), scaleUp(x[1])})); });
  }

  /// Whether the first two operands are not zero, and yet the result is below `bound`.
  Flag mayUnderflow(Real result, double bound = 2 * leastNormal) const {
    return isBelow(result, bound) & (sizeOf(x[0]) >= normalBits) & (sizeOf(x[1]) >= normalBits);
  }

  Real product() const {
    const Real usual = native(x);
    return guard(usual, orDenormalOperand(mayUnderflow(usual)), [&] {
      const Bits a = sizeOf(x[0]);
      const Bits b = sizeOf(x[1]);
      const Real small = scaleUp(select(a < b, a, b));
      const Real large = fromBits(select(a < b, b, a));
      const Real scaled = small * large;
      return withSign(fusesFma ? scaleDown(scaled, extended(GLSLstd450Fma,
                                                            {small, large, small.constant(anchor)}))
                               : scaleDownRounded(scaled, productError(small, large, scaled)),
                      (bitsOf(x[0]) ^ bitsOf(x[1])) & signBit);
    });
  }

  Real quotient() const {
    const Real usual = native(x);
    return guard(usual, orDenormalOperand(mayUnderflow(usual) & isFinite(x[1])), [&] {
      const Bits b = sizeOf(x[1]);
      const Flag scalesBoth = b < normalBits;
      const Real dividend = scaleUp(sizeOf(x[0]));
      const Real divisor = select(scalesBoth, scaleUp(b), fromBits(b));
      const Real scaled = dividend / divisor;
      const Real near = scaled * divisor;
      // The divisor is halved, or splitting the largest ones would overflow.
      const Real lost = dividend - near - productError(scaled * 2.0, divisor * 0.5, near);
      return withSign(select(scalesBoth, bitsOf(scaled), scaleDownRounded(scaled, lost)),
                      (bitsOf(x[0]) ^ bitsOf(x[1])) & signBit);
    });
  }

  Real multiplyAdd() const {
    const Real usual = native(x);
    // A device that does not fuse flushes the product too.
    return guard(usual, orDenormalOperand(mayUnderflow(usual, hidesDenormals)), [&] {
      const Flag isFirstSmall = sizeOf(x[0]) < sizeOf(x[1]);
      const Real small = select(isFirstSmall, x[0], x[1]);
      const Real large = nonzero(select(isFirstSmall, x[1], x[0]));
      const Real factor = scaleUp(small);
      const Real addend = scaleUp(x[2]);
      const Real scaled = native({factor, large, addend});
      // The addend less the result is exactly `difference + error`, by Knuth's two-sum.
      const Real difference = addend - scaled;
      const Real part = difference - addend;
      const Real error = (addend - (difference - part)) - (scaled + part);
      const Real lost = native({factor, large, difference}) + error;
      const Bits sign = signOf(scaled);
      const Bits size = scaleDownRounded(fromBits(sizeOf(scaled)), fromBits(bitsOf(lost) ^ sign));
      // Beside what is too large to scale, a denormal can only break a tie.
      return select(isFinite(scaled), withSign(size, sign),
                    native({nonzero(small), large, nonzero(x[2])}));
    });
  }

  /// Of integers, also where the other operand is far from zero: a driver makes a minimum of a
  /// comparison and a selection, and that flushes.
  Flag comparison() const {
    static constexpr spv::Op ofIntegers[] = {spv::OpIEqual,         spv::OpINotEqual,
                                             spv::OpSLessThan,      spv::OpSGreaterThan,
                                             spv::OpSLessThanEqual, spv::OpSGreaterThanEqual};
    // SPIR-V has an ordered and an unordered form of each in turn.
    const unsigned number = helper.operation.opcode - spv::OpFOrdEqual;
    const Flag holds = rankOf(x[0]).with<bool>(ofIntegers[number / 2], rankOf(x[1]));
    const Flag isOrdered = (sizeOf(x[0]) < infinityBits + 1) & (sizeOf(x[1]) < infinityBits + 1);
    return number % 2 == 0 ? holds & isOrdered : holds | !isOrdered;
  }

  /// By bits: a driver makes a comparison of doubles of any later test of its own `fabs` for zero.
  Real signChange() const {
    return fromBits(helper.operation.opcode == spv::OpFNegate ? bitsOf(x[0]) ^ signBit
                                                              : sizeOf(x[0]));
  }

  /// For an operation whose result scales with its operands, and is on a denormal's step.
  Real scaledUnlessLarge(Real usual) const {
    std::vector<Real> operands = x;
    for (Real &operand : operands)
      operand = scaleUp(operand);
    const Real scaled = native(operands);
    return select(isFinite(scaled), scaleDown(scaled), usual);
  }

  Real choice() const {
    const Real usual = native(x);
    const Flag never{&module, module.constant(spv::OpConstantFalse, typeOf<bool>(module))};
    return guard(usual, orDenormalOperand(never), [&] { return scaledUnlessLarge(usual); });
  }

  Real root(double correction) const {
    const Flag scales = isDenormal(x[0]);
    const Real result = native({select(scales, scaleUp(x[0]), x[0])});
    return select(scales, result * correction, result);
  }

  /// Multiplies the significands and adds the exponents.
  Real groupProduct() const {
    constexpr uint64_t oneBits = bitsOfConstant(1);
    constexpr uint64_t fractionWidth = 52;
    const Flag scales = isDenormal(x[0]);
    const Bits bits = bitsOf(select(scales, scaleUp(x[0]), x[0]));
    const Flag isOrdinary = (bits & ~signBit) - normalBits < infinityBits - normalBits;
    const Real significands =
        native({select(isOrdinary, fromBits((bits & ~infinityBits) | oneBits), x[0])});

    // Exponents are doubles, which the subgroup can add. The fraction of `counter` holds an
    // integer.
    constexpr double counter = 0x1p52;
    const Bits biased = (bits & infinityBits).with(spv::OpShiftRightLogical, fractionWidth);
    const Real own = fromBits(biased | bitsOfConstant(counter)) - (counter + 1023);
    const Real zero = own.constant(0);
    Operation addition = helper.operation;
    addition.opcode = spv::OpGroupNonUniformFAdd;
    const Real total = emit(addition, {select(isOrdinary, select(scales, own - 200.0, own), zero)});

    // The product of at most 128 significands leaves room for these bounds.
    const Flag isSmall = signOf(total) >= signBit;
    const Real exponent = extended(GLSLstd450NClamp, {select(isSmall, total + 200.0, total),
                                                      zero.constant(-1200), zero.constant(1200)});
    auto powerOfTwo = [&](Real integer) {
      return fromBits(
          bitsOf(integer + (counter + 1023)).with(spv::OpShiftLeftLogical, fractionWidth));
    };
    const Real half = extended(GLSLstd450Floor, {exponent * 0.5});
    const Real result = significands * powerOfTwo(half) * powerOfTwo(exponent - half);
    return select(isSmall, scaleDown(result), result);
  }

  Builder &module;
  const Helper &helper;
  bool fusesFma;
  std::vector<Real> x;
  Id entry;
};

} // namespace

void writeHelper(Builder &module, Id function, const Helper &helper, bool fusesFma) {
  const Id real = typeOf<double>(module);
  Words signature(1 + helper.mayBeDenormal.size(), real);
  if (helper.operation.kind == Kind::Comparison)
    signature[0] = typeOf<bool>(module);
  module.add(Section::Functions, spv::OpFunction,
             {signature[0], function, spv::FunctionControlInlineMask,
              module.type(spv::OpTypeFunction, signature)});
  std::vector<Real> operands(helper.mayBeDenormal.size());
  for (Real &operand : operands)
    operand = {&module, module.addValue(Section::Functions, spv::OpFunctionParameter, real)};
  module.add(Section::Functions, spv::OpReturnValue,
             {Formulas(module, helper, fusesFma, std::move(operands)).result()});
  module.add(Section::Functions, spv::OpFunctionEnd);
}

} // namespace clast::spirv::denormals
