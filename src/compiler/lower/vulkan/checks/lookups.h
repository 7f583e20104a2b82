#pragma once

#include "compiler/lower/vulkan/memory/pointer_parts.h"

namespace clast::checks {

/// Lists the variables that a lookup may find, while they still have their names.
void listEscapingVariables(const vulkan::PointsTo &pointsTo, Reflection &reflection);

/// Answers a `Step::Lookup` while memory is lowered. A tag gives its object, and any other address
/// is left to a `Step::Search`.
llvm::Value *emitLookup(llvm::IRBuilderBase &builder, llvm::Value *pointer,
                        const vulkan::PointerParts::Analyses &analyses, vulkan::PointerParts &parts,
                        Reflection &reflection);

} // namespace clast::checks
