#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Module.h>

/// Which functions have to do with instructions of some kind, calls included.
namespace clast::ir {

using InstructionTest = llvm::function_ref<bool(const llvm::Instruction &)>;
using FunctionSet = llvm::SetVector<llvm::Function *>;

/// The functions that hold such an instruction, or call one that does, directly or not.
FunctionSet functionsReaching(llvm::Module &module, InstructionTest test);

/// Those, and all that they call: the code that may run in one launch with such an instruction.
std::vector<llvm::Function *> functionsRunWith(llvm::Module &module, InstructionTest test);

/// The constants that a kernel's code names, and those that they lead to.
llvm::SetVector<llvm::Constant *> constantsOf(llvm::Function &kernel);

} // namespace clast::ir
