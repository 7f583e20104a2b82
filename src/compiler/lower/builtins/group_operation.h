#pragma once

#include "compiler/lower/builtins/table.h"

namespace clast::builtins {

/// A reduction or scan over a subgroup or a work-group.
struct GroupOperation {
  using Operator = Combiner::Operator;
  using enum Combiner::Operator;

  spv::GroupOperation kind = spv::GroupOperationReduce;
  Operator op = Add;
  bool isSigned = false;
  /// The operand counts as true or false.
  bool isLogical = false;

  /// That of a built-in with `{op}` in its name, if it can combine the first argument.
  static std::optional<GroupOperation> of(const Call &call);

  llvm::Value *combine(Emitter &emitter, llvm::Value *a, llvm::Value *b) const;
  llvm::Constant *identity(llvm::Type *type) const;
};

} // namespace clast::builtins
