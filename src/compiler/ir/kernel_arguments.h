#pragma once

#include <llvm/IR/Function.h>

#include <string>

namespace clast::ir {

/// What OpenCL C's source says of a kernel's argument, and IR types do not.
struct ArgumentSpelling {
  /// As in `float4*`. Empty: made from the IR type.
  std::string type;
  /// The same without typedefs.
  std::string baseType;
  /// Of `const`, `restrict` and `volatile`. Unset: made from the parameter's attributes.
  std::optional<std::string> qualifiers;
};

/// Adds those `kernel_arg_*` lists that a kernel lacks. `spellings` is empty or complete.
void completeArgumentMetadata(llvm::Function &kernel,
                              llvm::ArrayRef<ArgumentSpelling> spellings = {});

/// The start of the OpString that holds one of those lists, each entry followed by a comma.
inline std::string argumentListPrefix(llvm::StringRef kind, llvm::StringRef kernel) {
  return (kind + "." + kernel + ".").str();
}

} // namespace clast::ir
