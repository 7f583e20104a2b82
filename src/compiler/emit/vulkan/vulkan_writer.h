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
    bool isCoherent = false;
    bool isVolatile = false;
    bool staysInGroup = false;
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

  // matrices.cpp
  Id matrixType(const llvm::TargetExtType &type);
  void writeOwnVariables(const llvm::Function &function) override;
  /// Says whether this was one that is not written as it stands.
  bool writeMatrixOperation(const llvm::CallInst &call, spv::Op opcode);
  void writeMatrixAccess(const llvm::CallInst &call, spv::Op opcode);
  void writeComponentAccess(const llvm::CallInst &call, llvm::TargetExtType *matrix);

  // memory_model.cpp
  void writeMemoryModel(spv::AddressingModel addressing);
  Id memoryScope(uint32_t scope);
  /// What follows the other operands of a load or a store; often nothing.
  IdList memoryOperands(const Pointer &pointer, bool writes, bool isVolatile,
                        llvm::Align alignment);
  /// For barriers and accesses to storage images.
  void adaptToMemoryModel(const llvm::CallInst &call, spv::Op opcode, IdList &operands);

  // variables.cpp
  /// The variable or alloca that an address is in.
  static const llvm::Value *baseOf(const llvm::Value *address);
  Id writeVariable(const llvm::GlobalVariable &variable) override;
  Id pointerType(spv::StorageClass storage, Id pointee);
  Id blockType(llvm::ArrayType *array, bool isWordBlock);
  Id localArrayLength(uint32_t specId, llvm::Type *element);
  Id blockPointerType(llvm::Type *pointee, ir::DeviceAccess access);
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
  const bool hasVulkanModel;
  std::map<uint32_t, Id> specConstants;
  std::map<spv::BuiltIn, Id> builtIns;
  llvm::DenseMap<std::pair<llvm::Type *, ir::DeviceAccess>, Id> blockPointers;
  /// Those of the current function.
  llvm::DenseMap<llvm::Type *, Id> matrixVariables;
  /// For each function, the variables in it that its entry point must list.
  llvm::DenseMap<const llvm::Function *, llvm::SmallSetVector<Id, 8>> listedVariables;
  const llvm::Function *currentFunction = nullptr;
};

} // namespace clast::writer
