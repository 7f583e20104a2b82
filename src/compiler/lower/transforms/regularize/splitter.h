#pragma once

#include "compiler/lower/transforms/regularize/lanes.h"
#include "support/diagnostics.h"

#include <llvm/IR/Module.h>

namespace clast::transforms {

/// Replaces the values of some types with several parts each. This class follows them through
/// phis, selects, aggregates and calls, and a subclass rewrites the instructions that calculate.
/// As a member or a parameter, a value of several parts is an array of them.
class Splitter {
public:
  Splitter(llvm::Module &module, Diagnostics &diagnostics);
  Splitter(const Splitter &) = delete;
  Splitter &operator=(const Splitter &) = delete;
  virtual ~Splitter() = default;

  void run();

protected:
  struct Shape {
    llvm::Type *part = nullptr;
    unsigned count = 0;
  };

  /// The parts of a scalar or a vector; none if it stays whole.
  virtual Shape shapeOf(llvm::Type *type) const = 0;
  /// One part of a constant that is neither undefined nor an expression.
  virtual llvm::Constant *partOfConstant(llvm::Constant *constant, unsigned index) const = 0;
  /// The parts of an instruction's result, or its whole result; nothing if it cannot be rewritten.
  virtual Values rewriteOperation(llvm::Instruction &instruction) = 0;

  /// The parts of a value whose type is split. Otherwise the one value that stands for it.
  Values partsOf(llvm::Value *value);

  llvm::IRBuilder<llvm::ConstantFolder, llvm::IRBuilderCallbackInserter> builder;

private:
  llvm::Type *packedType(llvm::Type *type);
  llvm::Type *rebuildType(llvm::Type *type);
  bool changes(llvm::Type *type);
  bool changes(const llvm::Instruction &instruction);
  llvm::Value *pack(llvm::Value *value);
  Values unpack(llvm::Value *packed, llvm::Type *original);
  Values constantParts(llvm::Constant *constant);
  llvm::AttributeList keptAttributes(llvm::AttributeList attributes, llvm::FunctionType *type);

  llvm::Function *replaceSignature(llvm::Function &function);
  void rewriteBody(llvm::Function &function);
  std::optional<Values> rewrite(llvm::Instruction &instruction);
  Values rewriteCall(llvm::CallInst &call);
  Values rewriteSelect(llvm::SelectInst &select);
  void completePhi(llvm::PHINode &phi);
  void removeUnusedParts();

  llvm::Module &module;
  Diagnostics &diagnostics;
  llvm::DenseMap<llvm::Type *, llvm::Type *> packedTypes;
  llvm::DenseMap<llvm::Value *, Values> parts;
  std::vector<llvm::Instruction *> inserted;
};

} // namespace clast::transforms
