#include "compiler/lower/builtins/table.h"

#include <numbers>

using namespace llvm;

namespace clast::builtins {
namespace {

Value *scaleBy(Call &call, double factor) {
  return call.halfAsFloat(call.arguments,
                          [&](Values x) { return call.CreateFMul(x[0], floatLike(x[0], factor)); });
}

Value *lowerDegrees(Call &call) { return scaleBy(call, 180 / std::numbers::pi); }
Value *lowerRadians(Call &call) { return scaleBy(call, std::numbers::pi / 180); }

Value *lowerMix(Call &call) {
  call.inheritFastMath();
  return call.multiplyAdd(call.CreateFSub(call[1], call[0]), call[2], call[0]);
}

Value *lowerStep(Call &call) {
  return call.CreateSelect(call.CreateFCmpOLT(call[1], call[0]), floatLike(call[0], 0),
                           floatLike(call[0], 1));
}

Value *lowerSmoothStep(Call &call) {
  call.inheritFastMath();
  return call.halfAsFloat(call.arguments, [&](Values x) {
    Value *offset = call.CreateFSub(x[2], x[0]);
    Value *t = call.CreateFDiv(offset, call.CreateFSub(x[1], x[0]));
    t = call.minimum(call.maximum(t, floatLike(t, 0), true), floatLike(t, 1), true);
    Value *square = call.CreateFMul(t, t);
    return call.CreateFMul(square, call.multiplyAdd(t, floatLike(t, -2), floatLike(t, 3)));
  });
}

Value *lowerSign(Call &call) {
  Value *x = call[0];
  Value *zero = call.CreateSelect(call.isNan(x), floatLike(x, 0), x);
  Value *unit = call.withSignOf(floatLike(x, 1), x);
  return call.CreateSelect(call.CreateFCmpONE(x, floatLike(x, 0)), unit, zero);
}

constexpr Builtin table[] = {
    {"min", "FF", openclStdNamed("fmin_common"), lowerMin},
    {"max", "FF", openclStdNamed("fmax_common"), lowerMax},
    {"clamp", "FFF", openclStdNamed("fclamp"), lowerClamp},
    {"degrees", "F", openclStd, lowerDegrees},
    {"radians", "F", openclStd, lowerRadians},
    {"mix", "FFF", openclStd, lowerMix},
    {"step", "FF", openclStd, lowerStep},
    {"smoothstep", "FFF", openclStd, lowerSmoothStep},
    {"sign", "F", openclStd, lowerSign},
};

} // namespace

Value *lowerMin(Call &call) { return call.minimum(call[0], call[1], call.isSigned()); }
Value *lowerMax(Call &call) { return call.maximum(call[0], call[1], call.isSigned()); }
Value *lowerClamp(Call &call) { return call.minimum(lowerMax(call), call[2], call.isSigned()); }

Family commonBuiltins() { return table; }

} // namespace clast::builtins
