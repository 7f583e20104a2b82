#pragma once

#include "spirv/builder.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

namespace clast::writer {

/// Writes LLVM's debug information as OpenCL.DebugInfo.100 or NonSemantic.Shader.DebugInfo.100. The
/// two have the same opcodes and nearly the same operands; the first has literals where the second
/// has constants.
class DebugWriter {
public:
  using Id = spirv::Id;

  struct Style {
    bool isNonSemantic = false;
    /// Whether a variable may have any other location than a whole value.
    bool hasExpressions = false;
  };

  /// `definitions` has the ID of each function that will be written.
  DebugWriter(const llvm::Module &module, spirv::Builder &builder, Style style,
              llvm::DenseMap<const llvm::DISubprogram *, Id> definitions);

  /// `variable` is 0 if there is none.
  void describe(const llvm::DIGlobalVariable &description, Id variable);

  // These write into the current block, which must be past its phis and variables.
  void beginFunction(const llvm::DISubprogram &function);
  void beginBlock() { place = nullptr; }
  void moveTo(const llvm::DILocation &next);
  /// `value` is 0 for a variable that has no value here.
  void locate(const llvm::DbgVariableRecord &record, Id value);

private:
  using Opcode = NonSemanticShaderDebugInfo100Instructions;
  using Words = llvm::SmallVector<uint32_t, 16>;

  // debug_writer.cpp
  /// A result ID that was reserved may be given.
  Id add(Opcode opcode, spirv::Operands operands, Id result = 0,
         spirv::Section section = spirv::Section::Globals);
  /// An operand that only the non-semantic set has as a constant.
  uint32_t number(uint32_t value);
  Id none();
  Id sourceOf(const llvm::DIFile *file);
  /// The source, the line, the column and the parent, which many instructions have in a row.
  void appendPlace(Words &words, const llvm::DIFile *file, unsigned line, Id parent);
  Id scopeOf(const llvm::DIScope *scope);
  Id writeFunction(const llvm::DISubprogram &function);
  Id callSiteOf(const llvm::DILocation &site);
  Id variableOf(const llvm::DILocalVariable &variable);
  /// 0 if it has an operation that SPIR-V lacks.
  Id expressionOf(const llvm::DIExpression *expression);

  // debug_types.cpp
  Id typeOf(const llvm::DIType *type);
  Id numberType(llvm::StringRef name, uint64_t bits, unsigned encoding);
  Id writePointer(const llvm::DIDerivedType &type);
  Id writeOtherName(const llvm::DIDerivedType &type);
  Id writeArray(const llvm::DICompositeType &type);
  Id writeEnumeration(const llvm::DICompositeType &type);
  Id writeRecord(const llvm::DICompositeType &type);
  Id writeMember(const llvm::DIDerivedType &member, Id record, Id result);
  Id writeSignature(const llvm::DISubroutineType *type);

  spirv::Builder &builder;
  const Style style;
  const llvm::DenseMap<const llvm::DISubprogram *, Id> definitions;
  const Id set;
  Id unit = 0;
  Id noneId = 0;
  const llvm::DIFile *mainFile = nullptr;
  /// The text of the others, such as Clang's header, is left out.
  llvm::SmallPtrSet<const llvm::DIFile *, 4> filesWithCode;
  llvm::DenseMap<const llvm::MDNode *, Id> written;
  /// Records that pointers name. They wait, as they may hold the one that is being written.
  llvm::SmallVector<const llvm::DIType *> pointees;
  unsigned depth = 0;
  const llvm::DILocation *place = nullptr;
};

} // namespace clast::writer
