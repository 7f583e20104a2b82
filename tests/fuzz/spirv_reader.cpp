#include "fuzzer.h"

#include "compiler/import/spirv/reader.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>

/// LLVM's archives are not instrumented, so they would not undo the poisoning that its headers do.
// NOLINTNEXTLINE(clang-diagnostic-reserved-identifier): the sanitizer looks for this name.
extern "C" __attribute__((visibility("default"))) const char *__asan_default_options() {
  return "allow_user_poisoning=0";
}

void clast::fuzz::tryInput(std::string_view bytes) {
  llvm::LLVMContext context;
  if (auto module = reader::read(bytes, {}, context))
    require(!llvm::verifyModule(**module, &llvm::errs()));
}
