#pragma once

#include <llvm/ADT/StringRef.h>
#include <spirv/unified1/spirv.hpp>

namespace llvm {
class Value;
}

/// What a built-in is in Kernel-flavour SPIR-V. Most have one of three regular forms, which are
/// written (`to_spirv/`) and read (`from_spirv/`) with no code of their own.
namespace clast::builtins {

class Call;
struct Builtin;
struct SpirvCall;

/// Returns the call's result, or null without emitting anything if this is no built-in after all.
using Body = llvm::Value *(Call &);
/// Returns a call of the built-in in place of its instruction, or null likewise.
using Reader = llvm::Value *(const SpirvCall &, const Builtin &);

enum Trait : unsigned {
  // Of instructions.
  /// The first operand is that scope.
  InSubgroup = 1,
  InWorkGroup = 2,
  /// The row's code is an operand, after the scope.
  HasCodeOperand = 4,
  /// OpenCL C has an `int` where SPIR-V has a Boolean.
  TakesPredicate = 8,
  GivesPredicate = 16,
  Votes = TakesPredicate | GivesPredicate,
  // Of variables, which otherwise are of `uint`. They have three if the built-in takes a dimension.
  OfSizeT = 32,
  /// 1, and not 0, in a dimension past the third.
  IsCount = 64,
  IsMask = 128,
};

struct Form {
  enum Kind { Irregular, OpenclStd, Instruction, Variable };

  Kind kind = Irregular;
  /// Null if the call stays, as that of an imported function.
  Body *write = nullptr;
  /// For an instruction. Null if it is read as something else, or not at all.
  Reader *read = nullptr;
  /// An spv::Op or an spv::BuiltIn.
  uint32_t number = 0;
  unsigned traits = 0;
  /// In OpenCL.std, if it is not the built-in's.
  llvm::StringRef name;

  constexpr bool has(unsigned trait) const { return (traits & trait) != 0; }

  constexpr Form writtenBy(Body *body) const { return {kind, body, read, number, traits, name}; }
  constexpr Form readBy(Reader *reader) const {
    return {kind, write, reader, number, traits, name};
  }
  constexpr Form neverRead() const { return readBy(nullptr); }
};

Body writeOpenclStd, writeInstruction, writeVariable, writeAsForVulkan;
Reader readInstruction;

/// The instruction of OpenCL.std that has the built-in's name, after `s_` or `u_` for integers.
constexpr Form openclStd = {Form::OpenclStd, writeOpenclStd};

constexpr Form openclStdNamed(llvm::StringLiteral name) {
  return {.kind = Form::OpenclStd, .write = writeOpenclStd, .name = name};
}

/// An instruction whose operands are the arguments.
constexpr Form instruction(spv::Op opcode, unsigned traits = 0) {
  return {Form::Instruction, writeInstruction, readInstruction, opcode, traits};
}

constexpr Form variable(spv::BuiltIn builtIn, unsigned traits = 0) {
  return {Form::Variable, writeVariable, nullptr, builtIn, traits};
}

/// The instructions that such a body writes are read by a case of their own in `from_spirv/`.
constexpr Form irregular(Body *body, unsigned traits = 0) {
  return {.write = body, .traits = traits};
}

/// The body for Vulkan gives plain LLVM instructions, which serve here too.
constexpr Form asForVulkan = irregular(writeAsForVulkan);
constexpr Form noForm = {};

// The irregular bodies, by their files in `to_spirv/`.

// arithmetic.cpp
Body writeConvert, writeVectorLoad, writeVectorStore, writeDot, writeAnyOrAll;
// groups.cpp
Body writeUniformCollective, writeNonUniformCollective, writeBroadcast, writeNonUniformBroadcast,
    writeRotate, writeAsyncCopy, writeWaitEvents, writeBlockRead, writeBlockWrite;
// images.cpp
Body writeImageRead, writeImageWrite, writeImageSize, writeImageArraySize, writeImageDimensions,
    writeImageQuery;
Reader readImageQuery;
// memory.cpp
Body writeGetFence, writePrintf;
// synchronization.cpp
Body writeBarrier, writeMemFence, writeWorkItemFence, writeAtomicLoad, writeAtomicStore,
    writeAtomicUpdate, writeCompareExchange, writeAtomicInit, writeFlagSet, writeFlagClear,
    writeLegacyUpdate, writeLegacyStep, writeLegacyCompareExchange;

} // namespace clast::builtins
