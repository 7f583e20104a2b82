#pragma once

#include "clast/compiler.h"
#include "support/diagnostics.h"
#include "support/supervisor.h"

#include <memory>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace clast::compiler {

/// Turns every source into IR and links them. Returns null after an error, and when it only
/// verifies diagnostics. With `withLines`, OpenCL C gets line information whatever the options say.
/// Notes in `result` what it read.
std::unique_ptr<llvm::Module> loadProgram(const CompileRequest &request, bool withLines,
                                          llvm::LLVMContext &context, CompileResult &result,
                                          Supervisor &supervisor, Diagnostics &diagnostics);

} // namespace clast::compiler
