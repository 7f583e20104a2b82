#pragma once

#include "compiler/lower/builtins/table.h"
#include "options/profile.h"

namespace clast::builtins {

/// A call of a `__spirv_*` function that has the operands that its instruction requires.
struct SpirvCall : ir::SpirvFunction {
  llvm::IRBuilderBase &builder;
  llvm::Type *resultType;
  llvm::ArrayRef<llvm::Value *> operands;
  /// As the function's name has them. Empty if it does not.
  llvm::ArrayRef<ir::MangledType> parameters;
  target::Profile profile;

  llvm::Value *operator[](size_t index) const { return operands[index]; }
  llvm::StringRef name() const { return instruction->name; }
  std::optional<uint64_t> constant(size_t index) const;

  /// Whether the operands start with these classes, as `ir::hasClasses` has them.
  bool takes(llvm::StringRef classes) const;

  llvm::Value *call(const llvm::Twine &builtin, llvm::ArrayRef<ir::TypedArgument> arguments,
                    llvm::Type *result = nullptr) const;
  /// A Boolean as the result. SYCL has bytes in place of the Booleans in a vector.
  llvm::Value *truth(llvm::Value *condition) const;
};

/// Calls a function of scalars on each lane of `value`. A Boolean goes in and comes out as an int.
llvm::Value *perLane(const SpirvCall &call, const llvm::Twine &name, llvm::Value *value,
                     bool isSigned, llvm::ArrayRef<ir::TypedArgument> rest);
/// The operands from `first` on, which number work-items.
llvm::SmallVector<ir::TypedArgument, 2> indicesFrom(const SpirvCall &call, size_t first);

// Each of these gives the call's result, or null for a call that it cannot rewrite.

llvm::Value *rewriteOpenclStd(const SpirvCall &call);
/// An instruction that is the form of a row in the table.
llvm::Value *rewriteRegular(const SpirvCall &call);
// The instructions that stand for several built-ins, or for none.
llvm::Value *rewriteArithmetic(const SpirvCall &call);
llvm::Value *rewriteSynchronization(const SpirvCall &call);
llvm::Value *rewriteGroupOperation(const SpirvCall &call);
llvm::Value *rewriteImageOperation(const SpirvCall &call);

} // namespace clast::builtins
