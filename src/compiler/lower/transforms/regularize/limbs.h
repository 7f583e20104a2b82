#pragma once

#include "compiler/lower/transforms/regularize/lanes.h"
#include "compiler/lower/transforms/regularize/legality.h"

namespace clast::transforms {

constexpr unsigned limbBits = 32;

/// Emits arithmetic on integers that are held as i32 limbs, lowest first. Operands have equal
/// numbers of limbs, and results wrap at that size. Limbs that are known to be zero cost nothing.
class LimbArithmetic {
public:
  LimbArithmetic(llvm::IRBuilderBase &builder, const Legality &legality)
      : builder(builder), legality(legality) {}

  Values add(const Values &left, const Values &right);
  Values subtract(const Values &left, const Values &right);
  Values multiply(const Values &left, const Values &right);
  Values bitwise(llvm::Instruction::BinaryOps opcode, const Values &left, const Values &right);
  /// `amount` is an i32.
  Values shift(llvm::Instruction::BinaryOps opcode, Values limbs, llvm::Value *amount);
  llvm::Value *compare(llvm::CmpInst::Predicate predicate, const Values &left, const Values &right);

  /// The limb that continues a signed number upwards.
  llvm::Value *signLimb(const Values &limbs);

private:
  struct TwoLimbs {
    llvm::Value *low;
    llvm::Value *high;
  };

  llvm::Value *apply(llvm::Instruction::BinaryOps opcode, llvm::Value *left, llvm::Value *right);
  /// A sum or a difference, and its carry or borrow.
  TwoLimbs carrying(llvm::Instruction::BinaryOps opcode, llvm::Value *left, llvm::Value *right);
  Values carryChain(llvm::Instruction::BinaryOps opcode, const Values &left, const Values &right);
  TwoLimbs multiplyWide(llvm::Value *left, llvm::Value *right);
  Values moveLimbs(Values limbs, llvm::Value *count, llvm::Value *fill);

  llvm::IRBuilderBase &builder;
  const Legality &legality;
};

} // namespace clast::transforms
