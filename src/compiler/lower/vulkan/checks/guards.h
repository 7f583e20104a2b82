#pragma once

#include "clast/options.h"

namespace llvm {
class Instruction;
class Value;
} // namespace llvm

/// How `insertChecks` and `guardAccesses` divide their work.
namespace clast::checks {

/// With the checks that others build on.
inline Checks withImplied(Checks checks) {
  checks.bounds |= checks.races || checks.uninitialized;
  checks.barriers |= checks.races || checks.uninitialized;
  return checks;
}

/// Whether an access stays unconditional until the optimizer is done.
bool isGuardedLate(llvm::Instruction &access);

/// Whether a pointer leads into memory that only the compiler's own code uses.
bool isCompilersOwn(const llvm::Value *pointer);

} // namespace clast::checks
