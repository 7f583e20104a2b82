#pragma once

#include "options/forward.h"
#include "support/diagnostics.h"

#include <llvm/IR/IRBuilder.h>

/// Cooperative matrices for Vulkan, whose passes run in this order.
namespace clast::vulkan {

/// Marks the functions that touch matrices for inlining, and makes each such kernel fail if its
/// work-group has a partial subgroup.
///
/// Needs: built-ins not yet expanded.
void prepareMatrices(llvm::Module &module);

/// Keeps matrices in values, as they have no bytes that memory could hold. The address of a
/// component becomes a read or a change of the whole, and an array's index chooses between its
/// elements.
///
///   store %x, AccessChain(%p, %i)   =>   store VectorInsertDynamic(load %p, %x, %i), %p
///
/// Needs: inlined code. With `isLast`, it no longer waits for an index to become constant.
void promoteMatrices(llvm::Module &module, bool isLast);

/// Turns the `__spirv_*` calls on matrices into primitives. A load or a store becomes a probe of
/// the first bytes, which the analyses of memory take for a plain access, and a call with the rest.
///
///   %m = Load(%p, layout, stride)   =>   %first = load <4 x i32>, %p
///                                        %m = clast.op(%first, layout, bytes between rows)
void lowerMatrices(llvm::Module &module, const Options &options, Diagnostics &diagnostics);

/// The call that goes with a probe; null for any other access.
llvm::CallInst *matrixAccessOf(llvm::Instruction &probe);

/// Does what such a call stands for, at an element of memory.
llvm::Value *emitMatrixAccess(llvm::IRBuilderBase &builder, llvm::CallInst &access,
                              llvm::Value *address, llvm::Type *element);

/// Rounds an offset down to the alignment, and makes the launch fail if that changes it. It may
/// start a new block.
llvm::Value *emitAlignedForMatrix(llvm::IRBuilderBase &builder, llvm::Value *offset,
                                  llvm::Align alignment);

} // namespace clast::vulkan
