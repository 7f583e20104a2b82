#pragma once

#include "compiler/lower/vulkan/checks/steps.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/ValueHandle.h>

namespace clast::checks {

/// Where a pointer stands in the object that it was derived from.
struct Extent {
  /// In bytes from the object's start; it wraps around below that.
  llvm::Value *position;
  llvm::Value *size;
  /// See `objectWord`.
  llvm::Value *object;

  static Extent unpack(llvm::IRBuilderBase &builder, llvm::Value *vector);
  llvm::Value *pack(llvm::IRBuilderBase &builder) const;
};

Extent emitChoice(llvm::IRBuilderBase &builder, llvm::Value *condition, const Extent &ifTrue,
                  const Extent &ifFalse);

/// Of a kernel's buffer or `local` argument, in code that only this kernel runs.
Extent emitArgumentExtent(llvm::IRBuilderBase &builder, const llvm::Argument &parameter);

/// Of the start of an alloca, a global variable or a by-value parameter, which gets a place among
/// the reflection's checked variables.
Extent extentOfVariable(llvm::Value &variable, Reflection &reflection);

/// Whether an access of that many bytes lies within its object, and is aligned.
llvm::Value *emitFits(llvm::IRBuilderBase &builder, const Extent &extent, llvm::Value *bytes,
                      llvm::Align alignment);

/// Whether it is known to, from constant offsets into a variable.
bool surelyFits(llvm::Value *pointer, uint64_t bytes, llvm::Align alignment,
                const llvm::DataLayout &layout);

/// Makes an access conditional. One that is left out gives zero. Returns the end of the block that
/// runs instead, if `otherwise` asks for one.
llvm::Instruction *makeConditional(llvm::Instruction &access, llvm::Value *condition,
                                   bool otherwise = false);

/// Follows the pointers of one function back to their objects, with arithmetic beside theirs. Where
/// the trail ends, at a load or a parameter, it leaves a question for later.
class Extents {
public:
  /// `isFinal` asks for a `Lookup` in place of those questions, but for a parameter's.
  Extents(llvm::Function &function, Reflection &reflection, bool isFinal = false)
      : function(function), reflection(reflection), isFinal(isFinal) {}

  Extent of(llvm::Value *pointer);
  /// For a loaded pointer whose users, questions included, now take another value.
  void forget(llvm::Value *pointer) { known.erase(pointer); }

  /// Answers the function's questions whose trails now lead further, and returns whether any did.
  /// No more extents may be asked for afterwards.
  bool finish();

private:
  Extent derive(llvm::Value *pointer);
  Extent ofConstant(llvm::Constant &pointer);
  Extent ofPhi(llvm::PHINode &phi);
  Extent ask(llvm::Value *pointer);
  bool endsTrail(const llvm::Value *pointer) const;
  llvm::BasicBlock::iterator placeAfter(llvm::Value *pointer) const;

  llvm::Function &function;
  Reflection &reflection;
  bool isFinal;
  llvm::DenseMap<llvm::Value *, std::array<llvm::WeakTrackingVH, 3>> known;
  std::vector<llvm::PHINode *> phis;
};

/// The three questions about a pointer.
Extent emitQuestions(llvm::IRBuilderBase &builder, llvm::Value *pointer);

} // namespace clast::checks
