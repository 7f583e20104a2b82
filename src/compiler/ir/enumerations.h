#pragma once

#include <llvm/IR/IRBuilder.h>
#include <spirv/unified1/spirv.hpp>

/// The enumerations in which OpenCL C, LLVM and SPIR-V differ.
namespace clast::ir {

std::optional<llvm::CmpInst::Predicate> floatPredicateOf(spv::Op opcode);

/// OpenCL C's enumerations of memory scopes and orders, and its fence flags.
enum MemoryScope { WorkItemScope, WorkGroupScope, DeviceScope, AllDevicesScope, SubGroupScope };
enum MemoryOrder { Relaxed = 0, Acquire = 2, Release, AcquireRelease, SequentiallyConsistent };
enum FenceFlags { LocalFence = 1, GlobalFence = 2, ImageFence = 4 };

/// Conversions between those and SPIR-V's scopes and memory semantics. Constants stay constants.
llvm::Value *scopeToSpirv(llvm::IRBuilderBase &builder, llvm::Value *scope);
llvm::Value *scopeFromSpirv(llvm::IRBuilderBase &builder, llvm::Value *scope);
llvm::Value *semanticsOf(llvm::IRBuilderBase &builder, llvm::Value *order, llvm::Value *flags);
llvm::Value *orderOfSemantics(llvm::IRBuilderBase &builder, llvm::Value *semantics);
llvm::Value *flagsOfSemantics(llvm::IRBuilderBase &builder, llvm::Value *semantics);

} // namespace clast::ir
