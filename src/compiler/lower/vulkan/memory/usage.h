#pragma once

#include "compiler/lower/vulkan/memory/offset_units.h"

#include <llvm/ADT/EquivalenceClasses.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

namespace clast::vulkan {

/// Whether the device computes with an integer or floating-point type.
bool deviceHas(const llvm::Type *scalar, const DeviceFeatures &device);

/// The pointer that an instruction loads from, stores to or updates; otherwise null.
llvm::Value *accessedPointer(llvm::Instruction &instruction);
llvm::Type *accessedType(const llvm::Instruction &access);
llvm::Align accessAlignment(const llvm::Instruction &access);

/// Whether the device has an instruction for this update of a float.
bool isNativeFloatAtomic(const llvm::Instruction &access, const DeviceFeatures &device);

/// How an object is accessed.
struct ObjectUsage {
  bool written = false;
  bool isVolatile = false;
  bool copied = false;
  /// The type of each access that is no part of a copy, with the least alignment that it has.
  llvm::SmallMapVector<llvm::Type *, llvm::Align, 2> types;
  /// The fewest bytes that a store, of a copy too, moves as one aligned piece.
  uint64_t finestStore = UINT64_MAX;
  /// In bytes; 0 if there is none.
  unsigned widestAtomic = 0;
  bool onlyFloatAtomics = true;
  const llvm::Instruction *firstAccess = nullptr;

  /// The element type for memory that can have only one: that of the accesses if they agree, and
  /// otherwise a scalar from which the most can be put together cheaply.
  llvm::Type *chooseElement(llvm::LLVMContext &context, const DeviceFeatures &device) const;
};

struct KernelUsage {
  /// What the kernel and the functions specialized for it access.
  llvm::SetVector<ObjectId> objects;
  /// It has a barrier, a fence or an ordered atomic that makes buffers visible to other work-items.
  bool synchronizesBuffers = false;
  /// It may mean those of other work-groups too.
  bool mayMeetOtherGroups = false;
  bool writesDeviceMemory = false;
  /// It follows device addresses that are not known to come from its arguments.
  bool reachesAnyBuffer = false;
};

struct Usage {
  llvm::MapVector<ObjectId, ObjectUsage> objects;
  llvm::MapVector<llvm::Function *, KernelUsage> kernels;
  /// `local` variables that one access chooses between.
  llvm::EquivalenceClasses<ObjectId> alternatives;
};

Usage findUsage(const PointsTo &pointsTo, const OffsetUnits &units, const DeviceFeatures &device);

} // namespace clast::vulkan
