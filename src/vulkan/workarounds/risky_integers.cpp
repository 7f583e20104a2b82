#include "vulkan/workarounds/risky_integers.h"

#include "ir/call_graph.h"
#include "vulkan/workarounds/byte_swaps.h"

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

/// The compile fails for `a * b / a != b`, `a > MAX / b` or `(ulong)a * b > UINT_MAX`.
bool mayTestForOverflow(const Use &operand) {
  if (Value *divisor = nullptr;
      match(operand.getUser(), m_IDiv(m_Specific(operand), m_Value(divisor))))
    return match(operand.get(), m_CombineOr(m_AllOnes(), m_c_Mul(m_Specific(divisor), m_Value())));
  return match(operand.get(), m_Mul(m_ZExt(m_Value()), m_ZExt(m_Value()))) &&
         !isa<PHINode>(operand.getUser()) && reachesComparison(operand.getUser(), 3);
}

/// `a + b < a ? ULONG_MAX : a + b` loses its high half if `a` is narrow.
bool isLimitOfLongSum(const Use &operand) {
  return hasWidth(operand, 64) && match(operand.get(), m_AllOnes()) &&
         match(operand.getUser(), m_c_Select(m_AllOnes(), m_Add(m_Value(), m_Value())));
}

/// A swap of two bytes reads a wrong register.
bool isHalfOfByteSwap(const Use &operand) {
  return operand.getOperandNo() == 0 && swapsTwoBytes(*operand.getUser());
}

bool readsSign(const User *user) {
  if (const auto *comparison = dyn_cast<ICmpInst>(user))
    return comparison->isSigned();
  if (const auto *call = dyn_cast<IntrinsicInst>(user))
    return is_contained({Intrinsic::smin, Intrinsic::smax, Intrinsic::abs}, call->getIntrinsicID());
  return is_contained<unsigned>(
      {Instruction::SExt, Instruction::SIToFP, Instruction::AShr, Instruction::SDiv},
      Operator::getOpcode(user));
}

/// The negation of the least char or short becomes positive where its sign is read.
bool mayReadSignOfNegation(const Use &operand) {
  return (hasWidth(operand, 8) || hasWidth(operand, 16)) && !isa<Constant, LoadInst>(operand) &&
         readsSign(operand.getUser());
}

/// `as_uchar4((int)someShort)` loses the bytes of the sign.
bool splitsSignIntoLanes(const Use &operand) {
  return isa<SExtInst>(operand) && isa<BitCastInst>(operand.getUser()) &&
         operand.getUser()->getType()->isVectorTy();
}

/// `(long)x << 31` becomes a product of two ints, the second of which is then negative.
bool scalesBySignBit(const Use &operand) {
  const APInt *constant = nullptr;
  const User *user = operand.getUser();
  if (!hasWidth(operand, 64) || !match(operand.get(), m_APInt(constant)) ||
      !(Operator::getOpcode(user) == Instruction::Shl
            ? *constant == 31
            : Operator::getOpcode(user) == Instruction::Mul && constant->abs().isOneBitSet(31)))
    return false;
  const Value *scaled = user->getOperand(1 - operand.getOperandNo());
  return isa<SExtInst, AShrOperator, CallInst, Argument, PHINode, SelectInst>(scaled);
}

bool mayComeFromLong(const Value *value, unsigned steps) {
  if (isa<Constant>(value) || hasWidth(value, 1))
    return false;
  if (isa<Argument>(value) || ir::definedCallee(*cast<Instruction>(value)))
    return true;
  if (hasWidth(value, 64) && !isa<ZExtInst, SExtInst>(value))
    return true;
  return steps != 0 && !isa<LoadInst, CallInst>(value) &&
         any_of(cast<Instruction>(value)->operand_values(),
                [&](const Value *source) { return mayComeFromLong(source, steps - 1); });
}

/// The lowest bit of a long is misread where it serves as a number, as in `(x & 1) * 6`.
bool takesLowestBitOfLong(const Use &operand) {
  const User *user = operand.getUser();
  Value *source = nullptr;
  return isa<Constant>(operand) && !hasWidth(operand, 1) &&
         match(user, m_c_And(m_Value(source), m_One())) &&
         !all_of(user->users(), IsaPred<ICmpInst>) && mayComeFromLong(source, 4);
}

/// `(long)x` is compared with a constant as if `x` were unsigned.
bool isSignExtension(const Use &operand) {
  return isa<SExtInst>(operand) && hasWidth(operand, 64) && !isa<PHINode>(operand.getUser());
}

/// An atomic at a device address aborts the process if its operand was a float.
bool isAtomicOperand(const Use &operand) {
  return cast<Instruction>(operand.getUser())->isAtomic() && operand->getType()->isIntegerTy() &&
         !isa<Constant>(operand);
}

} // namespace

bool tripsNvidia(const Use &operand) {
  return mayTestForOverflow(operand) || isLimitOfLongSum(operand) || isHalfOfByteSwap(operand) ||
         mayReadSignOfNegation(operand) || splitsSignIntoLanes(operand) ||
         scalesBySignBit(operand) || takesLowestBitOfLong(operand);
}

bool tripsOldLavapipe(const Use &operand) {
  return isSignExtension(operand) || isAtomicOperand(operand);
}

} // namespace clast::vulkan
