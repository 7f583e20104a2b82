#include "expressions.h"

#include <llvm/ADT/APInt.h>

using llvm::APInt;

namespace clast::tests {
namespace {

/// Operands as mathematical integers.
struct Wide {
  APInt x, y, z;
  /// x in its own width.
  APInt bits;
};

class Integers : public ExpressionTest {
protected:
  void add(const Type &type, const std::string &text,
           const std::function<APInt(const Wide &)> &reference) {
    const auto onBits = [type, reference](const Operands &operands) {
      const auto widen = [&](uint64_t value) {
        const APInt bits(type.bits, value);
        return type.isSigned ? bits.sext(192) : bits.zext(192);
      };
      const Wide wide = {widen(operands[0]), widen(operands[1]), widen(operands[2]),
                         APInt(type.bits, operands[0])};
      return reference(wide).zextOrTrunc(64).getZExtValue();
    };
    expressions.push_back({type, "as_" + std::string(type.name) + "#(" + text + ")", onBits});
  }

  void addFunctions(const Type &type);
  void addBitFields(const Type &type);

  std::vector<Expression> expressions;
};

void Integers::addFunctions(const Type &type) {
  using llvm::APIntOps::smax;
  using llvm::APIntOps::smin;
  const unsigned bits = type.bits;
  const auto saturate = [type](const APInt &value) {
    return type.isSigned        ? value.truncSSat(type.bits)
           : value.isNegative() ? APInt(type.bits, 0)
                                : value.truncUSat(type.bits);
  };
  add(type, "abs(x)", [](auto &v) { return v.x.abs(); });
  add(type, "abs_diff(x, y)", [](auto &v) { return (v.x - v.y).abs(); });
  add(type, "add_sat(x, y)", [=](auto &v) { return saturate(v.x + v.y); });
  add(type, "sub_sat(x, y)", [=](auto &v) { return saturate(v.x - v.y); });
  add(type, "mad_sat(x, y, z)", [=](auto &v) { return saturate(v.x * v.y + v.z); });
  add(type, "hadd(x, y)", [](auto &v) { return (v.x + v.y).ashr(1); });
  add(type, "rhadd(x, y)", [](auto &v) { return (v.x + v.y + 1).ashr(1); });
  add(type, "mul_hi(x, y)", [=](auto &v) { return (v.x * v.y).ashr(bits); });
  add(type, "mad_hi(x, y, z)", [=](auto &v) { return (v.x * v.y).ashr(bits) + v.z; });
  add(type, "clamp(x, min(y, z), max(y, z))",
      [](auto &v) { return smin(smax(v.x, smin(v.y, v.z)), smax(v.y, v.z)); });
  add(type, "clz(x)", [](auto &v) { return APInt(8, v.bits.countl_zero()); });
  add(type, "ctz(x)", [](auto &v) { return APInt(8, v.bits.countr_zero()); });
  add(type, "popcount(x)", [](auto &v) { return APInt(8, v.bits.popcount()); });
  add(type, "bit_reverse(x)", [](auto &v) { return v.bits.reverseBits(); });
  add(type, "rotate(x, y)", [=](auto &v) { return v.bits.rotl(v.y.urem(bits)); });
  add(type, "bitselect(x, y, z)", [](auto &v) { return (v.x & ~v.z) | (v.y & v.z); });
}

void Integers::addBitFields(const Type &type) {
  for (const auto &field : {std::pair(0U, type.bits), {type.bits, 0U}, {2U, 5U}}) {
    const unsigned offset = field.first;
    const unsigned count = field.second;
    const std::string place = ", " + std::to_string(offset) + ", " + std::to_string(count) + ")";
    const auto extract = [=](const Wide &v) { return v.x.extractBits(count, offset); };
    add(type, "bitfield_extract_unsigned(x" + place,
        [=](auto &v) { return count ? extract(v) : APInt(8, 0); });
    add(type, "bitfield_extract_signed(x" + place,
        [=](auto &v) { return count ? extract(v).sext(128) : APInt(8, 0); });
    add(type, "bitfield_insert(x, y" + place, [=](auto &v) {
      const APInt mask = APInt::getBitsSet(192, offset, offset + count);
      return (v.x & ~mask) | (v.y.shl(offset) & mask);
    });
  }
}

TEST_P(Integers, FunctionsAgreeWithExactArithmetic) {
  for (const Type &type : integerTypes) {
    expressions.clear();
    addFunctions(type);
    addBitFields(type);
    check(type, type.isSigned == (GetParam() == Profile::Native) ? 2 : 1, integerSamples(),
          expressions);
  }
}

CLAST_TEST_ON_PROFILES(Integers);

} // namespace
} // namespace clast::tests
