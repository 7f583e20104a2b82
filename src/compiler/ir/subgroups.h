#pragma once

#include <llvm/IR/Instruction.h>

namespace clast::ir {

/// A module flag: a work-group of x by y by z work-items is one row of x * y * z to the device.
constexpr llvm::StringLiteral flatWorkGroupsFlag = "clast.flat-work-groups";

/// Whether an instruction is a primitive that works on a subgroup or asks about it.
bool usesSubgroups(const llvm::Instruction &instruction);

} // namespace clast::ir
