#pragma once

#include "compiler/lower/vulkan/memory/points_to.h"

namespace clast::vulkan {

/// The numbers that programs see as addresses: an object's tag in the high bits, and below it the
/// byte offset. Null has tag 0, and so has a device address, which is all offset.
///
/// The tag of a buffer argument that is observed is a specialization constant, so that a host can
/// make it 0 for NULL, or equal to that of another argument with the same buffer.
class Addresses {
public:
  Addresses(const llvm::Module &module, const PointsTo &pointsTo, Interface &interface,
            const Options &options);

  /// `kernel` may be null for an object that persists or is not observed.
  llvm::Value *emitTag(llvm::IRBuilderBase &builder, ObjectId object, const llvm::Function *kernel);

  /// An address as wide as a pointer, from a tag and an i32 or i64 offset in bytes.
  llvm::Value *emitAddress(llvm::IRBuilderBase &builder, llvm::Value *tag,
                           llvm::Value *offset) const;
  llvm::Value *emitTagOfAddress(llvm::IRBuilderBase &builder, llvm::Value *address) const;
  llvm::Value *emitBase(llvm::IRBuilderBase &builder, llvm::Value *tag) const;

  /// The address of an object that persists.
  uint64_t baseOf(ObjectId object) const;

  /// The largest object whose addresses all give its tag back.
  uint64_t largestObject() const { return (uint64_t{1} << offsetBits) - bias(); }

  /// Loops often run a pointer to just before its object, so this many offsets count as negative.
  static constexpr uint32_t offsetBias = 1U << 28;

private:
  uint32_t numberOf(ObjectId object, const llvm::Function *kernel) const;
  uint64_t bias() const { return offsetBias >> (32 - offsetBits); }

  const PointsTo &pointsTo;
  Interface &interface;
  bool hasDeviceAddresses;
  unsigned pointerBits;
  unsigned offsetBits = 32;
  llvm::DenseMap<ObjectId, uint32_t> persistentNumbers;
};

} // namespace clast::vulkan
