#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/GlobalVariable.h>

#include <optional>
#include <vector>

namespace clast::vulkan {

using AddressOfVariable = llvm::function_ref<uint64_t(const llvm::GlobalVariable &)>;

/// A constant as it lies in memory, with zeros for padding. Empty if a part has no known value.
std::optional<std::vector<uint8_t>> bytesOfConstant(const llvm::Constant &constant,
                                                    const llvm::DataLayout &layout,
                                                    AddressOfVariable addressOf);

/// The array of scalars or vectors that has these bytes, followed by zeros.
llvm::Constant *constantFromBytes(std::vector<uint8_t> bytes, llvm::ArrayType *type);

} // namespace clast::vulkan
