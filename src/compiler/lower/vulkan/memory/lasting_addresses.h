#pragma once

#include "compiler/lower/vulkan/memory/storage.h"

namespace clast::vulkan {

/// Where the buffers are that hold objects with lasting addresses, as one function reads it. That
/// of a buffer argument is an implicit argument. That of the program-scope variables stands at the
/// start of their buffer, where the host puts it as a relocation.
class LastingAddresses {
public:
  LastingAddresses(const PointsTo &pointsTo, const StoragePlan &plan)
      : pointsTo(pointsTo), plan(plan) {}

  /// Of the buffer that holds the object, which starts at its `Storage::start` within that.
  llvm::Value *emitBufferAddress(llvm::IRBuilderBase &builder, ObjectId object);
  llvm::Value *emitObjectAddress(llvm::IRBuilderBase &builder, ObjectId object);
  /// Whether that buffer has all of the `bytes` from the address on.
  llvm::Value *emitIsInBuffer(llvm::IRBuilderBase &builder, llvm::Value *address, uint32_t bytes,
                              ObjectId object);

private:
  /// Null for a program-scope variable.
  const llvm::Argument *argumentOf(ObjectId object) const;

  const PointsTo &pointsTo;
  const StoragePlan &plan;
  llvm::DenseMap<const llvm::Argument *, llvm::Value *> addresses;
};

} // namespace clast::vulkan
