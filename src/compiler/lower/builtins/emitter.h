#pragma once

#include "compiler/ir/branches.h"
#include "compiler/ir/primitives.h"
#include "options/forward.h"
#include "support/diagnostics.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/IRBuilder.h>

namespace clast::builtins {

using ir::ValueList;
using ir::Values;

/// The direction of a rounding, as SPIR-V numbers it. The library's `half_bits` takes these
/// numbers.
enum class Rounding { NearestEven, TowardZero, Up, Down };

/// An IRBuilder that knows the target, and writes in front of the instruction that is being
/// replaced, at its source position. Operations take scalars and vectors alike.
class Emitter : public llvm::IRBuilder<> {
public:
  Emitter(llvm::Instruction &original, const Options &options, Diagnostics &diagnostics)
      : IRBuilder(&original), original(original), options(options), diagnostics(diagnostics) {}

  llvm::Module &module() const { return *original.getModule(); }
  const FloatFeatures &floatFeatures(const llvm::Type *type) const;
  bool keepsDenormals(const llvm::Type *type) const;

  /// The integer type of the same shape.
  llvm::Type *bitsType(llvm::Type *type);
  llvm::Value *bitsOf(llvm::Value *value);
  /// Repeats a scalar for each lane of `shape`.
  llvm::Value *splatLike(llvm::Value *value, llvm::Type *shape);
  llvm::Value *lane(llvm::Value *value, unsigned index);
  /// Makes a vector of scalars; a single one stays as it is.
  llvm::Value *gather(Values scalars);
  /// Applies `operation` to at most `width` lanes of the operands at a time.
  llvm::Value *inPieces(Values operands, unsigned width,
                        llvm::function_ref<llvm::Value *(Values)> operation);
  /// Applies `operation` with half operands widened to float, and narrows a float result again.
  llvm::Value *halfAsFloat(Values operands, llvm::function_ref<llvm::Value *(Values)> operation);

  llvm::Value *absolute(llvm::Value *value);
  llvm::Value *withSignOf(llvm::Value *magnitude, llvm::Value *sign);
  llvm::Value *isNegative(llvm::Value *value) { return CreateIsNeg(bitsOf(value)); }
  llvm::Value *isInfinite(llvm::Value *value);
  llvm::Value *isNan(llvm::Value *value) { return CreateFCmpUNO(value, value); }
  llvm::Value *minimum(llvm::Value *a, llvm::Value *b, bool isSigned);
  llvm::Value *maximum(llvm::Value *a, llvm::Value *b, bool isSigned);
  llvm::Value *multiplyAdd(llvm::Value *a, llvm::Value *b, llvm::Value *c);
  /// A GLSL instruction whose result has the type of its first operand.
  llvm::Value *glsl(GLSLstd450 instruction, Values operands);

  llvm::Instruction &original;
  const Options &options;
  Diagnostics &diagnostics;
};

inline unsigned laneCount(const llvm::Type *type) {
  const auto *vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  return vector ? vector->getNumElements() : 1;
}

/// Constants with the type of a given value.
inline llvm::Constant *floatLike(const llvm::Value *like, double value) {
  return llvm::ConstantFP::get(like->getType(), value);
}
inline llvm::Constant *integerLike(const llvm::Value *like, int64_t value) {
  llvm::Type *type = like->getType();
  return llvm::ConstantInt::get(
      type, llvm::APInt(64, value, true).sextOrTrunc(type->getScalarSizeInBits()));
}

} // namespace clast::builtins
