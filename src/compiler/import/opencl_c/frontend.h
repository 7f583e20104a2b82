#pragma once

#include "clast/compiler.h"
#include "support/diagnostics.h"
#include "support/supervisor.h"

#include <memory>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace clast::frontend {

struct Translation {
  const Source &source;
  const std::vector<Source> &headers;
  const Options &options;
  Supervisor &supervisor;
  /// Nothing else will be linked with it, so code that no kernel reaches can be left out.
  bool wholeProgram = false;
};

/// Turns OpenCL C into unoptimized IR, and adds to the `includedFiles` and `dependencies` of
/// `result`. Returns null after an error, and when it only verifies diagnostics.
std::unique_ptr<llvm::Module> translate(const Translation &translation, llvm::LLVMContext &context,
                                        CompileResult &result, Diagnostics &diagnostics);

} // namespace clast::frontend
