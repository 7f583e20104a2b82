#include "compiler/lower/builtins/library.h"
#include "compiler/lower/builtins/math.h"
#include "compiler/lower/builtins/table.h"

using namespace llvm;

namespace clast::builtins {
namespace {

enum Range : unsigned { Guarded, Fast };

Value *dot(Call &call, Value *a, Value *b) {
  Value *sum = nullptr;
  for (unsigned index = 0; index < laneCount(a->getType()); ++index) {
    Value *left = call.lane(a, index);
    Value *right = a == b ? left : call.lane(b, index);
    sum = sum ? call.multiplyAdd(left, right, sum) : call.CreateFMul(left, right);
  }
  return sum;
}

/// Whether the sum of squares must be kept from overflow and underflow. That of halves, which is
/// formed in float, is safe.
bool needsGuard(const Call &call) {
  return call.code == Guarded && !relaxesMath(call.options) &&
         !call[0]->getType()->getScalarType()->isHalfTy();
}

/// The library's functions take four lanes, of which the spare ones are zero.
Value *padded(Call &call, Value *vector) {
  const int lanes = laneCount(vector->getType());
  return call.CreateShuffleVector(vector, Constant::getNullValue(vector->getType()),
                                  {0, 1, std::min(2, lanes), std::min(3, lanes)});
}

Value *length(Call &call, Value *vector) {
  if (!vector->getType()->isVectorTy())
    return call.absolute(vector);
  Value *squares = dot(call, vector, vector);
  if (needsGuard(call))
    return callLibrary(call, "length", squares->getType(), {squares, padded(call, vector)});
  return emitMath(call, "sqrt", {squares});
}

Value *lowerDot(Call &call) {
  call.inheritFastMath();
  return call.halfAsFloat(call.arguments, [&](Values x) { return dot(call, x[0], x[1]); });
}

Value *lowerCross(Call &call) {
  const unsigned lanes = laneCount(call[0]->getType());
  if (lanes < 3)
    return nullptr;
  return call.halfAsFloat(call.arguments, [&](Values x) {
    ValueList result;
    for (const unsigned index : {0, 1, 2}) {
      const unsigned next = (index + 1) % 3;
      const unsigned last = (index + 2) % 3;
      const ValueList terms = {call.lane(x[0], next), call.lane(x[1], last), call.lane(x[0], last),
                               call.lane(x[1], next)};
      Value *subtrahend = call.CreateFNeg(call.CreateFMul(terms[2], terms[3]));
      result.push_back(call.multiplyAdd(terms[0], terms[1], subtrahend));
    }
    result.resize(lanes, floatLike(result[0], 0));
    return call.gather(result);
  });
}

Value *lowerLength(Call &call) {
  return call.halfAsFloat(call.arguments, [&](Values x) { return length(call, x[0]); });
}

Value *lowerDistance(Call &call) {
  return call.halfAsFloat(call.arguments,
                          [&](Values x) { return length(call, call.CreateFSub(x[0], x[1])); });
}

Value *normalize(Call &call, Value *vector) {
  Type *type = vector->getType();
  if (!type->isVectorTy()) {
    Value *unit = call.withSignOf(floatLike(vector, 1), vector);
    return call.CreateSelect(call.CreateFCmpONE(vector, floatLike(vector, 0)), unit, vector);
  }
  Value *squares = dot(call, vector, vector);
  if (call.code == Fast || relaxesMath(call.options)) {
    Value *inverse = emitMath(call, "rsqrt", {squares});
    Value *factor = call.CreateSelect(call.CreateFCmpOEQ(squares, floatLike(squares, 0)),
                                      floatLike(squares, 1), inverse);
    return call.CreateFMul(vector, call.splatLike(factor, type));
  }
  Value *wide = padded(call, vector);
  return call.CreateShuffleVector(callLibrary(call, "normalize", wide->getType(), {squares, wide}),
                                  to_vector<4>(seq<int>(laneCount(type))));
}

Value *lowerNormalize(Call &call) {
  return call.halfAsFloat(call.arguments, [&](Values x) { return normalize(call, x[0]); });
}

constexpr Builtin table[] = {
    {"dot", "FF", instruction(spv::OpDot).writtenBy(writeDot), lowerDot},
    {"cross", "FF", openclStd, lowerCross},
    {"length", "F", openclStd, lowerLength, Guarded},
    {"distance", "FF", openclStd, lowerDistance, Guarded},
    {"normalize", "F", openclStd, lowerNormalize, Guarded},
    {"fast_length", "F", openclStd, lowerLength, Fast},
    {"fast_distance", "FF", openclStd, lowerDistance, Fast},
    {"fast_normalize", "F", openclStd, lowerNormalize, Fast},
};

} // namespace

Family geometricBuiltins() { return table; }

} // namespace clast::builtins
