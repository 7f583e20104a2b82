#pragma once

#include "compiler/lower/vulkan/memory/pointer_parts.h"

namespace clast::vulkan {

/// What the accesses of one function are lowered with.
struct AccessContext {
  PointerParts::Analyses analyses;
  PointerParts &parts;
  /// Both are null in a function that kernels share.
  const llvm::Function *kernel;
  const Kernel *description;
  const Options &options;
  Diagnostics &diagnostics;
};

/// Does what a load, a store or an atomic does, in whichever memory its pointer leads to, and gives
/// its result. An address that is in none of the pointer's objects is a device address if the
/// format has those and it looks like one. Otherwise the access is left out, and the launch fails.
llvm::Value *emitAccess(llvm::IRBuilderBase &builder, llvm::Instruction &access,
                        llvm::Value &pointer, const AccessContext &context);

} // namespace clast::vulkan
