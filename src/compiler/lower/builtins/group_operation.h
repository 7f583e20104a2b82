#pragma once

#include "compiler/lower/builtins/table.h"

namespace clast::builtins {

/// A reduction or scan over a subgroup or a work-group.
struct GroupOperation {
  enum Operator { Add, Multiply, Min, Max, And, Or, Xor };

  spv::GroupOperation kind = spv::GroupOperationReduce;
  Operator op = Add;
  bool isSigned = false;
  /// The operand counts as true or false.
  bool isLogical = false;

  /// Reads the end of a built-in's name, such as `scan_inclusive_add`.
  static std::optional<GroupOperation> parse(const Call &call, llvm::StringRef name);

  llvm::Value *combine(Emitter &emitter, llvm::Value *a, llvm::Value *b) const;
  llvm::Constant *identity(llvm::Type *type) const;
};

} // namespace clast::builtins
