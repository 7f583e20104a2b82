#include "compiler/lower/builtins/group_operation.h"

#include <array>

using namespace llvm;

namespace clast::builtins {

std::optional<GroupOperation> GroupOperation::parse(const Call &call, StringRef name) {
  GroupOperation operation;
  if (name.consume_front("scan_inclusive_"))
    operation.kind = spv::GroupOperationInclusiveScan;
  else if (name.consume_front("scan_exclusive_"))
    operation.kind = spv::GroupOperationExclusiveScan;
  else if (name.consume_front("clustered_reduce_"))
    operation.kind = spv::GroupOperationClusteredReduce;
  else if (!name.consume_front("reduce_"))
    return std::nullopt;
  operation.isLogical = name.consume_front("logical_");
  operation.isSigned = call.isSigned();

  constexpr std::array<StringLiteral, 7> names = {"add", "mul", "min", "max", "and", "or", "xor"};
  const auto *found = find(names, name);
  if (found == names.end())
    return std::nullopt;
  operation.op = static_cast<Operator>(found - names.begin());
  const Type *type = call[0]->getType();
  if (type->isVectorTy() || (type->isFloatingPointTy() && operation.op >= And))
    return std::nullopt;
  return operation;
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
