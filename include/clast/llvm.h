#pragma once

/// Both directions on an `llvm::Module`, for a program that is built on LLVM 22 and links its
/// bitcode reader and writer. Modules cross over as bitcode, since libclast hides its own LLVM.

#include "clast/compiler.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/raw_ostream.h>

#include <memory>

namespace clast {

/// Compiles a module, which stays as it is, to the flavour of SPIR-V that `options.target` names.
inline CompileResult writeSpirv(const llvm::Module &module,
                                const Options &options = {Target::OpenCL}) {
  CompileRequest request = {{{module.getModuleIdentifier(), ""}}, {}, options};
  request.options.inputLanguage = InputLanguage::LlvmIr;
  llvm::raw_string_ostream stream(request.sources[0].contents);
  llvm::WriteBitcodeToFile(module, stream);
  return compile(request);
}

/// Turns the bytes of a Kernel-flavour SPIR-V module into IR.
inline Result<std::unique_ptr<llvm::Module>>
readSpirv(std::string_view bytes, llvm::LLVMContext &context, const SpirvOptions &options = {}) {
  CompileRequest request = {{{"module.spv", std::string(bytes)}}, {}, {}};
  request.options.inputLanguage = InputLanguage::Spirv;
  request.options.outputFormat = OutputFormat::LlvmBitcode;
  request.options.spirv = options;
  CompileResult result = compile(request);
  if (!result.succeeded)
    return Error{formatDiagnostics(result.diagnostics)};
  auto module = llvm::parseBitcodeFile(llvm::MemoryBufferRef(result.output, "module.spv"), context);
  if (!module)
    return Error{llvm::toString(module.takeError())};
  return std::move(*module);
}

} // namespace clast
