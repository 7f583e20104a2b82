#pragma once

#include "compiler/ir/grammar.h"
#include "compiler/ir/mangling.h"

#include <llvm/IR/IRBuilder.h>
#include <spirv/unified1/spirv.hpp>

#include <optional>

namespace clast::ir {

/// How a conversion saturates and rounds.
struct ConversionMode {
  bool saturates = false;
  std::optional<spv::FPRoundingMode> rounding;

  /// Reads the `_sat` and `_rte` parts of a name.
  static ConversionMode fromName(llvm::StringRef name);
  std::string suffix() const;
};

/// What a function stands for whose name is `__spirv_`, an instruction's name (after `ocl_` for one
/// of OpenCL.std) and any suffixes. Its parameters are the operands, with literals as integers.
struct SpirvFunction {
  const InstructionInfo *instruction = nullptr;
  bool isOpenclStd = false;
  /// Such as `_Ruchar4_sat` or `_ToGlobal`.
  llvm::StringRef suffix;

  spv::Op opcode() const { return static_cast<spv::Op>(instruction->value); }
};

std::optional<SpirvFunction> parseSpirvFunction(llvm::StringRef symbol);

/// What a variable `__spirv_BuiltInGlobalSize`, or a function of that name, gives. A function takes
/// the dimension as its argument, or has it in its name: `__spirv_GlobalSize_x`.
struct SpirvVariable {
  spv::BuiltIn builtIn;
  std::optional<unsigned> dimension;
};

std::optional<SpirvVariable> parseSpirvVariable(llvm::StringRef symbol);

/// A declaration of that type whose name is `symbol`, followed by a number if that is taken.
llvm::Function *declare(llvm::Module &module, llvm::StringRef symbol, llvm::FunctionType *type);

llvm::CallInst *emitCall(llvm::IRBuilderBase &builder, llvm::Function *callee,
                         llvm::ArrayRef<llvm::Value *> arguments);
/// Declares the function with the arguments' types.
llvm::CallInst *emitCall(llvm::IRBuilderBase &builder, llvm::StringRef symbol, llvm::Type *result,
                         llvm::ArrayRef<llvm::Value *> arguments);

/// An argument of an overloaded function, with the parameter's type as its name has it.
struct TypedArgument {
  TypedArgument(llvm::Value *value, bool isSigned = true);
  TypedArgument(llvm::Value *value, MangledType type) : value(value), type(std::move(type)) {}

  llvm::Value *value;
  MangledType type;
};

llvm::CallInst *emitOverloadedCall(llvm::IRBuilderBase &builder, llvm::StringRef name,
                                   llvm::Type *result, llvm::ArrayRef<TypedArgument> arguments);

/// Clang's function from the sum of `CLK_*` flags to a sampler.
constexpr llvm::StringLiteral samplerInitializer = "__translate_sampler_initializer";

/// Whether the operands from the first on are of these classes: `i` for integers and `f` for
/// floats, scalar or vector, `u` for a scalar integer, `p` for a pointer and `.` for anything.
bool hasClasses(llvm::ArrayRef<llvm::Value *> operands, llvm::StringRef classes);

/// The direct calls of a function.
llvm::SmallVector<llvm::CallInst *> callsTo(llvm::Function &function);

/// Replaces a call with the value that it stands for, unless it has no result.
void replaceCall(llvm::CallInst &call, llvm::Value *result);

} // namespace clast::ir
