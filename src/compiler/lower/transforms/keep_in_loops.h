#pragma once

#include "options/forward.h"
#include "support/diagnostics.h"

namespace llvm {
class Module;
}

namespace clast::transforms {

/// Marks the functions whose blocks are still in the order of their source: those that Clang made
/// and no optimizer has seen. Only that order tells `while (!c) {} f();` from
/// `for (;;) if (c) { f(); break; }`. Those that an optimizer has seen get a mark of their own.
///
/// Needs: a module of a single input.
void noteSourceOrder(llvm::Module &module);

/// Keeps inside its loop what other work-items can tell from being after it: a subgroup operation,
/// and an atomic or volatile write in a loop that waits for one. See `tieToLoops`.
///
///   for (;;)
///     if (sub_group_broadcast_first(key) == key) {
///       count = sub_group_non_uniform_reduce_add(1);    // sees only the lanes with this key
///       break;
///     }
///
/// Needs: IR before built-ins are expanded and before any optimization.
void keepInLoops(llvm::Module &module, const Options &options, Diagnostics &diagnostics);

} // namespace clast::transforms
