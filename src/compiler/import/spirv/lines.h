#pragma once

#include "compiler/import/spirv/state.h"

namespace clast::reader {

/// The position that an OpLine gives within the function that is being read.
llvm::DebugLoc readLine(State &state, const Op &line);

/// Gives every call in a function with positions one too, as LLVM demands.
void completeLines(llvm::Function &function);

} // namespace clast::reader
