#pragma once

#include "compiler/import/dialect/builtins.h"
#include "compiler/lower/builtins/table.h"

namespace clast::builtins {

using enum dialect::FenceFlags;

/// Reads a `memory_scope` argument. One that is absent or not a constant gives the widest.
spv::Scope scopeArgument(const Call &call, size_t index);
llvm::SyncScope::ID syncScopeOf(const Emitter &emitter, spv::Scope scope);
/// Reads a `memory_order` argument. One that is absent or not a constant gives the strongest.
llvm::AtomicOrdering orderArgument(const Call &call, size_t index);

void emitWorkGroupBarrier(Emitter &emitter, unsigned fences);

} // namespace clast::builtins
