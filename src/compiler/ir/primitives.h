#pragma once

#include "clast/reflection.h"
#include "compiler/ir/conventions.h"

#include <llvm/IR/IRBuilder.h>
#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.hpp>

#include <optional>

/// Operations that LLVM lacks and the Vulkan route needs, as calls to functions named `clast.*`.
/// Their types are never legalized, so they must be ones that the device has, of at most 4 lanes.
namespace clast::ir {

enum class Primitive {
  // Written as SPIR-V directly. The code is an spv::Op, a GLSLstd450 and an spv::BuiltIn.
  SpirvOp,
  GlslOp,
  BuiltInVariable,
  /// Arguments: the SpecId and the default value.
  SpecConstant,
  /// The address of a part of a variable. Arguments: the variable, and an index unless it is whole.
  Element,

  // Removed by the Vulkan lowerings.
  /// The code is a `WorkItem`, the argument a constant dimension below 3.
  WorkItem,
  /// The code is an `ArgumentProperty`, the argument a constant ordinal.
  ArgumentProperty,
  /// A word of an argument that is passed by value. Arguments: its ordinal and the word's index.
  ArgumentWord,
  /// The code is a `PushConstantKind`, the argument a constant dimension.
  RangeValue,
  /// Whether a generic pointer points into the address space that the code names.
  IsInAddressSpace,
  /// The buffer that printf writes, as a global pointer.
  PrintfBuffer,
  /// Adds the code, a `LaunchFault`, to the work-item's status.
  NoteFault,
  /// Whether that status has the code.
  HasFault,
  /// A step of checked mode. The code is a `checks::Step`.
  Check,
};

/// What the optimizer must assume of a primitive.
enum class Effects {
  None,
  /// Depends on the set of work-items that reach it together, like a subgroup operation.
  Convergent,
  /// Reads or writes memory that no pointer reaches, such as an image.
  ReadsHidden,
  WritesHidden,
  /// Convergent, and orders all memory.
  Barrier,
};

enum class WorkItem {
  GlobalId,
  LocalId,
  GroupId,
  GlobalSize,
  LocalSize,
  EnqueuedLocalSize,
  NumGroups,
  GlobalOffset,
  // Bits 32 to 63, where `size_t` has them.
  GlobalIdHigh,
  GroupIdHigh,
  GlobalSizeHigh,
  NumGroupsHigh,
  GlobalOffsetHigh,
  // These two ignore the dimension.
  WorkDimensions,
  MaxSubgroupSize,
};

struct PrimitiveCall {
  Primitive primitive;
  uint32_t code = 0;
  /// Bit n is set if argument n, a constant, is written as a literal and not as an ID.
  uint32_t literals = 0;
};

llvm::CallInst *emitPrimitive(llvm::IRBuilderBase &builder, PrimitiveCall what, llvm::Type *result,
                              llvm::ArrayRef<llvm::Value *> arguments,
                              Effects effects = Effects::None);

std::optional<PrimitiveCall> asPrimitive(const llvm::Function &function);
std::optional<PrimitiveCall> asPrimitive(const llvm::Value &value);
bool isPrimitive(const llvm::Value &value, Primitive primitive);

/// Every call of a primitive in the module, in an order that depends on the module alone.
std::vector<llvm::CallInst *> callsOf(llvm::Module &module, Primitive primitive);

/// The value of an argument that is known to be constant.
uint32_t constantArgument(const llvm::CallInst &call, unsigned index);

/// One SPIR-V instruction. The writer declares the capabilities that it needs.
inline llvm::CallInst *emitSpirvOp(llvm::IRBuilderBase &builder, spv::Op opcode, llvm::Type *result,
                                   llvm::ArrayRef<llvm::Value *> operands,
                                   Effects effects = Effects::None, uint32_t literals = 0) {
  return emitPrimitive(builder, {Primitive::SpirvOp, opcode, literals}, result, operands, effects);
}

inline llvm::CallInst *emitGlslOp(llvm::IRBuilderBase &builder, GLSLstd450 instruction,
                                  llvm::Type *result, llvm::ArrayRef<llvm::Value *> operands) {
  return emitPrimitive(builder, {Primitive::GlslOp, instruction}, result, operands);
}

/// Reads an input variable, whose type is i32 or a vector of it.
inline llvm::CallInst *emitBuiltInVariable(llvm::IRBuilderBase &builder, spv::BuiltIn variable,
                                           llvm::Type *type) {
  return emitPrimitive(builder, {Primitive::BuiltInVariable, variable}, type, {});
}

/// A work-item function's value as an i32.
inline llvm::CallInst *emitWorkItem(llvm::IRBuilderBase &builder, WorkItem what,
                                    unsigned dimension = 0) {
  return emitPrimitive(builder, {Primitive::WorkItem, static_cast<uint32_t>(what)},
                       builder.getInt32Ty(), {builder.getInt32(dimension)});
}

/// An implicit argument of the kernel that runs this code, as an i32.
inline llvm::CallInst *emitArgumentProperty(llvm::IRBuilderBase &builder, ArgumentProperty property,
                                            unsigned ordinal) {
  return emitPrimitive(builder, {Primitive::ArgumentProperty, static_cast<uint32_t>(property)},
                       builder.getInt32Ty(), {builder.getInt32(ordinal)});
}

inline llvm::CallInst *emitIsInAddressSpace(llvm::IRBuilderBase &builder, llvm::Value *pointer,
                                            AddressSpace space) {
  return emitPrimitive(builder, {Primitive::IsInAddressSpace, space}, builder.getInt1Ty(),
                       {pointer});
}

inline llvm::CallInst *emitPrintfBuffer(llvm::IRBuilderBase &builder) {
  return emitPrimitive(builder, {Primitive::PrintfBuffer}, builder.getPtrTy(Global), {});
}

} // namespace clast::ir
