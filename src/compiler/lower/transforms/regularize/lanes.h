#pragma once

#include <llvm/IR/IRBuilder.h>

namespace clast::transforms {

using Values = llvm::SmallVector<llvm::Value *, 4>;

/// The number of lanes of a vector, or 1.
unsigned laneCount(const llvm::Type *type);

/// The lanes of a vector, or a scalar alone.
Values extractLanes(llvm::IRBuilderBase &builder, llvm::Value *value);
llvm::Value *combineLanes(llvm::IRBuilderBase &builder, llvm::Type *type,
                          llvm::ArrayRef<llvm::Value *> lanes);

/// Repeats an instruction that treats all lanes alike for each of them. `operands` has the lanes
/// of each operand (of a call: each argument), or one value for all lanes.
Values repeatForLanes(llvm::IRBuilderBase &builder, llvm::Instruction &instruction,
                      llvm::ArrayRef<Values> operands);

/// The result of such an instruction, calculated by scalar instructions.
llvm::Value *scalarize(llvm::IRBuilderBase &builder, llvm::Instruction &instruction);

/// The operands of an instruction, without a call's callee.
llvm::iterator_range<llvm::Use *> dataOperands(llvm::Instruction &instruction);

} // namespace clast::transforms
