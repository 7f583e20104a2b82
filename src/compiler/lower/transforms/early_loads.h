#pragma once

#include "compiler/lower/transforms/pass_runner.h"

namespace clast::transforms {

/// Moves loads from buffers ahead of the stores that cannot change them, a few at a time, so that
/// they wait for memory together. A driver cannot tell that the buffers differ.
///
///   b[0] = a[0]; b[1] = a[1];   =>   x = a[0]; y = a[1]; b[0] = x; b[1] = y;
void loadEarly(llvm::Function &function, PassRunner &runner);

} // namespace clast::transforms
