#pragma once

#include "clast/result.h"
#include "options/forward.h"

#include <memory>
#include <string_view>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace clast::reader {

/// Turns a Kernel-flavour SPIR-V module, in either byte order, into verified IR. Any bytes may be
/// passed. Specialization constants take their values from the options.
///
/// Leaves: built-in variables, and the instructions that LLVM lacks, under their `__spirv_*` names.
Result<std::unique_ptr<llvm::Module>> read(std::string_view bytes, const SpirvOptions &options,
                                           llvm::LLVMContext &context);

} // namespace clast::reader
