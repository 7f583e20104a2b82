#pragma once

#include "compiler/lower/vulkan/interface.h"
#include "model/launch_status.h"

namespace clast::vulkan {

/// Whether a call of this is a trap or a failed assertion.
bool isTrapFunction(const llvm::Function &callee);

/// Notes a fault in the work-item's status.
llvm::Instruction *emitFault(llvm::IRBuilderBase &builder, LaunchFault fault);

/// Whether this work-item has noted a trap.
llvm::Value *emitHasTrapped(llvm::IRBuilderBase &builder);

/// Whether any work-item of the launch has noted a trap.
llvm::Value *emitHasAnyTrapped(llvm::IRBuilderBase &builder);

/// Makes a trap or a failed assertion note its fault and end the work-item. Vulkan has no way out
/// of a call but a return, so each caller asks.
///
///   call @check()   =>   call @check(); if (trapped) return
///
/// Needs: no recursion.
void lowerTraps(llvm::Module &module);

/// Keeps each work-item's status in the module's status variable, and marks the kernels that can
/// fail.
///
/// Needs: memory lowered; dead code removed, so that its faults do not count.
void lowerFaults(llvm::Module &module, Interface &interface);

} // namespace clast::vulkan
