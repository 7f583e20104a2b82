#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/DerivedTypes.h>
#include <llvm/IR/TypedPointerType.h>
#include <spirv/unified1/spirv.hpp>

namespace llvm {
class BasicBlock;
class Value;
} // namespace llvm

/// What Kernel-flavour SPIR-V says and LLVM IR cannot.
namespace clast::ir {

struct PointerTypes {
  /// Every pointer but a null or undefined one. A function stands for its result.
  llvm::DenseMap<const llvm::Value *, llvm::TypedPointerType *> values;
  /// The address space that stands for address space 0 in a pointer that could point anywhere.
  unsigned defaultSpace = 0;

  /// A pointer in memory or in an aggregate points to bytes.
  llvm::TypedPointerType *stored(llvm::Type *pointer) const {
    unsigned space = pointer->getPointerAddressSpace();
    return llvm::TypedPointerType::get(llvm::Type::getInt8Ty(pointer->getContext()),
                                       space == 0 ? defaultSpace : space);
  }
};

/// When the size of an alloca is known. Any other value counts as fixed.
enum class Sizing { Fixed, BySpecialization, AtRunTime };
Sizing sizingOf(const llvm::Value &value);

struct LoopControl {
  const llvm::BasicBlock *merge;
  const llvm::BasicBlock *latch;
  spv::LoopControlMask mask;
  /// For `PartialCount`.
  uint32_t count;
};

/// By header block.
using LoopControls = llvm::DenseMap<const llvm::BasicBlock *, LoopControl>;

} // namespace clast::ir
