#pragma once

#include "clast/reflection.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/GlobalVariable.h>

#include <optional>
#include <vector>

namespace clast::vulkan {

/// A number that may count from the start of the program-scope variables' buffer.
struct InitialAddress {
  uint64_t value = 0;
  bool isRelative = false;
};

using AddressOfVariable = llvm::function_ref<InitialAddress(const llvm::GlobalVariable &)>;

struct InitialValue {
  std::vector<uint8_t> bytes;
  /// Their `pointerOffset`s count from the start of `bytes`.
  std::vector<Relocation> relocations;
};

/// A constant as it lies in memory, with zeros for padding. Empty if a part has no known value.
std::optional<InitialValue> serializeConstant(const llvm::Constant &constant,
                                              const llvm::DataLayout &layout,
                                              AddressOfVariable addressOf);

/// The array of scalars or vectors that has these bytes, followed by zeros.
llvm::Constant *constantFromBytes(std::vector<uint8_t> bytes, llvm::ArrayType *type);

} // namespace clast::vulkan
