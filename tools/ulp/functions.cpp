#include "functions.h"

#include <climits>
#include <cmath>
#include <numbers>

namespace ulp {
namespace {

using namespace std;

constexpr Real pi = numbers::pi_v<Real>;

/// Computes in the format itself where the host can, since rounding twice may miss a tie.
template <class Operation>
Real rounded(const Sample &s, const Format &format, Operation operation) {
  const Real wide = operation(s.x, s.y, s.z);
  const Real narrow = format.bytes == 4   ? operation(float(s.x), float(s.y), float(s.z))
                      : format.bytes == 8 ? operation(double(s.x), double(s.y), double(s.z))
                                          : format.round(wide);
  // Whether a result may be flushed depends on its value before rounding.
  return format.round(wide) == narrow ? wide : narrow;
}

Real sinPi(Real x) {
  const Real r = remainder(x, Real(2));
  const Real folded = fabs(r) > 0.5 ? copysign(Real(1), r) - r : r;
  return folded == 0 ? copysign(Real(0), x) : sin(folded * pi);
}

Real cosPi(Real x) { return sin((0.5L - fabs(remainder(x, Real(2)))) * pi); }

Real powR(Real x, Real y) {
  const bool invalid =
      x < 0 || isnan(x) || isnan(y) || (y == 0 && (x == 0 || isinf(x))) || (x == 1 && isinf(y));
  return invalid ? NAN : pow(fabs(x), y);
}

Real rootN(Real x, int n) {
  if (n == 0 || (x < 0 && n % 2 == 0))
    return NAN;
  Real root = pow(fabs(x), Real(1) / n);
  // One step of Newton's method makes up for the rounding of 1 / n.
  if (isnormal(root))
    root += root * (fabs(x) / pow(root, Real(n)) - 1) / n;
  return n % 2 != 0 ? copysign(root, x) : root;
}

Real fract(Real x, const Format &format) {
  if (x == 0 || !isfinite(x))
    return isinf(x) ? copysign(Real(0), x) : x;
  const Real fraction = rounded({x}, format, [](auto v, auto, auto) { return v - floor(v); });
  return fmin(format.round(fraction), 1 - ldexp(Real(1), -format.precision));
}

Real fractionOf(Real x) {
  int exponent = 0;
  return frexp(x, &exponent);
}

Real quotientOf(Real x, Real y) {
  if (isnan(remainder(x, y)) || isinf(y))
    return 0;
  const Real reduced = fmod(fabs(x), 128 * fabs(y));
  const Real quotient = fmod(round((reduced - remainder(reduced, fabs(y))) / fabs(y)), Real(128));
  return signbit(x) == signbit(y) ? quotient : -quotient;
}

Real nextAfter(Real x, Real y, const Format &format) {
  if (isnan(x) || isnan(y) || x == y)
    return isnan(x) ? x : y;
  if (x == 0)
    return copysign(format.decode(1), y);
  return format.decode(format.encode(x) + ((y > x) == (x > 0) ? 1 : -1));
}

Real byMagnitude(Real x, Real y, bool larger) {
  if (fabs(x) < fabs(y) || fabs(x) > fabs(y))
    return (fabs(x) > fabs(y)) == larger ? x : y;
  return larger ? fmax(x, y) : fmin(x, y);
}

#define VALUE(...)                                                                                 \
  [](const Sample &s, [[maybe_unused]] const Format &format) -> Real { return __VA_ARGS__; }
#define ROUNDED(...)                                                                               \
  VALUE(rounded(s, format, [](auto x, [[maybe_unused]] auto y, [[maybe_unused]] auto z) {          \
    return __VA_ARGS__;                                                                            \
  }))
#define UNARY(name, ...) {#name, #name "(x)", {__VA_ARGS__}, VALUE(name(s.x))}
#define BINARY(name, ...) {#name, #name "(x, y)", {__VA_ARGS__}, VALUE(name(s.x, s.y))}

constexpr Function table[] = {
    {"x + y", "x + y", {0, 0, 0}, ROUNDED(x + y)},
    {"x * y", "x * y", {0, 0, 0}, ROUNDED(x * y)},
    {"x / y",
     "x / y",
     {1, 2.5, 0},
     VALUE(format.bytes == 8 ? double(s.x) / double(s.y) : s.x / s.y)},
    UNARY(acos, 2, 4, 4),
    UNARY(acosh, 2, 4, 4),
    {"acospi", "acospi(x)", {2, 5, 5}, VALUE(acos(s.x) / pi)},
    UNARY(asin, 2, 4, 4),
    UNARY(asinh, 2, 4, 4),
    {"asinpi", "asinpi(x)", {2, 5, 5}, VALUE(asin(s.x) / pi)},
    UNARY(atan, 2, 5, 5),
    BINARY(atan2, 2, 6, 6),
    {"atan2pi", "atan2pi(x, y)", {2, 6, 6}, VALUE(atan2(s.x, s.y) / pi)},
    UNARY(atanh, 2, 5, 5),
    {"atanpi", "atanpi(x)", {2, 5, 5}, VALUE(atan(s.x) / pi)},
    UNARY(cbrt, 2, 2, 2),
    UNARY(ceil, 0, 0, 0),
    BINARY(copysign, 0, 0, 0),
    UNARY(cos, 2, 4, 4),
    UNARY(cosh, 2, 4, 4),
    {"cospi", "cospi(x)", {2, 4, 4}, VALUE(cosPi(s.x))},
    {"degrees", "degrees(x)", {2, 2, 2}, VALUE(s.x * 180 / pi)},
    UNARY(erf, 4, 16, 16),
    UNARY(erfc, 4, 16, 16),
    UNARY(exp, 2, 3, 3),
    {"exp10", "exp10(x)", {2, 3, 3}, VALUE(pow(Real(10), s.x))},
    UNARY(exp2, 2, 3, 3),
    UNARY(expm1, 2, 3, 3),
    UNARY(fabs, 0, 0, 0),
    {"fdim", "fdim(x, y)", {0, 0, 0}, ROUNDED(fdim(x, y))},
    UNARY(floor, 0, 0, 0),
    {"fma", "fma(x, y, z)", {0, 0, 0}, ROUNDED(fma(x, y, z))},
    {"fmax", "fmax(x, y)", {0, 0, 0}, VALUE(fmax(s.x, s.y)), true},
    {"fmin", "fmin(x, y)", {0, 0, 0}, VALUE(fmin(s.x, s.y)), true},
    BINARY(fmod, 0, 0, 0),
    {"fract", "fract(x, &t)", {0, 0, 0}, VALUE(fract(s.x, format))},
    {"frexp", "frexp(x, &i)", {0, 0, 0}, VALUE(fractionOf(s.x))},
    {"frexp exponent", "(frexp(x, &i), i)", {0, 0, 0}, VALUE(isnormal(s.x) ? ilogb(s.x) + 1 : 0)},
    BINARY(hypot, 2, 4, 4),
    {"ilogb",
     "clamp(ilogb(x), -2000, 2000)",
     {0, 0, 0},
     VALUE(isnormal(s.x) ? ilogb(s.x)
           : s.x == 0    ? -2000
                         : 2000)},
    {"ldexp", "ldexp(x, n)", {0, 0, 0}, VALUE(ldexp(s.x, s.n))},
    UNARY(log, 2, 3, 3),
    UNARY(log10, 2, 3, 3),
    UNARY(log1p, 2, 2, 2),
    UNARY(log2, 2, 3, 3),
    UNARY(logb, 0, 0, 0),
    {"maxmag", "maxmag(x, y)", {0, 0, 0}, VALUE(byMagnitude(s.x, s.y, true)), true},
    {"minmag", "minmag(x, y)", {0, 0, 0}, VALUE(byMagnitude(s.x, s.y, false)), true},
    {"modf", "modf(x, &t)", {0, 0, 0}, VALUE(copysign(isinf(s.x) ? 0 : s.x - trunc(s.x), s.x))},
    {"nextafter", "nextafter(x, y)", {0, 0, 0}, VALUE(nextAfter(s.x, s.y, format))},
    BINARY(pow, 4, 16, 16),
    {"pown", "pown(x, n)", {4, 16, 16}, VALUE(pow(s.x, Real(s.n)))},
    {"powr", "powr(x, y)", {4, 16, 16}, VALUE(powR(s.x, s.y))},
    {"radians", "radians(x)", {2, 2, 2}, VALUE(s.x * pi / 180)},
    BINARY(remainder, 0, 0, 0),
    {"remquo quotient",
     "(remquo(x, y, &i), i % 128)",
     {0, 0, 0},
     VALUE(quotientOf(s.x, s.y)),
     true},
    UNARY(rint, 0, 0, 0),
    {"rootn", "rootn(x, n)", {4, 16, 16}, VALUE(rootN(s.x, s.n))},
    UNARY(round, 0, 0, 0),
    {"rsqrt", "rsqrt(x)", {1, 2, 2}, VALUE(1 / sqrt(s.x))},
    UNARY(sin, 2, 4, 4),
    UNARY(sinh, 2, 4, 4),
    {"sinpi", "sinpi(x)", {2, 4, 4}, VALUE(sinPi(s.x))},
    {"sqrt", "sqrt(x)", {1.5, 3, 0}, VALUE(format.bytes == 8 ? sqrt(double(s.x)) : sqrt(s.x))},
    // The root's error may count twice in units of the quotient.
    {"x / sqrt(y)",
     "x / sqrt(y)",
     {4, 8.5, 0},
     VALUE(format.bytes == 8 ? double(s.x) / sqrt(double(s.y)) : s.x / sqrt(s.y))},
    UNARY(tan, 2.5, 5, 5),
    UNARY(tanh, 2, 5, 5),
    {"tanpi", "tanpi(x)", {2, 6, 6}, VALUE(sinPi(s.x) / cosPi(s.x))},
    UNARY(tgamma, 4, 16, 16),
    UNARY(trunc, 0, 0, 0),
};

} // namespace

std::span<const Function> functions() { return table; }

} // namespace ulp
