#include "compiler/pipeline/output.h"

#include "clast/options.h"
#include "spirv/tools.h"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Module.h>

namespace clast::compiler {
namespace {

std::string formatInitializer(const spirv::Words &words) {
  std::string text = "{";
  for (uint32_t word : words)
    text.append(text.size() > 1 ? ",\n" : "").append(std::to_string(word));
  return text + "}\n";
}

} // namespace

Result<std::string> formatSpirv(const spirv::Words &words, const Options &options) {
  if (options.spirv.validate)
    if (Result<void> valid = spirv::validate(words, options.target); !valid)
      return Error{"internal error: the module is invalid: " + valid.error().message};
  switch (options.outputFormat) {
  case OutputFormat::SpirvAssembly: return spirv::disassemble(words);
  case OutputFormat::CInitializer: return formatInitializer(words);
  default:
    return std::string(reinterpret_cast<const char *>(words.data()),
                       words.size() * sizeof(uint32_t));
  }
}

std::string formatIr(const llvm::Module &module, OutputFormat format) {
  std::string bytes;
  llvm::raw_string_ostream stream(bytes);
  if (format == OutputFormat::LlvmBitcode)
    llvm::WriteBitcodeToFile(module, stream);
  else
    stream << module;
  return bytes;
}

} // namespace clast::compiler
