#pragma once

#include "compiler/ir/grammar.h"

#include <llvm/IR/Function.h>

/// SPIR-V's decorations as metadata: a list of nodes, each with a decoration's number and operands.
///
///   @v = global i32 0, !spirv.Decorations !{!{i32 5635, !"an annotation"}}
namespace clast::ir {

constexpr llvm::StringLiteral decorationsMetadata = "spirv.Decorations";
/// On a function: such a list for each parameter.
constexpr llvm::StringLiteral parameterDecorationsMetadata = "spirv.ParameterDecorations";

/// A decoration that passes from metadata to a Kernel-flavour module as it is.
struct DecorationInfo : Enumerant {
  /// It is left out where the module may not have it.
  bool isHint = true;
  /// LLVM has no other way to say it, so the reader makes metadata of it.
  bool isReadBack = true;
  /// The operand from which on the words are a string.
  unsigned firstOfString = ~0U;
};

const DecorationInfo *findDecoration(uint32_t value);

/// Whether it is carried as metadata, has a form of its own in IR, or is a hint that is dropped.
bool isUnderstoodDecoration(uint32_t value);
/// The execution modes that permit fast math, or are for FPGAs or for the number of registers.
bool isHintMode(uint32_t mode);

/// Null if an operand is missing or no integer.
std::optional<uint64_t> numberAt(const llvm::MDNode *node, unsigned index);

llvm::MDNode *makeDecoration(llvm::LLVMContext &context, llvm::ArrayRef<uint32_t> numbers,
                             std::optional<llvm::StringRef> text = std::nullopt);
/// For an instruction, a parameter, a function or a variable. Other values have no decorations.
void addDecoration(llvm::Value &value, llvm::MDNode *decoration);
llvm::SmallVector<const llvm::MDNode *> decorationsOf(const llvm::Value &value);

/// Adds an entry to `spirv.ExecutionMode`. The first number is the mode.
void addExecutionMode(llvm::Function &kernel, llvm::ArrayRef<uint32_t> numbers);

} // namespace clast::ir
