#pragma once

#include "compiler/lower/transforms/pass_runner.h"

namespace clast::transforms {

/// Takes out of a loop the loads and stores whose address it does not change, so that a sum in a
/// buffer is kept in a register. A loop that is never entered still touches nothing.
///
///   for (i = 0; i < n; i++)   =>   if (n > 0) {
///     y[j] += a[i];                  t = y[j]; for (i = 0; i < n; i++) t += a[i]; y[j] = t; }
void moveAccessesOutOfLoops(llvm::Function &function, PassRunner &runner);

} // namespace clast::transforms
