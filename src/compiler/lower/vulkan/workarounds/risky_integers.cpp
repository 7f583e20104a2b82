#include "compiler/lower/vulkan/workarounds/risky_integers.h"

#include "compiler/ir/variables.h"
#include "compiler/lower/vulkan/workarounds/byte_swaps.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace clast::vulkan {
namespace {

bool hasWidth(const Value *value, unsigned bits) {
  return value->getType()->isIntOrIntVectorTy(bits);
}

bool reachesComparison(const User *user, unsigned steps) {
  return isa<ICmpInst>(user) ||
         (steps != 0 && (isa<CastInst>(user) || match(user, m_BinOp(m_Value(), m_Constant()))) &&
          any_of(user->users(),
                 [&](const User *next) { return reachesComparison(next, steps - 1); }));
}

bool readsSign(const User *user) {
  if (const auto *comparison = dyn_cast<ICmpInst>(user))
    return comparison->isRelational();
  if (const auto *call = dyn_cast<IntrinsicInst>(user))
    return is_contained({Intrinsic::smin, Intrinsic::smax, Intrinsic::abs}, call->getIntrinsicID());
  return is_contained<unsigned>(
      {Instruction::SExt, Instruction::SIToFP, Instruction::AShr, Instruction::SDiv},
      Operator::getOpcode(user));
}

bool comesFromPrivateMemory(const Value *value, unsigned steps) {
  if (const auto *load = dyn_cast<LoadInst>(value))
    return ir::privateVariableAt(load->getPointerOperand()) != nullptr;
  return steps != 0 && isa<BinaryOperator, CastInst>(value) &&
         any_of(cast<User>(value)->operand_values(),
                [&](const Value *part) { return comesFromPrivateMemory(part, steps - 1); });
}

} // namespace

bool isStoredShiftCount(const Use &operand) {
  return cast<Instruction>(operand.getUser())->isShift() && operand.getOperandNo() == 1 &&
         comesFromPrivateMemory(operand, 3);
}

bool mayTestForOverflow(const Use &operand) {
  if (Value *divisor = nullptr;
      match(operand.getUser(), m_IDiv(m_Specific(operand), m_Value(divisor))))
    return match(operand.get(), m_CombineOr(m_AllOnes(), m_c_Mul(m_Specific(divisor), m_Value())));
  return match(operand.get(), m_Mul(m_ZExt(m_Value()), m_ZExt(m_Value()))) &&
         !isa<PHINode>(operand.getUser()) && reachesComparison(operand.getUser(), 3);
}

bool isHalfOfByteSwap(const Use &operand) {
  return operand.getOperandNo() == 0 && swapsTwoBytes(*operand.getUser());
}

bool mayReadSignOfNegation(const Use &operand) {
  return (hasWidth(operand, 8) || hasWidth(operand, 16)) && !isa<Constant, LoadInst>(operand) &&
         readsSign(operand.getUser());
}

bool maySplitExtension(const Use &operand) {
  Type *lanes = operand.getUser()->getType();
  return isa<BitCastInst>(operand.getUser()) && operand->getType()->isIntegerTy() &&
         lanes->isVectorTy() && lanes->getScalarSizeInBits() < 32 &&
         !isa<Constant, LoadInst>(operand);
}

bool isExtremeOfShorts(const Use &operand) {
  const auto *extreme = dyn_cast<MinMaxIntrinsic>(operand);
  return extreme && (hasWidth(extreme, 16) || any_of(extreme->args(), [](const Value *each) {
                       return isa<ZExtInst, SExtInst>(each) &&
                              hasWidth(cast<User>(each)->getOperand(0), 16);
                     }));
}

bool mayBeLeastMagnitude(const Use &operand) {
  Value *number = nullptr;
  return match(operand.get(), m_Intrinsic<Intrinsic::abs>(m_Value(number), m_Zero())) &&
         ComputeNumSignBits(number, cast<Instruction>(operand)->getDataLayout()) == 1;
}

bool isSignExtension(const Use &operand) {
  return isa<SExtInst>(operand) && hasWidth(operand, 64) && !isa<PHINode>(operand.getUser());
}

bool isAtomicOperand(const Use &operand) {
  return cast<Instruction>(operand.getUser())->isAtomic() && operand->getType()->isIntegerTy() &&
         !isa<Constant>(operand);
}

} // namespace clast::vulkan
