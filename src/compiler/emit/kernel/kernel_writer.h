#pragma once

#include "clast/options.h"
#include "compiler/emit/module_writer.h"
#include "compiler/ir/annotations.h"
#include "compiler/ir/calls.h"
#include "options/forward.h"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/StringExtras.h>

#include <map>
#include <set>

namespace clast::writer {

/// The Kernel flavour: physical addressing, any control flow, linkage and OpenCL.std.
class KernelWriter final : public ModuleWriter {
public:
  KernelWriter(const llvm::Module &module, const ir::PointerTypes &pointers,
               const ir::LoopControls &loops, const Options &options, Diagnostics &diagnostics)
      : ModuleWriter(module, options, spirvVersion(1, 0), diagnostics), pointers(pointers),
        loops(loops) {}
  spirv::Words write();

private:
  // requirements.cpp
  /// Raises the version or declares the extension, or else reports that `what` is not allowed.
  void require(const ir::Availability &needs, std::string_view what);
  void require(spv::Capability capability);
  void requireCapability(std::string_view name) { require({name, "", ir::noVersion}, name); }
  bool isAllowed(const ir::Availability &needs) const;
  void requireFor(const llvm::CallInst &call, const ir::SpirvFunction &function);
  void requireForImageOperands(const llvm::CallInst &call, unsigned first);
  void requireForPackedFloats(uint64_t matrixOperands);
  void requireHalf();

  // types.cpp
  Id writeType(llvm::Type *type) override;
  Id writeOpaqueType(llvm::Type *type) override;
  Id imageType(llvm::TargetExtType &type);
  Id handleType(llvm::TargetExtType &type);
  static bool isPipeStorage(const llvm::Type *type);
  Id pipeStorageType();
  llvm::Type *typeOfValue(const llvm::Value &value) const override;
  llvm::TypedPointerType *pointerTypeOf(const llvm::Value *pointer) const;
  spv::StorageClass storageOf(const llvm::TypedPointerType *type);

  // constants.cpp
  Id writeVariable(const llvm::GlobalVariable &variable) override;
  Id writeConstant(const llvm::Constant &constant) override;
  Id functionAddress(const llvm::Function &function, llvm::TypedPointerType *wanted);
  Id memberConstant(const llvm::Constant &member);
  Id writeExpression(const llvm::ConstantExpr &expression);
  Id constantOperation(spv::Op opcode, Id type, Operands operands);
  /// Gives the ID of the module-level constant that an instruction stands for, or 0.
  Id constantFor(const llvm::Instruction &instruction);
  Id samplerConstant(const llvm::CallInst &call);
  Id specConstant(const llvm::CallInst &call);

  // instructions.cpp
  using Operation = llvm::function_ref<Id(spv::Op opcode, Id type, Id operand, bool isLast)>;
  /// Applies the instructions that lead from one pointer type to another.
  Id convertPointer(Id pointer, llvm::TypedPointerType *from, llvm::TypedPointerType *to,
                    Operation apply);
  bool writeSpecific(const llvm::Instruction &instruction) override;
  void writePointerCast(const llvm::Instruction &cast);
  void writePointerComparison(const llvm::ICmpInst &comparison);
  void writeAlloca(const llvm::AllocaInst &variable);
  void writeOwnVariables(const llvm::Function &function) override;
  void writeIndirectCall(const llvm::CallInst &call);
  bool isImported(const llvm::Function &declaration) const;
  bool writeCall(const llvm::CallInst &call);
  void writeSpirvCall(const llvm::CallInst &call, const ir::SpirvFunction &function);
  Id loadPipeStorage(const llvm::Value &pointer);
  void writeLoopMerge(const llvm::BasicBlock &header);
  void noteFlags(const llvm::Instruction &instruction);
  void decorateWrapping();
  Id builtInVariable(spv::BuiltIn builtIn, llvm::Type *type);

  // functions.cpp
  void decorateLinkage(const llvm::GlobalObject &global, Id id);
  void decorateParameter(Id id, llvm::AttributeSet attributes);
  void describeFunction(const llvm::Function &function);
  void writeImport(const llvm::Function &function);
  void writeDefinition(const llvm::Function &function);
  void writeSource();

  // decorations.cpp
  /// Writes those that the value's metadata lists.
  void decorateAsListed(const llvm::Value &value, Id id);
  void decorateOnce(Id id, spv::Decoration decoration, Operands operands);
  void writeAuxiliaryData(const llvm::GlobalObject &global);

  // entry_points.cpp
  void writeEntryPoint(const llvm::Function &kernel);
  void writeExecutionModes(const llvm::Function &kernel);
  void writeArgumentLists(const llvm::Function &kernel);
  IdList interfaceOf(const llvm::Function &kernel);

  const ir::PointerTypes &pointers;
  const ir::LoopControls &loops;
  std::map<spv::BuiltIn, Id> builtIns;
  std::map<std::pair<uint64_t, Id>, Id> specConstants;
  llvm::DenseMap<const llvm::Instruction *, Id> constantInstructions;
  llvm::SmallPtrSet<const llvm::GlobalVariable *, 4> unfinishedVariables;
  /// The variable behind each alloca whose length is a specialization constant.
  llvm::DenseMap<const llvm::AllocaInst *, Id> specializedArrays;
  std::set<spirv::Words> decorated;
  /// The results that promise not to wrap.
  std::vector<std::pair<Id, spv::Decoration>> wrapping;
  bool hasHalfType = false;
};

} // namespace clast::writer
