#include "compiler/ir/matrices.h"

#include "compiler/ir/types.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace clast::ir {
namespace {

constexpr StringLiteral kind = "CooperativeMatrixKHR";
constexpr StringLiteral namePrefix = "__spirv_CooperativeMatrixKHR__";

TargetExtType *matrixNamedIn(StringRef symbol, LLVMContext &context) {
  auto [component, rest] = symbol.split(namePrefix).second.split('_');
  SmallVector<unsigned, 4> numbers(4);
  for (unsigned &number : drop_end(numbers))
    if (rest.consumeInteger(10, number) || !rest.consume_front("_"))
      return nullptr;
  // The use has one digit, and the length of another mangled name may follow.
  Type *type =
      component == "bfloat16" ? Type::getInt16Ty(context) : typeFromName(context, component);
  if (!type || rest.take_front().getAsInteger(10, numbers.back()))
    return nullptr;
  return handleType(context, kind, type, numbers);
}

} // namespace

TargetExtType *asMatrix(Type *type) {
  auto *matrix = isHandle(type, kind) ? cast<TargetExtType>(type) : nullptr;
  return matrix && matrix->getNumTypeParameters() == 1 && matrix->getNumIntParameters() == 4
             ? matrix
             : nullptr;
}

bool passesMatrices(const Function &function) {
  return any_of(function.getFunctionType()->subtypes(), asMatrix);
}

bool usesMatrices(const Module &module) {
  return any_of(module, [](const Function &function) {
    return !function.use_empty() && passesMatrices(function);
  });
}

std::string matrixName(TargetExtType *matrix) {
  std::string name = namePrefix.str() + nameOfType(matrix->getTypeParameter(0));
  for (unsigned number : matrix->int_params())
    name += "_" + utostr(number);
  return name;
}

TargetExtType *matrixAddressedBy(const CallBase &chain) {
  if (chain.arg_size() != 2 || !chain.getType()->isPointerTy())
    return nullptr;
  if (TargetExtType *named = matrixNamedIn(chain.getCalledOperand()->getName(), chain.getContext()))
    return named;
  const auto *variable = dyn_cast<AllocaInst>(chain.getArgOperand(0)->stripPointerCasts());
  Type *type = variable ? variable->getAllocatedType() : chain.getType();
  while (type->isAggregateType() && type->getNumContainedTypes() != 0)
    type = type->getContainedType(0);
  return asMatrix(type);
}

Type *strideUnitOf(const CallBase &access) {
  if (Type *declared = declaredTypes(*access.getCalledFunction()).front().pointee)
    return declared;
  TargetExtType *matrix = asMatrix(access.getType());
  for (const Value *operand : access.args())
    matrix = matrix ? matrix : asMatrix(operand->getType());
  return matrix ? matrix->getTypeParameter(0) : nullptr;
}

} // namespace clast::ir
