#pragma once

#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>

#include <vector>

namespace clast::ir {

/// The function with a body that an instruction calls, if there is one.
llvm::Function *definedCallee(const llvm::Instruction &instruction);

/// The defined functions that `roots` reach, each after all that it calls. If `recursiveCalls` is
/// given, it receives the calls for which no such order exists.
std::vector<llvm::Function *> calleesFirst(llvm::ArrayRef<llvm::Function *> roots,
                                           std::vector<llvm::CallBase *> *recursiveCalls = nullptr);

/// How many instructions each of those functions has once all its calls are inlined. It saturates.
using InlinedSizes = llvm::DenseMap<const llvm::Function *, uint64_t>;
InlinedSizes inlinedSizes(llvm::ArrayRef<llvm::Function *> roots);

std::vector<llvm::Function *> kernelsOf(llvm::Module &module);

/// The functions with a body that can be called from outside the module, kernels included.
std::vector<llvm::Function *> exportsOf(llvm::Module &module);

/// Erases the internal functions and variables, and the declarations, that nothing uses.
void eraseUnused(llvm::Module &module);

} // namespace clast::ir
