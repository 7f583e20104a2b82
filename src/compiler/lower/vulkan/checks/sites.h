#pragma once

#include "clast/reflection.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

namespace llvm {
class DIFile;
class Instruction;
} // namespace llvm

namespace clast::checks {

/// Numbers the sites of a module, and gives each its place in the source.
class Sites {
public:
  explicit Sites(std::vector<CheckSite> &all) : all(all) {}

  uint32_t add(const llvm::Instruction &at, CheckSite site);

private:
  llvm::StringRef lineAt(const llvm::Instruction &at);

  std::vector<CheckSite> &all;
  llvm::DenseMap<const llvm::DIFile *, llvm::SmallVector<llvm::StringRef, 0>> lines;
};

} // namespace clast::checks
