#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <map>
#include <optional>
#include <string>

namespace llvm {
class Module;
}

namespace clast::compiler {

/// The first error of each kernel, by the kernel's name.
using FailingKernels = std::map<std::string, std::string>;

/// Compiles a module, which it may change, and gives its first error.
using TryCompile = llvm::function_ref<std::optional<std::string>(llvm::Module &)>;

/// The kernels of a failing program that fail by themselves. It is empty if all do.
FailingKernels findFailingKernels(llvm::Module &program, TryCompile tryCompile);

void leaveOutKernels(llvm::Module &program, const FailingKernels &kernels);

} // namespace clast::compiler
