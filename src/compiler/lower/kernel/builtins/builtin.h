#pragma once

#include "clast/options.h"
#include "compiler/import/dialect/builtins.h"
#include "compiler/import/dialect/calls.h"

namespace clast::kernel {

using dialect::TypedArgument;
using Arguments = llvm::SmallVector<TypedArgument, 6>;

/// Writes SPIR-V's instructions, as calls, in front of the instruction that they replace.
class Emitter : public llvm::IRBuilder<> {
public:
  explicit Emitter(llvm::Instruction &original) : IRBuilder(&original) {}

  llvm::Value *instruction(spv::Op opcode, llvm::Type *result,
                           llvm::ArrayRef<TypedArgument> operands, llvm::StringRef suffix = "");
  /// An instruction of OpenCL.std.
  llvm::Value *extended(llvm::StringRef name, llvm::Type *result,
                        llvm::ArrayRef<TypedArgument> operands);
  llvm::Value *builtInVariable(spv::BuiltIn builtIn, llvm::Type *type);
  /// Repeats a scalar for each lane of `shape`.
  llvm::Value *splatLike(llvm::Value *value, llvm::Type *shape);
  llvm::Value *pair(llvm::Type *type, llvm::Value *first, llvm::Value *second);
};

/// A call of a declared function that may be one of OpenCL C's.
class Builtin : public Emitter {
public:
  Builtin(llvm::CallInst &call, const ir::MangledName &mangled, const Options &options)
      : Emitter(call), call(call), name(mangled.name), parameters(mangled.parameters),
        resultType(call.getType()), options(options) {}

  llvm::Value *operator[](size_t index) const { return call.getArgOperand(index); }
  size_t size() const { return call.arg_size(); }
  /// Whether the arguments are exactly of these classes, as `dialect::hasClasses` has them.
  bool takes(llvm::StringRef classes) const;
  /// Whether a parameter, or what it points to, is a signed integer.
  bool isSigned(size_t index = 0) const;
  /// The arguments from `first` on, with the types that the name gives them.
  Arguments arguments(size_t first = 0) const;
  /// A Boolean as the result: 1 in a scalar, and all ones in a lane.
  llvm::Value *truth(llvm::Value *condition);
  /// The instruction of a row that fits a value's type.
  spv::Op opcodeFor(const dialect::TypedOperation &operation, size_t index) const;

  llvm::CallInst &call;
  llvm::StringRef name;
  llvm::ArrayRef<ir::MangledType> parameters;
  llvm::Type *resultType;
  const Options &options;
};

/// Each gives the call's result, or null without emitting anything if the function is not its own.
llvm::Value *lowerArithmetic(Builtin &builtin);
llvm::Value *lowerSynchronization(Builtin &builtin);
llvm::Value *lowerGroupFunction(Builtin &builtin);
llvm::Value *lowerImageFunction(Builtin &builtin);

/// Replaces atomicrmw, cmpxchg, fence and atomic loads and stores.
void lowerAtomicInstructions(llvm::Function &function, const Options &options);

/// Gives the calls of a `__spirv_*` function the operands and the result that its instruction has,
/// where SYCL's headers declare others.
void adaptSpirvCalls(llvm::Function &declaration, const dialect::SpirvFunction &function);

} // namespace clast::kernel
