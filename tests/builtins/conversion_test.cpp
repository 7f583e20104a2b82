#include "clast/options.h"
#include "expressions.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/APSInt.h>

using llvm::APFloat;
using llvm::APInt;
using llvm::APSInt;
using llvm::RoundingMode;

namespace clast::tests {
namespace {

constexpr std::pair<const char *, RoundingMode> roundings[] = {
    {"_rte", RoundingMode::NearestTiesToEven},
    {"_rtz", RoundingMode::TowardZero},
    {"_rtp", RoundingMode::TowardPositive},
    {"_rtn", RoundingMode::TowardNegative}};

constexpr Type half = floatTypes[0];
constexpr Type single = floatTypes[1];
constexpr Type ushort = integerTypes[3];

const llvm::fltSemantics &semanticsOf(const Type &type) {
  return type.bits == 16   ? APFloat::IEEEhalf()
         : type.bits == 32 ? APFloat::IEEEsingle()
                           : APFloat::IEEEdouble();
}

APFloat floatOf(const Type &type, uint64_t bits) {
  return {semanticsOf(type), APInt(type.bits, bits)};
}

/// Saturates where the result is an integer.
uint64_t convert(const Type &from, const Type &to, RoundingMode mode, uint64_t bits) {
  bool ignored = false;
  if (to.isFloat) {
    APFloat result = from.isFloat ? floatOf(from, bits) : APFloat(semanticsOf(to));
    if (from.isFloat)
      result.convert(semanticsOf(to), mode, &ignored);
    else
      result.convertFromAPInt(APInt(from.bits, bits), from.isSigned, mode);
    return result.bitcastToAPInt().getZExtValue();
  }
  if (from.isFloat) {
    APSInt result(to.bits, !to.isSigned);
    floatOf(from, bits).convertToInteger(result, mode, &ignored);
    return result.getZExtValue();
  }
  const APInt value = APSInt(APInt(from.bits, bits), !from.isSigned).extend(65);
  return (to.isSigned ? value.truncSSat(to.bits) : value.truncUSat(to.bits)).getZExtValue() *
         (to.isSigned || !value.isNegative());
}

/// The integer samples as floats, scaled to reach ties and denormals, and as raw bits.
std::vector<Operands> samplesOf(const Type &type) {
  std::vector<Operands> samples = integerSamples();
  if (!type.isFloat)
    return samples;
  std::vector<Operands> floats = {
      {APFloat::getInf(semanticsOf(type)).bitcastToAPInt().getZExtValue()}};
  for (size_t index = 0; index < samples.size(); ++index) {
    constexpr int exponents[] = {0, -1, -2, -25, -40, -150, 100};
    const uint64_t bits = convert(integerTypes[6], type, roundings[0].second, samples[index][0]);
    const APFloat scaled =
        scalbn(floatOf(type, bits), exponents[index % std::size(exponents)], roundings[0].second);
    floats.insert(floats.end(), {{scaled.bitcastToAPInt().getZExtValue()}, samples[index]});
  }
  return floats;
}

class Conversions : public ExpressionTest {
protected:
  bool isFlushed(const Type &type, uint64_t bits) const {
    return type.isFloat && floatOf(type, bits).isDenormal() &&
           !options.device.floatFeatures(type.bits).keepsDenormals;
  }

  Expression conversion(const Type &from, const Type &to, const std::string &suffix,
                        RoundingMode mode) const {
    return {to, "convert_" + std::string(to.name) + "#" + suffix + "(x)",
            [=, this](const Operands &x) -> std::optional<uint64_t> {
              if (isFlushed(from, x[0]) ||
                  isFlushed(to, convert(from, to, RoundingMode::TowardZero, x[0])) ||
                  isFlushed(to, convert(from, to, mode, x[0])))
                return std::nullopt;
              return convert(from, to, mode, x[0]);
            }};
  }

  void checkFrom(const Type &from) const {
    if (!has(from))
      return;
    std::vector<Expression> expressions;
    for (const auto &[suffix, mode] : roundings) {
      for (const Type &to : floatTypes)
        if (has(to))
          expressions.push_back(conversion(from, to, suffix, mode));
      for (const Type &to : integerTypes)
        if (from.isFloat || mode == RoundingMode::TowardZero)
          expressions.push_back(conversion(from, to, "_sat" + std::string(suffix), mode));
    }
    check(from, from.bits == 32 ? 2 : 1, samplesOf(from), expressions);
  }
};

TEST_P(Conversions, FromIntegersRoundAndSaturate) {
  for (const Type &from : integerTypes)
    checkFrom(from);
}

TEST_P(Conversions, FromFloatsRoundAndSaturate) {
  for (const Type &from : floatTypes)
    checkFrom(from);
}

TEST_P(Conversions, StoredHalvesRoundAndKeepDenormals) {
  for (const Type &from : {single, floatTypes[2]}) {
    std::vector<Expression> expressions;
    for (const auto &rounding : roundings)
      expressions.push_back(
          {ushort,
           "({ ushort h; vstore_half" + std::string(rounding.first) + "(x, 0, (half *)&h); h; })",
           [=](const Operands &x) {
             return floatOf(from, x[0]).isNaN()
                        ? std::nullopt
                        : std::optional(convert(from, half, rounding.second, x[0]));
           }});
    if (has(from))
      check(from, 1, samplesOf(from), expressions);
  }
}

TEST_P(Conversions, EveryHalfLoadsExactly) {
  std::vector<Operands> samples;
  for (uint64_t bits = 0; bits <= UINT16_MAX; ++bits)
    samples.push_back({bits});
  check(ushort, 4, samples, {{single, "vload_half#(0, (half *)&x)", [](const Operands &x) {
                                return convert(half, single, roundings[0].second, x[0]);
                              }}});
}

CLAST_TEST_ON_PROFILES(Conversions);

} // namespace
} // namespace clast::tests
