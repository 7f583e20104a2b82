#pragma once

#include "clast/result.h"
#include "options/forward.h"
#include "spirv/builder.h"

namespace llvm {
class Module;
}

namespace clast::compiler {

/// A SPIR-V module in the output format, after validation if the options ask for it.
Result<std::string> formatSpirv(const spirv::Words &words, const Options &options);

/// IR as text or as bitcode.
std::string formatIr(const llvm::Module &module, OutputFormat format);

} // namespace clast::compiler
