#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace clast::frontend {

/// Makes the consumer that turns the parsed program into IR and leaves it in `module`.
/// With `onlyReachable`, functions that no kernel calls are checked but not generated.
std::unique_ptr<clang::ASTConsumer> makeCodeGenerator(clang::CompilerInstance &compiler,
                                                      llvm::LLVMContext &context,
                                                      bool onlyReachable,
                                                      std::unique_ptr<llvm::Module> &module);

} // namespace clast::frontend
