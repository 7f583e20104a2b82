#pragma once

#include "compiler/lower/vulkan/memory/lasting_addresses.h"
#include "compiler/lower/vulkan/memory/offset_units.h"

namespace clast::vulkan {

/// The integers that stand for the pointers of one function. Most are a 32-bit offset and a tag,
/// which names the object. One that `PointsTo::isAddress` has its address for an offset, and no
/// tag.
class PointerParts {
public:
  struct Analyses {
    const PointsTo &pointsTo;
    const OffsetUnits &units;
    const StoragePlan &plan;
    Tags &tags;
  };

  PointerParts(Analyses analyses, const llvm::Function *kernel)
      : analyses(analyses), kernel(kernel), lasting(analyses.pointsTo, analyses.plan) {}

  static llvm::Type *offsetType(const PointsTo &pointsTo, const llvm::Value *pointer);
  static bool hasVaryingTag(const PointsTo &pointsTo, const llvm::Value *pointer);

  /// `tag` is null for a parameter whose tag is known.
  void defineParameter(const llvm::Value *pointer, llvm::Value *offset, llvm::Value *tag);
  /// Emits the offset of every pointer in the function.
  void defineOffsets(llvm::Function &function);

  /// In the pointer's own unit.
  llvm::Value *offsetOf(const llvm::Value *pointer) const;
  /// In the unit and type of `like`, a pointer that this one flows into.
  llvm::Value *emitOffsetLike(llvm::IRBuilderBase &builder, llvm::Value *pointer,
                              const llvm::Value *like);
  /// The i32 offset within its object, in the pointer's own unit. The pointer is known to lead to
  /// one of `objects`, and if it is an address, none of them has a lasting one.
  llvm::Value *emitOffsetWithin(llvm::IRBuilderBase &builder, llvm::Value *pointer,
                                llvm::ArrayRef<ObjectId> objects);
  llvm::Value *emitByteOffset(llvm::IRBuilderBase &builder, const llvm::Value *pointer) const;

  /// Tags are made only where they are asked for.
  llvm::Value *emitTag(llvm::IRBuilderBase &builder, llvm::Value *pointer);
  llvm::Value *emitPointsInto(llvm::IRBuilderBase &builder, llvm::Value *pointer, ObjectId object);
  llvm::Value *emitAddress(llvm::IRBuilderBase &builder, llvm::Value *pointer);
  llvm::Value *emitComparison(llvm::IRBuilderBase &builder, llvm::ICmpInst &comparison);

  LastingAddresses &lastingAddresses() { return lasting; }

private:
  bool mayHaveLastingAddress(const llvm::Value *pointer) const;
  llvm::Value *emitOffset(llvm::IRBuilderBase &builder, llvm::Instruction &pointer);
  llvm::Value *emitStep(llvm::IRBuilderBase &builder, llvm::GetElementPtrInst &address);
  llvm::Value *emitVaryingTag(llvm::Instruction &pointer);

  Analyses analyses;
  const llvm::Function *kernel;
  LastingAddresses lasting;
  llvm::DenseMap<const llvm::Value *, llvm::Value *> offsets;
  llvm::DenseMap<const llvm::Value *, llvm::Value *> tags;
};

} // namespace clast::vulkan
