#pragma once

#include "compiler/lower/vulkan/memory/points_to.h"

namespace clast::vulkan {

/// The addresses of the objects that have no lasting one: the object's tag in the high bits, and
/// below it the byte offset. Null has tag 0. No lasting address or device address is among them.
///
/// The tag of a buffer argument that is observed is a specialization constant, so that a host can
/// make it 0 for NULL, or equal to that of another argument with the same buffer.
class Tags {
public:
  Tags(const PointsTo &pointsTo, Interface &interface);

  /// `kernel` may be null for an object that persists or is not observed.
  llvm::Value *emitTag(llvm::IRBuilderBase &builder, ObjectId object, const llvm::Function *kernel);

  llvm::Value *emitTagOfAddress(llvm::IRBuilderBase &builder, llvm::Value *address) const;
  /// Whether a 64-bit address has no tag, and is not null or just past it.
  llvm::Value *emitIsDeviceAddress(llvm::IRBuilderBase &builder, llvm::Value *address) const;
  llvm::Value *emitBase(llvm::IRBuilderBase &builder, llvm::Value *tag) const;
  /// An offset in bytes, made as wide as a pointer.
  llvm::Value *emitWideOffset(llvm::IRBuilderBase &builder, llvm::Value *offset) const;

  /// The address of an object that persists.
  uint64_t baseOf(ObjectId object) const;

  /// The largest object whose addresses all give its tag back.
  uint64_t largestObject() const { return (uint64_t{1} << offsetBits) - bias(); }

private:
  uint32_t numberOf(ObjectId object, const llvm::Function *kernel) const;
  uint64_t bias() const { return format.offsetBias >> (32 - offsetBits); }

  const PointsTo &pointsTo;
  Interface &interface;
  const AddressFormat &format;
  unsigned offsetBits = 32;
  llvm::DenseMap<ObjectId, uint32_t> persistentNumbers;
};

} // namespace clast::vulkan
