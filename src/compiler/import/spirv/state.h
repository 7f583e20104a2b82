#pragma once

#include "compiler/import/spirv/index.h"
#include "compiler/ir/calls.h"
#include "options/forward.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/NoFolder.h>
#include <llvm/IR/ValueHandle.h>

namespace clast::reader {

class DebugReader;

/// What the IDs of a module have become so far.
class State {
public:
  State(const Index &index, const SpirvOptions &options, llvm::Module &module)
      : index(index), options(options), module(module), context(module.getContext()),
        builder(context) {}

  llvm::Type *type(Id id) const;
  /// A type that variables and members can have.
  llvm::Type *sizedType(Id id) const;
  /// An untyped pointer points to bytes.
  llvm::Type *pointeeOfType(Id pointerType) const;
  llvm::Type *pointeeOfValue(Id pointer) const;
  bool isUntyped(Id pointer) const { return index.pointeeOf(index.definition(pointer).type) == 0; }
  void defineType(const Op &op, llvm::Type *type);

  /// In a function, a value that is defined later is given as a placeholder.
  llvm::Value *value(Id id);
  llvm::Value *value(Id id, llvm::Type *expected);
  llvm::Value *pointer(Id id);
  llvm::Value *integer(Id id);
  llvm::Constant *constant(Id id);
  uint64_t constantInteger(Id id);
  llvm::BasicBlock *block(Id id) const;
  /// Checks the value against the instruction's result type.
  void define(const Op &op, llvm::Value *value);
  /// For functions, blocks, literal samplers and constant matrices, which are not simply of their
  /// result type.
  void bind(Id id, llvm::Value *value) { values[id] = value; }
  llvm::Value *lookup(Id id) const;

  /// Forgets the values of the function that ends.
  void endFunction(std::span<const Op> instructions);

  const Index &index;
  const SpirvOptions &options;
  llvm::Module &module;
  llvm::LLVMContext &context;
  /// Folds nothing, since LLVM's folding trusts its operands.
  llvm::IRBuilder<llvm::NoFolder> builder;
  /// The instruction that is being read, for messages.
  const Op *current = nullptr;
  /// Null outside functions.
  llvm::Function *function = nullptr;
  bool mayContract = true;

private:
  struct TypeEntry {
    llvm::Type *type;
    unsigned depth;
  };

  llvm::Value *placeholderFor(const Op &definition);

  std::unordered_map<Id, TypeEntry> types;
  /// A constant changes once the functions whose addresses it holds are declared.
  std::unordered_map<Id, llvm::WeakTrackingVH> values;
  std::unordered_map<Id, llvm::Instruction *> placeholders;
};

/// Reads a type, and says whether the instruction was one. The others give null for an instruction
/// that is not of their kind.
bool readType(State &state, const Op &op);
llvm::Constant *readConstant(State &state, const Op &op);
llvm::Value *readArithmetic(State &state, const Op &op);
llvm::Value *readComposite(State &state, const Op &op);
llvm::Value *readMemory(State &state, const Op &op);
/// The products and the transposition of OpTypeMatrix.
llvm::Value *readLinearAlgebra(State &state, const Op &op);
/// A conversion from or to a float of 8 bits or fewer, or one that clamps or rounds at random.
llvm::Value *readSmallConversion(State &state, const Op &op);
/// Any instruction that has no counterpart in LLVM, as a call.
llvm::Value *readAsCall(State &state, const Op &op);

/// The decoration that makes a conversion to a small float saturate.
constexpr auto saturatedToLargest = static_cast<spv::Decoration>(4216);
/// What the decorations of an instruction say.
ir::ConversionMode conversionModeOf(const Index &index, const Op &op);
/// Whether an instruction must round as SPV_INTEL_rounded_divide_sqrt says, which is exactly.
bool isRoundedDivideOrRoot(const Index &index, const Op &op);

/// The integer of that width at the start of `words`, which are enough.
llvm::APInt integerLiteral(Words words, unsigned bits);

/// The alignment that a variable or parameter is decorated with, or else that of the type.
llvm::Align alignmentOf(const State &state, Id id, llvm::Type *type);

/// The type of a variable, and the ID of its initial value or 0.
std::pair<llvm::Type *, Id> contentsOf(const State &state, const Op &variable);
/// The OpConstantSampler that a constant variable holds, or 0. LLVM has no constant samplers, so
/// such a variable is only loaded from.
Id literalSamplerIn(const Index &index, Id pointer);
void readGlobalVariable(State &state, const Op &op);
/// `instructions` runs from OpFunction to OpFunctionEnd.
void declareFunction(State &state, std::span<const Op> instructions);
void defineFunction(State &state, DebugReader &debug, std::span<const Op> instructions);
/// Gives a function or a variable its name and linkage.
void applyLinkage(State &state, Id id, llvm::GlobalValue &global);
/// Names a global, taking the name from an internal one if need be.
void claimName(llvm::GlobalValue &global, const std::string &name);

/// Whether a decoration is applied, kept, or a hint that may be dropped.
bool isReadDecoration(uint32_t kind);
/// Turns the decorations that LLVM has no other form for into metadata.
void keepDecorations(const State &state, Id id, llvm::Value &value);
/// Restores the attributes and the metadata of NonSemantic.AuxData.
void readAuxiliaryData(State &state);

/// Makes kernels of the entry points, with metadata for their arguments and execution modes.
void readEntryPoints(State &state);

/// Turns calls of functions named `spirv.llvm_*` into calls of those intrinsics.
void restoreIntrinsics(llvm::Module &module);

} // namespace clast::reader
