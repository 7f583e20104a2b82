#pragma once

#include "compiler/lower/transforms/regularize/lanes.h"
#include "compiler/lower/transforms/regularize/legality.h"

#include <llvm/IR/IntrinsicInst.h>

/// The rules of `expandOperations`. Each gives the value that replaces an instruction, or null if
/// the instruction may stay. What a rule inserts is expanded in turn.
namespace clast::transforms {

struct Expansion {
  llvm::IRBuilderBase &builder;
  const Legality &legality;
};

/// Overflow checks, saturation, minima and maxima, absolute values and three-way comparisons.
llvm::Value *expandIntegerIntrinsic(Expansion expansion, llvm::IntrinsicInst &call);
/// Funnel shifts, and the counting and reordering of bits.
llvm::Value *expandBitIntrinsic(Expansion expansion, llvm::IntrinsicInst &call);
/// Floating-point intrinsics that need no library function.
llvm::Value *expandFloatIntrinsic(Expansion expansion, llvm::IntrinsicInst &call);
llvm::Value *expandReduction(Expansion expansion, llvm::IntrinsicInst &call);

llvm::Value *expandDivision(Expansion expansion, llvm::BinaryOperator &division);
llvm::Value *expandBitCast(Expansion expansion, llvm::BitCastInst &cast);
llvm::Value *expandIntegerToFloat(Expansion expansion, llvm::CastInst &cast);
llvm::Value *expandFloatToInteger(Expansion expansion, llvm::CastInst &cast);
llvm::Value *expandFloatExtension(Expansion expansion, llvm::CastInst &cast);

/// An integer, or a vector with it in each lane, of the same type as `value`.
inline llvm::Constant *constantLike(const llvm::Value *value, uint64_t number) {
  llvm::Type *type = value->getType();
  return llvm::ConstantInt::get(type,
                                llvm::APInt(64, number).zextOrTrunc(type->getScalarSizeInBits()));
}

inline unsigned widthOf(const llvm::Value *value) {
  return value->getType()->getScalarSizeInBits();
}

/// Integers of the given width, in as many lanes as `value` has.
inline llvm::Type *integersLike(const llvm::Value *value, unsigned bits) {
  return value->getType()->getWithNewType(llvm::IntegerType::get(value->getContext(), bits));
}

inline llvm::Value *shiftLeft(llvm::IRBuilderBase &builder, llvm::Value *value, unsigned bits) {
  return bits == 0 ? value : builder.CreateShl(value, bits);
}

inline llvm::Value *shiftRight(llvm::IRBuilderBase &builder, llvm::Value *value, unsigned bits) {
  return bits == 0 ? value : builder.CreateLShr(value, bits);
}

inline llvm::Value *negateIf(llvm::IRBuilderBase &builder, llvm::Value *condition,
                             llvm::Value *value) {
  return builder.CreateSelect(condition, builder.CreateNeg(value), value);
}

} // namespace clast::transforms
