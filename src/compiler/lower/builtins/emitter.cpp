#include "compiler/lower/builtins/emitter.h"

#include "clast/options.h"

using namespace llvm;

namespace clast::builtins {

const FloatFeatures &Emitter::floatFeatures(const Type *type) const {
  return options.device.floatFeatures(type->getScalarSizeInBits());
}

bool Emitter::keepsDenormals(const Type *type) const {
  const bool mayFlush = options.math.denormalsAreZero && type->getScalarSizeInBits() == 32;
  return floatFeatures(type).keepsDenormals && !mayFlush;
}

Type *Emitter::bitsType(Type *type) {
  return type->getWithNewType(getIntNTy(type->getScalarSizeInBits()));
}

Value *Emitter::bitsOf(Value *value) { return CreateBitCast(value, bitsType(value->getType())); }

Value *Emitter::splatLike(Value *value, Type *shape) {
  const bool fits = value->getType()->isVectorTy() || !shape->isVectorTy();
  return fits ? value : CreateVectorSplat(laneCount(shape), value);
}

Value *Emitter::lane(Value *value, unsigned index) {
  return value->getType()->isVectorTy() ? CreateExtractElement(value, getInt32(index)) : value;
}

Value *Emitter::gather(Values scalars) {
  if (scalars.size() == 1)
    return scalars[0];
  Value *vector = PoisonValue::get(FixedVectorType::get(scalars[0]->getType(), scalars.size()));
  for (auto [index, scalar] : enumerate(scalars))
    vector = CreateInsertElement(vector, scalar, getInt32(index));
  return vector;
}

Value *Emitter::inPieces(Values operands, unsigned width, function_ref<Value *(Values)> operation) {
  Type *shape = operands[0]->getType();
  const unsigned lanes = laneCount(shape);
  if (!shape->isVectorTy() || (lanes > 1 && lanes <= width))
    return operation(operands);

  Value *whole = nullptr;
  for (unsigned first = 0; first < lanes; first += width) {
    const unsigned count = std::min(width, lanes - first);
    const auto mask = to_vector<4>(seq<int>(first, first + count));
    ValueList pieces;
    for (Value *operand : operands)
      pieces.push_back(count == 1 ? lane(operand, first) : CreateShuffleVector(operand, mask));
    Value *result = operation(pieces);
    if (!whole)
      whole = PoisonValue::get(shape->getWithNewType(result->getType()->getScalarType()));
    for (unsigned index = 0; index < count; ++index)
      whole = CreateInsertElement(whole, lane(result, index), getInt32(first + index));
  }
  return whole;
}

Value *Emitter::halfAsFloat(Values operands, function_ref<Value *(Values)> operation) {
  if (!operands[0]->getType()->getScalarType()->isHalfTy())
    return operation(operands);
  ValueList widened(operands);
  for (Value *&operand : widened)
    if (operand->getType()->isFPOrFPVectorTy())
      operand = CreateFPExt(operand, operand->getType()->getWithNewType(getFloatTy()));
  Value *result = operation(widened);
  Type *type = result->getType();
  return type->isFPOrFPVectorTy() ? CreateFPTrunc(result, type->getWithNewType(getHalfTy()))
                                  : result;
}

Value *Emitter::absolute(Value *value) { return CreateUnaryIntrinsic(Intrinsic::fabs, value); }

Value *Emitter::withSignOf(Value *magnitude, Value *sign) {
  Type *type = magnitude->getType();
  const APInt signBit = APInt::getSignMask(type->getScalarSizeInBits());
  Value *rest = CreateAnd(bitsOf(magnitude), ~signBit);
  return CreateBitCast(CreateOr(rest, CreateAnd(bitsOf(sign), signBit)), type);
}

Value *Emitter::isInfinite(Value *value) {
  return CreateFCmpOEQ(absolute(value), ConstantFP::getInfinity(value->getType()));
}

Value *Emitter::minimum(Value *a, Value *b, bool isSigned) {
  if (a->getType()->isFPOrFPVectorTy())
    return CreateBinaryIntrinsic(Intrinsic::minimumnum, a, b);
  return CreateBinaryIntrinsic(isSigned ? Intrinsic::smin : Intrinsic::umin, a, b);
}

Value *Emitter::maximum(Value *a, Value *b, bool isSigned) {
  if (a->getType()->isFPOrFPVectorTy())
    return CreateBinaryIntrinsic(Intrinsic::maximumnum, a, b);
  return CreateBinaryIntrinsic(isSigned ? Intrinsic::smax : Intrinsic::umax, a, b);
}

Value *Emitter::multiplyAdd(Value *a, Value *b, Value *c) {
  return CreateIntrinsic(Intrinsic::fmuladd, {a->getType()}, {a, b, c});
}

Value *Emitter::glsl(GLSLstd450 instruction, Values operands) {
  return inPieces(operands, 4, [&](Values piece) {
    return ir::emitGlslOp(*this, instruction, piece[0]->getType(), piece);
  });
}

} // namespace clast::builtins
