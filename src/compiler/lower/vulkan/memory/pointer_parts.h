#pragma once

#include "compiler/lower/vulkan/memory/addresses.h"
#include "compiler/lower/vulkan/memory/offset_units.h"

namespace clast::vulkan {

/// The integers that stand for the pointers of one function: an offset, which is an i64 for what
/// may be a device address and otherwise an i32, and a tag, which names the object.
class PointerParts {
public:
  struct Analyses {
    const PointsTo &pointsTo;
    const OffsetUnits &units;
    Addresses &addresses;
  };

  PointerParts(Analyses analyses, const llvm::Function *kernel)
      : analyses(analyses), kernel(kernel) {}

  static llvm::Type *offsetType(const PointsTo &pointsTo, const llvm::Value *pointer);
  static bool hasVaryingTag(const PointsTo &pointsTo, const llvm::Value *pointer);

  /// `tag` is null for a parameter whose tag is known.
  void defineParameter(const llvm::Value *pointer, llvm::Value *offset, llvm::Value *tag);
  /// Emits the offset of every pointer in the function.
  void defineOffsets(llvm::Function &function);

  /// In the pointer's own unit.
  llvm::Value *offsetOf(const llvm::Value *pointer) const;
  /// In the unit and type of `like`, a pointer that this one flows into.
  llvm::Value *emitOffsetLike(llvm::IRBuilderBase &builder, const llvm::Value *pointer,
                              const llvm::Value *like) const;
  llvm::Value *emitByteOffset(llvm::IRBuilderBase &builder, const llvm::Value *pointer) const;

  /// Tags are made only where they are asked for.
  llvm::Value *emitTag(llvm::IRBuilderBase &builder, llvm::Value *pointer);
  llvm::Value *emitPointsInto(llvm::IRBuilderBase &builder, llvm::Value *pointer, ObjectId object);
  llvm::Value *emitAddress(llvm::IRBuilderBase &builder, llvm::Value *pointer);
  llvm::Value *emitComparison(llvm::IRBuilderBase &builder, llvm::ICmpInst &comparison);

private:
  llvm::Value *emitOffset(llvm::IRBuilderBase &builder, llvm::Instruction &pointer);
  llvm::Value *emitStep(llvm::IRBuilderBase &builder, llvm::GetElementPtrInst &address) const;
  llvm::Value *emitVaryingTag(llvm::Instruction &pointer);

  Analyses analyses;
  const llvm::Function *kernel;
  llvm::DenseMap<const llvm::Value *, llvm::Value *> offsets;
  llvm::DenseMap<const llvm::Value *, llvm::Value *> tags;
};

} // namespace clast::vulkan
