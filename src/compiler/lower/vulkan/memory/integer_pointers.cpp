#include "compiler/lower/vulkan/memory/simple_accesses.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace clast::vulkan {
namespace {

constexpr unsigned deepest = 5;
constexpr size_t mostSteps = 32;

bool isSmall(Value *value) {
  const APInt *mask = nullptr;
  return isa<ConstantInt>(value) ||
         (match(value, m_And(m_Value(), m_APInt(mask))) && mask->isIntN(16));
}

bool involvesAddress(Value *value, unsigned depth = 0) {
  if (isa<PtrToIntInst>(value))
    return true;
  if (isSmall(value) || !isa<BinaryOperator, CastInst, SelectInst>(value))
    return false;
  return depth == deepest || any_of(cast<User>(value)->operand_values(), [&](Value *operand) {
           return involvesAddress(operand, depth + 1);
         });
}

/// Whether a number is shaped like a distance within an object, and not like one between two.
bool isIndex(Value *value, unsigned depth = 0) {
  Value *left = nullptr;
  Value *right = nullptr;
  if (match(value, m_CombineOr(m_Add(m_Value(left), m_Value(right)),
                               m_Sub(m_Value(left), m_Value(right)))))
    return depth < deepest && isIndex(left, depth + 1) && isIndex(right, depth + 1);
  bool isScaled =
      match(value, m_Mul(m_Value(), m_Value())) || match(value, m_Shl(m_Value(), m_Value()));
  return isSmall(value) ||
         ((isScaled || isa<ZExtInst, SExtInst>(value)) && !involvesAddress(value));
}

/// The address that an operation only moves or rounds; null if it does anything else.
Value *movedOperand(Value *value) {
  Value *left = nullptr;
  Value *right = nullptr;
  if (match(value, m_BitwiseLogic(m_Value(left), m_ConstantInt())))
    return left;
  bool adds = match(value, m_Add(m_Value(left), m_Value(right)));
  if (!adds && !match(value, m_Sub(m_Value(left), m_Value(right))))
    return nullptr;
  return isIndex(right) ? left : adds && isIndex(left) ? right : nullptr;
}

/// The one pointer whose address every path to this number starts from, if there is one.
Value *baseOf(Value *address) {
  SmallSetVector<Value *, 8> steps;
  steps.insert(address);
  Value *base = nullptr;
  for (size_t next = 0; next < steps.size() && next < mostSteps; ++next) {
    Value *step = steps[next];
    if (auto *start = dyn_cast<PtrToIntInst>(step)) {
      if (base && base != start->getPointerOperand())
        return nullptr;
      base = start->getPointerOperand();
    } else if (auto *phi = dyn_cast<PHINode>(step)) {
      steps.insert_range(phi->incoming_values());
    } else if (auto *choice = dyn_cast<SelectInst>(step)) {
      steps.insert_range(drop_begin(choice->operand_values()));
    } else if (Value *moved = movedOperand(step)) {
      steps.insert(moved);
    } else {
      return nullptr;
    }
  }
  return steps.size() <= mostSteps ? base : nullptr;
}

} // namespace

void restorePointers(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    if (!isa<IntToPtrInst>(instruction) || !instruction.getType()->isPointerTy())
      continue;
    Value *address = instruction.getOperand(0);
    if (!address->getType()->isIntegerTy(function.getDataLayout().getPointerSizeInBits()))
      continue;
    if (Value *base = baseOf(address)) {
      IRBuilder<> builder(&instruction);
      Value *distance =
          builder.CreateSub(address, builder.CreatePtrToInt(base, address->getType()));
      instruction.replaceAllUsesWith(
          builder.CreateAddrSpaceCast(builder.CreatePtrAdd(base, distance), instruction.getType()));
      instruction.eraseFromParent();
    }
  }
}

} // namespace clast::vulkan
