#pragma once

#include "clast/reflection.h"

#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/IRBuilder.h>
#include <spirv/unified1/spirv.hpp>

#include <optional>

/// After memory is lowered for Vulkan, every global variable stands for one SPIR-V variable, and
/// `Primitive::Element` is the only way to address it or an alloca.
namespace clast::ir {

struct VariableInfo {
  spv::StorageClass storage = spv::StorageClassPrivate;
  /// For the storage classes that have one.
  DescriptorBinding descriptor;
  /// For an array in Workgroup storage whose length is a specialization constant.
  std::optional<uint32_t> lengthSpecId;
  /// The array is written as a block with one member for each element, so it needs constant indices
  /// but obeys every layout rule.
  bool isWordBlock = false;
  bool aliased = false;
  bool restricted = false;
  bool nonWritable = false;
  bool nonReadable = false;
  bool coherent = false;
  bool isVolatile = false;
};

/// `type` is an array of scalars or vectors (of length 0 for a buffer), an image or a sampler.
llvm::GlobalVariable *createVariable(llvm::Module &module, llvm::Type *type,
                                     const VariableInfo &info, const llvm::Twine &name);

void setVariableInfo(llvm::GlobalVariable &variable, const VariableInfo &info);
std::optional<VariableInfo> variableInfo(const llvm::GlobalVariable &variable);

/// The address of an element of a variable or alloca; without an index, of the whole of it.
llvm::Value *emitElement(llvm::IRBuilderBase &builder, llvm::Value *variable,
                         llvm::Value *index = nullptr);

/// The private variable or alloca that an address from `emitElement` is in; otherwise null.
const llvm::Value *privateVariableAt(const llvm::Value *address);

enum class DeviceAccess {
  Plain,
  /// Only such an access sees what other work-items wrote before a barrier or fence.
  Coherent,
  /// The same within a work-group, which only Vulkan's memory model can say.
  GroupCoherent,
  /// Nothing writes the memory while the kernel runs.
  ReadOnly,
};

/// A device address as a pointer to what the one access that uses it reads or writes.
llvm::Value *emitDevicePointer(llvm::IRBuilderBase &builder, llvm::Value *address,
                               DeviceAccess access);
DeviceAccess deviceAccessOf(const llvm::Value &pointer);

/// A new variable in the function's entry block.
llvm::AllocaInst *createAlloca(llvm::Function &function, llvm::Type *type);

} // namespace clast::ir
