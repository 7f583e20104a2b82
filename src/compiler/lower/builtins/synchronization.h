#pragma once

#include "compiler/ir/enumerations.h"
#include "compiler/lower/builtins/table.h"

namespace clast::builtins {

using enum ir::FenceFlags;

/// Reads a `memory_scope` argument. One that is absent or not a constant gives the widest.
spv::Scope scopeArgument(const Call &call, size_t index);
llvm::SyncScope::ID syncScopeOf(const Emitter &emitter, spv::Scope scope);
/// Reads a `memory_order` argument. One that is absent or not a constant gives the strongest.
llvm::AtomicOrdering orderArgument(const Call &call, size_t index);

/// What an atomic function does to an integer: that of `{op}` in its name, or else its code.
llvm::AtomicRMWInst::BinOp atomicOperationOf(const Call &call);

void emitWorkGroupBarrier(Emitter &emitter, unsigned fences);

} // namespace clast::builtins
