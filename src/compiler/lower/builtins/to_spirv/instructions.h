#pragma once

#include "compiler/lower/builtins/table.h"

/// Writes Kernel-flavour SPIR-V's instructions as calls of `__spirv_*` functions.
namespace clast::builtins {

using ir::TypedArgument;
using Operands = llvm::SmallVector<TypedArgument, 6>;

llvm::Value *emitInstruction(llvm::IRBuilderBase &builder, spv::Op opcode, llvm::Type *result,
                             llvm::ArrayRef<TypedArgument> operands, llvm::StringRef suffix = "");
/// An instruction of OpenCL.std.
llvm::Value *emitExtended(llvm::IRBuilderBase &builder, llvm::StringRef name, llvm::Type *result,
                          llvm::ArrayRef<TypedArgument> operands);
llvm::Value *emitVariable(llvm::IRBuilderBase &builder, spv::BuiltIn builtIn, llvm::Type *type);

/// The arguments from `first` on, with the types that the name gives them.
Operands operandsOf(const Call &call, size_t first = 0);
/// The scope that the form's traits name.
llvm::Value *groupOf(Call &call);
/// A Boolean as the result: 1 in a scalar, and all ones in a lane.
llvm::Value *truth(Call &call, llvm::Value *condition);
/// An instruction whose operands are `first` and then the arguments. Of the traits, those about
/// predicates count.
llvm::Value *emitWithArguments(Call &call, spv::Op opcode, Operands first, unsigned traits);

/// Replaces atomicrmw, cmpxchg, fence and atomic loads and stores.
void lowerAtomicInstructions(llvm::Function &function, const Options &options,
                             Diagnostics &diagnostics);

/// Gives the calls of a `__spirv_*` function the operands and the result that its instruction has,
/// where SYCL's headers declare others.
void adaptSpirvCalls(llvm::Function &declaration, const ir::SpirvFunction &function);

} // namespace clast::builtins
