#pragma once

#include "compiler/import/dialect/calls.h"

namespace clast::normalize {

/// A call of a `__spirv_*` function that has the operands that its instruction requires.
struct SpirvCall : dialect::SpirvFunction {
  llvm::IRBuilderBase &builder;
  llvm::Type *resultType;
  llvm::ArrayRef<llvm::Value *> operands;
  /// As the function's name has them. Empty if it does not.
  llvm::ArrayRef<ir::MangledType> parameters;
  bool forVulkan;

  llvm::Value *operator[](size_t index) const { return operands[index]; }
  llvm::StringRef name() const { return instruction->name; }
  std::optional<uint64_t> constant(size_t index) const;

  /// Whether the operands start with these classes, as `dialect::hasClasses` has them.
  bool takes(llvm::StringRef classes) const;

  llvm::Value *call(const llvm::Twine &builtin, llvm::ArrayRef<dialect::TypedArgument> arguments,
                    llvm::Type *result = nullptr) const;
  /// A Boolean as the result. SYCL has bytes in place of the Booleans in a vector.
  llvm::Value *truth(llvm::Value *condition) const;
};

/// Each gives the call's result, or null for a call that it cannot rewrite.
llvm::Value *rewriteOpenclStd(const SpirvCall &call);
llvm::Value *rewriteArithmetic(const SpirvCall &call);
llvm::Value *rewriteSynchronization(const SpirvCall &call);
llvm::Value *rewriteGroupOperation(const SpirvCall &call);
llvm::Value *rewriteImageOperation(const SpirvCall &call);

} // namespace clast::normalize
