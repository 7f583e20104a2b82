#pragma once

#include "compiler/ir/variables.h"

#include <llvm/IR/Module.h>

namespace clast::checks {

/// A word of each work-item, which starts as zero. It is for code whose memory is lowered.
class PrivateWord {
public:
  PrivateWord(llvm::Module &module, const llvm::Twine &name) {
    llvm::Type *word = llvm::Type::getInt32Ty(module.getContext());
    variable = ir::createVariable(module, word, {}, "check." + name);
    variable->setInitializer(llvm::Constant::getNullValue(word));
    variable->setLinkage(llvm::GlobalValue::InternalLinkage);
  }

  llvm::Value *load(llvm::IRBuilderBase &builder) const {
    return builder.CreateLoad(builder.getInt32Ty(), ir::emitElement(builder, variable));
  }
  void store(llvm::IRBuilderBase &builder, llvm::Value *value) const {
    builder.CreateStore(value, ir::emitElement(builder, variable));
  }

private:
  llvm::GlobalVariable *variable;
};

/// A storage buffer of words, for the same code.
class WordBuffer {
public:
  WordBuffer(llvm::Module &module, DescriptorBinding where, const llvm::Twine &name,
             bool isWritten = true) {
    llvm::Type *words = llvm::ArrayType::get(llvm::Type::getInt32Ty(module.getContext()), 0);
    variable = ir::createVariable(module, words,
                                  {.storage = spv::StorageClassStorageBuffer,
                                   .descriptor = where,
                                   .restricted = true,
                                   .nonWritable = !isWritten,
                                   .coherent = isWritten},
                                  "check." + name);
  }

  llvm::LoadInst *load(llvm::IRBuilderBase &builder, llvm::Value *index) const {
    return builder.CreateLoad(builder.getInt32Ty(), ir::emitElement(builder, variable, index));
  }
  llvm::Value *loadAtomically(llvm::IRBuilderBase &builder, llvm::Value *index) const {
    llvm::LoadInst *word = load(builder, index);
    word->setAtomic(llvm::AtomicOrdering::Monotonic, scopeOf(builder));
    return word;
  }
  void store(llvm::IRBuilderBase &builder, llvm::Value *index, llvm::Value *value) const {
    builder.CreateStore(value, ir::emitElement(builder, variable, index));
  }
  /// Gives the word as it was.
  llvm::Value *update(llvm::IRBuilderBase &builder, llvm::AtomicRMWInst::BinOp operation,
                      llvm::Value *index, llvm::Value *value) const {
    return builder.CreateAtomicRMW(operation, ir::emitElement(builder, variable, index), value,
                                   llvm::Align(4), llvm::AtomicOrdering::Monotonic,
                                   scopeOf(builder));
  }

private:
  static llvm::SyncScope::ID scopeOf(llvm::IRBuilderBase &builder) {
    return builder.getContext().getOrInsertSyncScopeID("device");
  }

  llvm::GlobalVariable *variable;
};

/// A new function of words, with the builder in its empty body.
inline llvm::Function *startFunction(llvm::IRBuilderBase &builder, llvm::Module &module,
                                     const llvm::Twine &name, unsigned parameters) {
  const llvm::SmallVector<llvm::Type *> words(parameters, builder.getInt32Ty());
  llvm::Function *function =
      llvm::Function::Create(llvm::FunctionType::get(builder.getVoidTy(), words, false),
                             llvm::GlobalValue::InternalLinkage, "check." + name, module);
  builder.SetInsertPoint(llvm::BasicBlock::Create(builder.getContext(), "", function));
  builder.SetInsertPoint(builder.CreateRetVoid());
  return function;
}

} // namespace clast::checks
