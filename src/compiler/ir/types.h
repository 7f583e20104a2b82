#pragma once

#include "compiler/ir/mangling.h"

#include <llvm/IR/DerivedTypes.h>
#include <spirv/unified1/spirv.hpp>

#include <optional>
#include <string>

/// Handles are images, samplers, events and the other values of `target("spirv.*")` types. The
/// name after `spirv.` is that of the SPIR-V type, and the parameters are its operands.
namespace clast::ir {

llvm::TargetExtType *handleType(llvm::LLVMContext &context, llvm::StringRef kind,
                                llvm::ArrayRef<llvm::Type *> types = {},
                                llvm::ArrayRef<unsigned> integers = {});
bool isHandle(const llvm::Type *type, llvm::StringRef kind);
llvm::TargetExtType *sampledImageType(llvm::TargetExtType *image);

struct ImageShape {
  spv::Dim dimensions = spv::Dim2D;
  bool isDepth = false;
  bool isArray = false;
  bool isMultisampled = false;
  spv::AccessQualifier access = spv::AccessQualifierReadOnly;

  /// The number of sizes, without that of the array.
  unsigned rank() const { return dimensions == spv::Dim3D ? 3 : dimensions == spv::Dim2D ? 2 : 1; }
};

/// For an image or a sampled image that OpenCL has.
std::optional<ImageShape> imageShapeOf(const llvm::Type *type);

/// `read_only`, `write_only` or `read_write` for an image or a pipe, otherwise `none`.
llvm::StringRef accessQualifierOf(const llvm::Type *type);

/// The type that OpenCL C calls `uint4` or `image2d_t`; null for structs and unknown names.
llvm::Type *typeFromName(llvm::LLVMContext &context, llvm::StringRef name,
                         llvm::StringRef accessQualifier = "");
std::string nameOfType(llvm::Type *type, bool isSigned = true);

/// The type of a mangled value, or of what a mangled pointer points to. Null if it does not say.
llvm::Type *typeFromMangled(llvm::LLVMContext &context, const MangledType &type);
/// A pointer is mangled as one to `void`.
MangledType mangledTypeOf(llvm::Type *type, bool isSigned = true);

/// What the front end recorded of a parameter, in kernel metadata or in the function's name.
struct DeclaredType {
  llvm::TargetExtType *handle = nullptr;
  llvm::Type *pointee = nullptr;
};
llvm::SmallVector<DeclaredType> declaredTypes(const llvm::Function &function);

/// One entry of a kernel's `kernel_arg_*` lists, or the empty string.
llvm::StringRef argumentMetadata(const llvm::Function &kernel, llvm::StringRef kind,
                                 unsigned index);

/// The operand of the `vec_type_hint` attribute as SPIR-V encodes it.
llvm::Type *typeFromVectorHint(llvm::LLVMContext &context, uint32_t hint);
std::optional<uint32_t> vectorHintOf(llvm::Type *type);

std::optional<unsigned> addressSpaceOf(spv::StorageClass storage);
std::optional<spv::StorageClass> storageClassOf(unsigned addressSpace);

/// Gives a module Clang's triple and data layout for pointers of 32 or 64 bits.
void setSpirTarget(llvm::Module &module, unsigned pointerBits);

} // namespace clast::ir
