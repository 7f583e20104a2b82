#pragma once

#include "options/forward.h"
#include "spirv/builder.h"
#include "support/diagnostics.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Instructions.h>

#include <memory>

namespace llvm {
class DbgVariableRecord;
class DominatorTree;
} // namespace llvm

namespace clast::writer {

class DebugWriter;

using spirv::Id;
using spirv::Operands;
using spirv::Section;
using IdList = llvm::SmallVector<uint32_t, 8>;

/// What both flavours of SPIR-V write alike: types, constants, functions, arithmetic, conversions,
/// composites, calls, branches and line information. A flavour adds memory and the rest.
class ModuleWriter {
public:
  virtual ~ModuleWriter() = default;

protected:
  ModuleWriter(const llvm::Module &module, const Options &options, uint32_t version,
               Diagnostics &diagnostics)
      : module(module), options(options), version(version), diagnostics(diagnostics) {}

  /// A pointer or target extension type; 0 if the flavour has none for it.
  virtual Id writeOpaqueType(llvm::Type *type) = 0;
  virtual Id writeVariable(const llvm::GlobalVariable &variable) = 0;
  /// Has the first say on each instruction. Returns false to leave it to `writeCommon`.
  virtual bool writeSpecific(const llvm::Instruction &instruction) = 0;
  /// Adds the variables that no alloca of a fixed size stands for.
  virtual void writeOwnVariables(const llvm::Function &function) = 0;
  virtual Id writeType(llvm::Type *type);
  virtual Id writeConstant(const llvm::Constant &constant);
  /// A flavour may know more of a pointer's type than LLVM does. For a function, its signature.
  virtual llvm::Type *typeOfValue(const llvm::Value &value) const;

  Id typeOf(llvm::Type *type);
  /// Any value may be named before it is written.
  Id idOf(const llvm::Value *value);
  /// Makes a value stand for a constant. It must not have been named yet.
  void bind(const llvm::Value &value, Id id) { ids[&value] = id; }
  IdList idsOf(llvm::iterator_range<const llvm::Use *> values);
  Id constantLike(llvm::Type *type, int64_t value);

  /// Adds an instruction to the function and returns its result.
  Id emit(spv::Op opcode, Id type, Operands operands);
  /// Adds the instruction that gives `value`.
  void define(const llvm::Value &value, spv::Op opcode, Operands operands);
  void defineExtended(const llvm::Value &value, std::string_view set, uint32_t instruction,
                      Operands operands);
  void add(spv::Op opcode, Operands operands = {}) {
    builder.add(Section::Functions, opcode, operands);
  }

  /// With `-g`, this comes before the functions that it is given are written.
  void beginDebugInformation(llvm::ArrayRef<const llvm::Function *> functions);
  /// Writes the blocks in the function's own order, with the variables first.
  void writeFunction(const llvm::Function &function);
  void writeDirectCall(const llvm::CallInst &call);
  void writeCommon(const llvm::Instruction &instruction);
  /// Reports an error at the instruction that is being written, if there is one.
  void report(std::string message);
  void reportUnsupported(const llvm::Instruction &instruction);
  spirv::Words finish();

  const llvm::Module &module;
  const Options &options;
  uint32_t version;
  Diagnostics &diagnostics;
  spirv::Builder builder;

private:
  void writeInstruction(const llvm::Instruction &instruction);
  void writeCast(const llvm::CastInst &cast);
  void writeFloatComparison(const llvm::FCmpInst &comparison);
  Id emitSelect(llvm::Type *type, const llvm::Value *condition, Id ifTrue, Id ifFalse, Id result);
  void writeLaneAccess(const llvm::Instruction &access);
  void writePhi(const llvm::PHINode &phi);
  void writeTerminator(const llvm::Instruction &terminator);

  // debug/positions.cpp
  void writeLine(const llvm::Instruction &instruction);
  void writeVariableLocations(const llvm::Instruction &instruction,
                              const llvm::DominatorTree &dominators);
  /// 0 if the module has no such value.
  Id locationOf(const llvm::DbgVariableRecord &record, const llvm::DominatorTree &dominators);

  std::shared_ptr<DebugWriter> debug;
  llvm::DenseMap<llvm::Type *, Id> types;
  llvm::DenseMap<const llvm::Value *, Id> ids;
  const llvm::Instruction *current = nullptr;
  const llvm::DILocation *currentLine = nullptr;
};

} // namespace clast::writer
