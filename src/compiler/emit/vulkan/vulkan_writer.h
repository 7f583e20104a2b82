#pragma once

#include "clast/reflection.h"
#include "compiler/emit/module_writer.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/structure.h"
#include "compiler/ir/variables.h"

#include <llvm/ADT/SetVector.h>

namespace clast::writer {

/// The Vulkan flavour: logical addressing, structured control flow, descriptors and GLSL.std.450.
class VulkanWriter final : public ModuleWriter {
public:
  VulkanWriter(const llvm::Module &module, const ir::Structure &structure,
               const Reflection &reflection, const Options &options, Diagnostics &diagnostics);

  spirv::Words write();

private:
  /// A pointer that was formed for one access.
  struct Pointer {
    Id id;
    spv::StorageClass storage;
  };

  // entry_points.cpp
  void requireUnlessCore(std::string_view extension, uint32_t coreVersion);
  Id specConstant(uint32_t specId, uint32_t defaultValue);
  void writeEntryPoint(Id function, std::string_view name, Operands variables,
                       std::optional<std::array<uint32_t, 3>> workGroupSize);
  void writeFloatControls(Id function);
  void writeEmptyEntryPoint();

  // images.cpp
  Id imageType(const llvm::TargetExtType &type);
  Id writeOpaqueType(llvm::Type *type) override;
  bool writeSignedTexelAccess(const llvm::CallInst &call, spv::Op opcode, IdList operands);

  // variables.cpp
  Id writeVariable(const llvm::GlobalVariable &variable) override;
  Id pointerType(spv::StorageClass storage, Id pointee);
  Id blockType(llvm::ArrayType *array, bool isWordBlock);
  Id localArrayLength(uint32_t specId, llvm::Type *element);
  Id coherentPointerType(llvm::Type *pointee);
  void requireNarrowStorage(llvm::Type *element);
  Id builtInVariable(spv::BuiltIn builtIn, llvm::Type *type);
  Pointer emitPointer(const llvm::Value *address, llvm::Type *pointee);

  // instructions.cpp
  bool writeSpecific(const llvm::Instruction &instruction) override;
  void writeAccess(const llvm::Instruction &access);
  void writeAtomic(const llvm::Instruction &atomic);
  Id scopeOf(const llvm::Instruction &atomic);
  void writePrimitive(const llvm::CallInst &call, ir::PrimitiveCall what);
  void writeIntrinsic(const llvm::CallInst &call);
  void writeMerge(const llvm::BasicBlock &header);
  void forbidContraction(const llvm::Instruction &instruction);

  // capabilities.cpp
  void requireCapabilitiesOf(spv::Op opcode, const llvm::CallInst &call);

  const ir::Structure &structure;
  const Reflection &reflection;
  std::map<uint32_t, Id> specConstants;
  std::map<spv::BuiltIn, Id> builtIns;
  llvm::DenseMap<llvm::Type *, Id> coherentPointers;
  /// For each function, the variables in it that its entry point must list.
  llvm::DenseMap<const llvm::Function *, llvm::SmallSetVector<Id, 8>> listedVariables;
  const llvm::Function *currentFunction = nullptr;
};

} // namespace clast::writer
