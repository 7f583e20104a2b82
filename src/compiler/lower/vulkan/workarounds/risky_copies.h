#pragma once

#include <llvm/ADT/DenseSet.h>

namespace llvm {
class Module;
class Use;
class Value;
} // namespace llvm

namespace clast::vulkan {

/// Finds the values that are copied into a private array with a varying index. A driver's
/// compiler can crash when it sees that such an element is never read.
class RiskyCopies {
public:
  explicit RiskyCopies(llvm::Module &module);

  bool operator()(const llvm::Use &operand) const;

private:
  llvm::DenseSet<const llvm::Value *> indexedArrays;
};

} // namespace clast::vulkan
