#include "compiler/lower/vulkan/workarounds/risky_floats.h"

#include "compiler/ir/call_graph.h"
#include "compiler/ir/conventions.h"
#include "compiler/ir/primitives.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace clast::vulkan {
namespace {

/// A driver turns only small branches into choices.
constexpr unsigned mostValuesOfAChoice = 16;

bool mayBeArithmetic(const Instruction &instruction) {
  // The driver inlines calls, such as that of an emulated fma.
  return ir::isFloatArithmetic(instruction) || ir::definedCallee(instruction);
}

/// Whether a lane of a constant has the bits of `number` as a float of the lane's width.
bool hasBitsOf(const Value *value, double number) {
  Type *type = value->getType();
  unsigned width = type->getScalarSizeInBits();
  if (!isa<ConstantData, ConstantVector>(value) || !is_contained({16U, 32U, 64U}, width))
    return false;
  const auto *constant = cast<Constant>(value);
  if (auto *vector = dyn_cast<FixedVectorType>(type))
    return any_of(seq(vector->getNumElements()), [&](unsigned lane) {
      return hasBitsOf(constant->getAggregateElement(lane), number);
    });
  const fltSemantics &format = width == 16   ? APFloat::IEEEhalf()
                               : width == 32 ? APFloat::IEEEsingle()
                                             : APFloat::IEEEdouble();
  Constant *wanted = ConstantFP::get(Type::getFloatingPointTy(type->getContext(), format), number);
  return constant == ConstantExpr::getBitCast(wanted, type);
}

bool choosesAmongOperands(const User &user) {
  if (isa<ExtractElementInst, InsertElementInst>(user))
    return !isa<Constant>(user.getOperand(user.getNumOperands() - 1));
  return isa<SelectInst, PHINode>(user) && user.getNumOperands() <= mostValuesOfAChoice;
}

/// Whether `operand` is `number` in a choice that also offers `other`.
bool isChosenAgainst(const Use &operand, double number, double other) {
  const User &choice = *operand.getUser();
  return choosesAmongOperands(choice) && hasBitsOf(operand, number) &&
         any_of(choice.operand_values(), [&](const Value *each) { return hasBitsOf(each, other); });
}

/// Other primitives may need their constants.
bool isMathFunction(const Instruction &instruction) {
  std::optional<ir::PrimitiveCall> what = ir::asPrimitive(instruction);
  return isa<IntrinsicInst>(instruction) || (what && what->primitive == ir::Primitive::GlslOp);
}

/// Such as `fmax(-1.0, 0.0)` at -O0, which the driver folds to a zero.
bool isMathOnConstants(const Instruction &instruction) {
  return isMathFunction(instruction) &&
         all_of(cast<CallInst>(instruction).args(), IsaPred<Constant>);
}

bool isChoiceOfConstants(const Value *value) {
  if (const auto *phi = dyn_cast<PHINode>(value))
    return choosesAmongOperands(*phi) && all_of(phi->incoming_values(), IsaPred<Constant>);
  return match(value, m_Select(m_Value(), m_Constant(), m_Constant()));
}

} // namespace

bool isZeroInArithmetic(const Use &operand) {
  if (!operand->getType()->isFPOrFPVectorTy() || !isa<Constant>(operand))
    return false;
  const auto &user = *cast<Instruction>(operand.getUser());
  if (hasBitsOf(operand, -0.0))
    return mayBeArithmetic(user) || isMathFunction(user) || choosesAmongOperands(user);
  return hasBitsOf(operand, 0.0) && (mayBeArithmetic(user) || isMathOnConstants(user));
}

bool isZeroAgainstOppositeOne(const Use &operand) {
  return isChosenAgainst(operand, 0.0, -1.0) || isChosenAgainst(operand, -0.0, 1.0);
}

bool foldsIntoChoice(const Use &operand) {
  const auto &user = *cast<Instruction>(operand.getUser());
  return operand->getType()->isFPOrFPVectorTy() && isa<Constant>(operand) &&
         ir::isFloatArithmetic(user) && any_of(user.operand_values(), isChoiceOfConstants);
}

bool isZeroAgainstOne(const Use &operand) { return isChosenAgainst(operand, 0.0, 1.0); }

} // namespace clast::vulkan
