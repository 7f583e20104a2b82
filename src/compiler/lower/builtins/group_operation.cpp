#include "compiler/lower/builtins/group_operation.h"

using namespace llvm;

namespace clast::builtins {

std::optional<GroupOperation> GroupOperation::of(const Call &call) {
  const Combiner &combiner = *call.variant.combiner;
  const Type *type = call[0]->getType();
  if (type->isVectorTy() || combiner.nonUniform.of(type, call.isSigned()) == spv::OpNop)
    return std::nullopt;
  return GroupOperation{call.groupOperation(), combiner.op, call.isSigned(), combiner.isLogical};
}

Value *GroupOperation::combine(Emitter &emitter, Value *a, Value *b) const {
  const bool isFloat = a->getType()->isFloatingPointTy();
  switch (op) {
  case Add: return isFloat ? emitter.CreateFAdd(a, b) : emitter.CreateAdd(a, b);
  case Multiply: return isFloat ? emitter.CreateFMul(a, b) : emitter.CreateMul(a, b);
  case Min: return emitter.minimum(a, b, isSigned);
  case Max: return emitter.maximum(a, b, isSigned);
  case And: return emitter.CreateAnd(a, b);
  case Or: return emitter.CreateOr(a, b);
  default: return emitter.CreateXor(a, b);
  }
}

Constant *GroupOperation::identity(Type *type) const {
  if (type->isFloatingPointTy())
    return op == Min || op == Max ? ConstantFP::getInfinity(type, op == Max)
                                  : ConstantFP::get(type, op == Multiply ? 1 : 0);
  const unsigned bits = type->getIntegerBitWidth();
  if (isSigned && (op == Min || op == Max))
    return ConstantInt::get(type, op == Min ? APInt::getSignedMaxValue(bits)
                                            : APInt::getSignedMinValue(bits));
  return op == Min || op == And ? Constant::getAllOnesValue(type)
                                : ConstantInt::get(type, op == Multiply ? 1 : 0);
}

} // namespace clast::builtins
