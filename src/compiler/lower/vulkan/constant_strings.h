#pragma once

#include <optional>
#include <string>
#include <vector>

namespace llvm {
class Constant;
class Module;
class Value;
} // namespace llvm

namespace clast::vulkan {

struct ConstantString {
  llvm::Constant *address = nullptr;
  std::string text;
};

/// Every string that a pointer may point to, through selects, phis, calls and memory. The null
/// pointer has the text "(null)". Gives nothing if it may point to what is not constant.
std::optional<std::vector<ConstantString>> findConstantStrings(llvm::Value &pointer,
                                                               llvm::Module &module);

} // namespace clast::vulkan
