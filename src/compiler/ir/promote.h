#pragma once

#include <cstddef>
#include <cstdint>

namespace llvm {
class Function;
}

namespace clast::ir {

/// Turns the variables that are only loaded and stored into values. Each costs time for its
/// accesses and its phis, where LLVM's own pass takes time for the whole function.
///
/// Many variables that change between many jumps to one block need their product in phi inputs.
/// Past `mostPhiInputs`, numbers that change stay in memory, and the result is false.
bool promoteVariables(llvm::Function &function, size_t mostPhiInputs = SIZE_MAX);

} // namespace clast::ir
