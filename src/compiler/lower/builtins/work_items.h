#pragma once

#include "compiler/lower/builtins/emitter.h"

/// A work-item's place among the others, as i32 values.
namespace clast::builtins {

llvm::Value *emitLocalLinearId(Emitter &emitter);
/// The linear ID of the work-item with the given local IDs, of which the last may be left out.
llvm::Value *emitLocalLinearId(Emitter &emitter, Values ids);
llvm::Value *emitWorkGroupSize(Emitter &emitter);
llvm::Value *emitSubgroupLocalId(Emitter &emitter);

} // namespace clast::builtins
