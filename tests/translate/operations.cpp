#include "operations.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/APSInt.h>
#include <llvm/ADT/FloatingPointMode.h>

namespace clast::test {
namespace {

using llvm::APFloat;
using Maybe = std::optional<APInt>;
using Binary = APInt (*)(const APInt &, const APInt &);
using std::to_string;

constexpr APFloat::roundingMode nearest = APFloat::rmNearestTiesToEven;
const std::string flagAsResult = "\n%r = select $B %flag, $T splat ($E 1), $T zeroinitializer";

APInt flag(const Operands &x, bool value) { return {x.a.getBitWidth(), value}; }

std::string intrinsic(const std::string &name, const std::string &arguments = "$T %a, $T %b") {
  return "%r = call $T @llvm." + name + "(" + arguments + ")";
}

const llvm::fltSemantics &semanticsOf(unsigned bits) {
  return bits == 16   ? APFloat::IEEEhalf()
         : bits == 32 ? APFloat::IEEEsingle()
                      : APFloat::IEEEdouble();
}

APInt saturated(const APFloat &value, unsigned bits, bool isSigned) {
  llvm::APSInt result(bits, !isSigned);
  bool isExact = false;
  value.convertToInteger(result, APFloat::rmTowardZero, &isExact);
  return std::move(result);
}

void addArithmetic(Operations &all, unsigned bits) {
  const std::pair<const char *, Binary> plain[] = {
      {"add", [](const APInt &a, const APInt &b) { return a + b; }},
      {"sub", [](const APInt &a, const APInt &b) { return a - b; }},
      {"mul", [](const APInt &a, const APInt &b) { return a * b; }}};
  for (auto [name, function] : plain)
    all.push_back({"%r = " + std::string(name) + " $T %a, %b",
                   [f = function](const Operands &x) { return f(x.a, x.b); }});

  using Method = APInt (APInt::*)(const APInt &) const;
  const std::pair<const char *, Method> divisions[] = {{"udiv", &APInt::udiv},
                                                       {"urem", &APInt::urem},
                                                       {"sdiv", &APInt::sdiv},
                                                       {"srem", &APInt::srem}};
  for (auto [name, method] : divisions)
    all.push_back({"%d = call $T @llvm.umax($T %b, $T splat ($E 1))\n%r = " + std::string(name) +
                       " $T %a, %d",
                   [f = method](const Operands &x) -> Maybe {
                     if (x.b.isZero() || (x.a.isMinSignedValue() && x.b.isAllOnes()))
                       return std::nullopt;
                     return (x.a.*f)(x.b);
                   }});

  const std::pair<std::string, Method> shifts[] = {{"%r = shl $T %a, %b", &APInt::shl},
                                                   {"%r = lshr $T %a, %b", &APInt::lshr},
                                                   {"%r = ashr $T %a, %b", &APInt::ashr},
                                                   {intrinsic("ushl.sat"), &APInt::ushl_sat},
                                                   {intrinsic("sshl.sat"), &APInt::sshl_sat}};
  for (const auto &[code, method] : shifts)
    all.push_back({code, [bits, f = method](const Operands &x) {
                     return x.b.ult(bits) ? Maybe((x.a.*f)(x.b)) : std::nullopt;
                   }});

  const std::pair<const char *, Method> saturating[] = {{"uadd.sat", &APInt::uadd_sat},
                                                        {"usub.sat", &APInt::usub_sat},
                                                        {"sadd.sat", &APInt::sadd_sat},
                                                        {"ssub.sat", &APInt::ssub_sat}};
  for (auto [name, method] : saturating)
    all.push_back({intrinsic(name), [f = method](const Operands &x) { return (x.a.*f)(x.b); }});
}

void addOverflowChecks(Operations &all) {
  using Method = APInt (APInt::*)(const APInt &, bool &) const;
  const std::pair<const char *, Method> checked[] = {
      {"uadd", &APInt::uadd_ov}, {"usub", &APInt::usub_ov}, {"umul", &APInt::umul_ov},
      {"sadd", &APInt::sadd_ov}, {"ssub", &APInt::ssub_ov}, {"smul", &APInt::smul_ov}};
  // An overflow shows as a change of the lowest bit.
  for (auto [name, method] : checked)
    all.push_back({"%p = call {$T, $B} @llvm." + std::string(name) + R"(.with.overflow($T %a, $T %b)
                    %v = extractvalue {$T, $B} %p, 0
                    %o = extractvalue {$T, $B} %p, 1
                    %n = xor $T %v, splat ($E 1)
                    %r = select $B %o, $T %n, $T %v)",
                   [f = method](const Operands &x) {
                     bool overflows = false;
                     APInt wrapped = (x.a.*f)(x.b, overflows);
                     return wrapped ^ flag(x, overflows);
                   }});
}

void addComparisons(Operations &all, unsigned bits, unsigned lanes) {
  using Method = bool (APInt::*)(const APInt &) const;
  const std::pair<const char *, Method> predicates[] = {{"eq", &APInt::eq},
                                                        {"ult", &APInt::ult},
                                                        {"uge", &APInt::uge},
                                                        {"sgt", &APInt::sgt},
                                                        {"sle", &APInt::sle}};
  for (auto [name, method] : predicates)
    all.push_back({"%flag = icmp " + std::string(name) + " $T %a, %b" + flagAsResult,
                   [f = method](const Operands &x) { return flag(x, (x.a.*f)(x.b)); }});
  for (bool isSigned : {false, true}) {
    std::string sign = isSigned ? "s" : "u";
    auto less = [=](const APInt &a, const APInt &b) { return isSigned ? a.slt(b) : a.ult(b); };
    auto min = [=](const APInt &a, const APInt &b) { return less(a, b) ? a : b; };
    auto max = [=](const APInt &a, const APInt &b) { return less(a, b) ? b : a; };
    all.push_back({intrinsic(sign + "min"), [=](const Operands &x) { return min(x.a, x.b); }});
    all.push_back({intrinsic(sign + "max"), [=](const Operands &x) { return max(x.a, x.b); }});
    if (bits > 1)
      all.push_back({intrinsic(sign + "cmp"), [=](const Operands &x) {
                       return flag(x, less(x.b, x.a)) - flag(x, less(x.a, x.b));
                     }});
  }
  if (lanes > 1)
    return;
  const std::pair<const char *, Binary> reductions[] = {
      {"add", [](const APInt &a, const APInt &b) { return a + b; }},
      {"mul", [](const APInt &a, const APInt &b) { return a * b; }},
      {"and", [](const APInt &a, const APInt &b) { return a & b; }},
      {"or", [](const APInt &a, const APInt &b) { return a | b; }},
      {"xor", [](const APInt &a, const APInt &b) { return a ^ b; }},
      {"smin", [](const APInt &a, const APInt &b) { return llvm::APIntOps::smin(a, b); }},
      {"smax", [](const APInt &a, const APInt &b) { return llvm::APIntOps::smax(a, b); }},
      {"umin", [](const APInt &a, const APInt &b) { return llvm::APIntOps::umin(a, b); }},
      {"umax", [](const APInt &a, const APInt &b) { return llvm::APIntOps::umax(a, b); }}};
  for (auto [name, function] : reductions)
    all.push_back({R"(%u = insertelement <3 x $T> poison, $T %a, i32 0
                      %v = insertelement <3 x $T> %u, $T %b, i32 1
                      %w = insertelement <3 x $T> %v, $T %c, i32 2
                   )" + intrinsic("vector.reduce." + std::string(name), "<3 x $T> %w"),
                   [f = function](const Operands &x) { return f(f(x.a, x.b), x.c); }});
}

void addBitOperations(Operations &all, unsigned bits) {
  auto count = [=](unsigned value) { return APInt(32, value).zextOrTrunc(bits); };
  all.insert(
      all.end(),
      {{intrinsic("fshl", "$T %a, $T %c, $T %b"),
        [=](const Operands &x) {
          return x.a.concat(x.c).shl(x.b.urem(bits)).extractBits(bits, bits);
        }},
       {intrinsic("fshr", "$T %a, $T %c, $T %b"),
        [=](const Operands &x) { return x.a.concat(x.c).extractBits(bits, x.b.urem(bits)); }},
       {intrinsic("fshl", "$T %a, $T %a, $T %b"), [](const Operands &x) { return x.a.rotl(x.b); }},
       {intrinsic("fshr", "$T %a, $T %c, $T splat ($E 1)"),
        [=](const Operands &x) { return x.a.concat(x.c).extractBits(bits, 1 % bits); }},
       {intrinsic("abs", "$T %a, i1 false"), [](const Operands &x) { return x.a.abs(); }},
       {intrinsic("bitreverse", "$T %a"), [](const Operands &x) { return x.a.reverseBits(); }},
       {intrinsic("ctpop", "$T %a"), [=](const Operands &x) { return count(x.a.popcount()); }},
       {intrinsic("ctlz", "$T %a, i1 false"),
        [=](const Operands &x) { return count(x.a.countl_zero()); }},
       {intrinsic("cttz", "$T %a, i1 false"),
        [=](const Operands &x) { return count(x.a.countr_zero()); }},
       {"%r = freeze $T %a", [](const Operands &x) { return x.a; }}});
  if (bits % 16 == 0)
    all.push_back({intrinsic("bswap", "$T %a"), [](const Operands &x) { return x.a.byteSwap(); }});
}

/// To a float, which rounds, and then 1.5 times that back, which saturates.
void addConversions(Operations &all, unsigned bits) {
  for (unsigned floatBits : {32, 64})
    for (bool isSigned : {false, true}) {
      std::string real = " $f" + to_string(floatBits) + " ";
      std::string sign = isSigned ? "s" : "u";
      all.push_back({"%x = " + sign + "itofp $T %a to" + real + "\n%y = fmul" + real +
                         "%x, splat (" + (floatBits == 32 ? "float" : "double") + " 1.5)\n" +
                         intrinsic("fpto" + sign + "i.sat", real + "%y"),
                     [=](const Operands &x) {
                       APFloat value(semanticsOf(floatBits));
                       value.convertFromAPInt(x.a, isSigned, nearest);
                       return saturated(value * APFloat(semanticsOf(floatBits), "1.5"), bits,
                                        isSigned);
                     }});
    }
}

/// `code` calculates `%z` from `%x` and `%y`. Every NaN gives all ones.
Operation onFloats(unsigned bits, const std::string &code,
                   const std::function<APFloat(APFloat, const APFloat &)> &reference) {
  std::string real = " $f" + to_string(bits) + " ";
  return {"%x = bitcast $T %a to" + real + "\n%y = bitcast $T %b to" + real + "\n" + code +
              "\n%nan = call $B @llvm.is.fpclass(" + real + "%z, i32 3)\n%n = bitcast" + real +
              "%z to $T\n%r = select $B %nan, $T splat ($E -1), $T %n",
          [=](const Operands &x) -> Maybe {
            APFloat left(semanticsOf(bits), x.a);
            APFloat right(semanticsOf(bits), x.b);
            // Devices may flush the one and quieten the other.
            if (left.isDenormal() || right.isDenormal() || left.isSignaling() ||
                right.isSignaling())
              return std::nullopt;
            APFloat result = reference(left, right);
            return result.isNaN() ? APInt::getAllOnes(bits) : result.bitcastToAPInt();
          }};
}

} // namespace

Operations integerOperations(unsigned bits, unsigned lanes) {
  Operations all;
  addArithmetic(all, bits);
  addOverflowChecks(all);
  addComparisons(all, bits, lanes);
  addBitOperations(all, bits);
  addConversions(all, bits);
  return all;
}

std::vector<APInt> integerEdges(unsigned bits) {
  std::vector<APInt> edges;
  for (unsigned small : {0U, 1U, 2U, 3U, 31U, 32U, 33U, bits / 2, bits - 1, bits})
    edges.push_back(APInt(32, small).zextOrTrunc(bits));
  APInt half = APInt::getOneBitSet(bits, bits / 2);
  for (const APInt &edge : {APInt::getSignedMaxValue(bits), APInt::getSignedMinValue(bits),
                            APInt::getAllOnes(bits), half, -half})
    edges.insert(edges.end(), {edge, edge - 1});
  for (uint64_t pattern : {0x0123456789abcdefULL, 0xd1b54a32d192ed03ULL})
    edges.push_back(APInt::getSplat(bits + 64, APInt(64, pattern)).trunc(bits));
  return edges;
}

Operations floatOperations(unsigned bits) {
  Operations all;
  std::string real = " $f" + to_string(bits) + " ";
  using Function = APFloat (*)(const APFloat &, const APFloat &);
  const std::pair<const char *, Function> binary[] = {
      {"minimum", llvm::minimum},
      {"maximum", llvm::maximum},
      {"minimumnum", llvm::minimumnum},
      {"maximumnum", llvm::maximumnum},
      {"copysign", [](const APFloat &x, const APFloat &y) { return APFloat::copySign(x, y); }}};
  for (auto [name, function] : binary)
    all.push_back(onFloats(
        bits, "%z = call" + real + "@llvm." + name + "(" + real + "%x," + real + "%y)", function));
  const std::pair<const char *, APFloat::roundingMode> roundings[] = {
      {"round", APFloat::rmNearestTiesToAway},
      {"roundeven", nearest},
      {"rint", nearest},
      {"nearbyint", nearest},
      {"trunc", APFloat::rmTowardZero},
      {"floor", APFloat::rmTowardNegative},
      {"ceil", APFloat::rmTowardPositive}};
  for (auto [name, mode] : roundings)
    all.push_back(onFloats(bits, "%z = call" + real + "@llvm." + name + "(" + real + "%x)",
                           [mode = mode](APFloat x, const APFloat &) {
                             x.roundToIntegral(mode);
                             return x;
                           }));
  std::string asFloat = "%x = bitcast $T %a to" + real + "\n";
  for (unsigned classes : {1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 0x1f8, 0x207, 0x90, 0x3c0})
    all.push_back({asFloat + "%flag = call $B @llvm.is.fpclass(" + real + "%x, i32 " +
                       to_string(classes) + ")" + flagAsResult,
                   [=](const Operands &x) {
                     return flag(x, (APFloat(semanticsOf(bits), x.a).classify() & classes) != 0);
                   }});
  for (bool isSigned : {false, true}) {
    std::string name = isSigned ? "fptosi.sat" : "fptoui.sat";
    auto to = [=](const Operands &x, unsigned width) {
      return saturated(APFloat(semanticsOf(bits), x.a), width, isSigned).zext(bits);
    };
    all.push_back(
        {asFloat + intrinsic(name, real + "%x"), [=](const Operands &x) { return to(x, bits); }});
    all.push_back(
        {asFloat + "%n = call $i7 @llvm." + name + "(" + real + "%x)\n%r = zext $i7 %n to $T",
         [=](const Operands &x) { return to(x, 7); }});
  }
  return all;
}

std::vector<APInt> floatEdges(unsigned bits) {
  const llvm::fltSemantics &semantics = semanticsOf(bits);
  std::vector<APFloat> values = {
      APFloat::getInf(semantics),      APFloat::getQNaN(semantics),
      APFloat::getSNaN(semantics),     APFloat::getLargest(semantics),
      APFloat::getSmallest(semantics), APFloat::getSmallestNormalized(semantics)};
  for (const char *text :
       {"0", "0.5", "1", "1.5", "2.5", "63.75", "64", "128", "0x1p15", "0x1p31", "0x1p63"})
    values.emplace_back(semantics, text);
  std::vector<APInt> edges;
  for (const APFloat &value : values)
    edges.insert(edges.end(), {value.bitcastToAPInt(), neg(value).bitcastToAPInt()});
  edges.push_back(APFloat(semantics, "0.5").bitcastToAPInt() - 1);
  return edges;
}

} // namespace clast::test
