#pragma once

#include "compiler/lower/vulkan/interface.h"

namespace clast::vulkan {

/// Makes the work-group size a constant in kernels that require one, for the optimizer's sake.
void foldRequiredWorkGroupSizes(llvm::Module &module, Interface &interface);

/// Replaces the `WorkItem` primitives with built-in variables, specialization constants and range
/// values. With regions, a dispatch is only a part of the range, and push constants say which.
/// Bits past the 32nd are specialization constants, so they cost nothing while they are 0.
///
/// Needs: functions specialized for their kernels.
void lowerWorkItems(llvm::Module &module, Interface &interface, const Options &options);

/// A specialization constant of type i32.
llvm::Value *emitSpecConstant(llvm::IRBuilderBase &builder, uint32_t specId, uint32_t defaultValue);

} // namespace clast::vulkan
