#pragma once

#include "compiler/lower/vulkan/memory/points_to.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Dominators.h>

#include <map>

namespace clast::vulkan {

/// The stores that leave pointers to buffer arguments in one memory that outlasts a launch. As a
/// tag, such a pointer names a position among the arguments, where another launch has another
/// buffer.
class KeptPointers {
public:
  /// By kernel.
  using Stores = llvm::MapVector<const llvm::Function *, llvm::SmallVector<llvm::Instruction *>>;

  KeptPointers(const PointsTo &pointsTo, const Stores &stores);

  /// Whether a load of that memory may find a pointer which meant something else when it was
  /// stored. It cannot in these cases:
  ///
  ///   slots[i] = a;  ...  *slots[i]           the work-item has just stored it
  ///   slots[0] = a;  ...  *slots[i]           every launch first overwrites the same places
  ///   slots[id] = a;  ...  *slots[id ^ 1]     the same, and the IDs alone choose the place
  ///   nodes[i].next = &nodes[j];              a buffer holds only pointers into itself
  bool mayBeStale(llvm::Instruction &load, const llvm::Function *kernel);

private:
  struct Address {
    const llvm::Value *object = nullptr;
    /// A constant, from `base`, which points into the object.
    int64_t offset = 0;
    const llvm::Value *base = nullptr;
  };

  static Address addressOf(llvm::Instruction &access);
  bool followsOwnStore(llvm::Instruction &load);
  bool followsAllStores(llvm::Instruction &load) const;
  void findRepeatedStores(llvm::ArrayRef<llvm::Instruction *> stores);
  std::optional<size_t> tagOfOwnBuffer(llvm::Instruction &access,
                                       const llvm::Function *kernel) const;

  const PointsTo &pointsTo;
  std::map<std::pair<const llvm::Value *, int64_t>, llvm::SmallVector<llvm::Instruction *, 1>>
      storesByPlace;
  std::map<const llvm::Function *, llvm::DominatorTree> trees;
  /// The kernel and the object that have all the stores, if each launch makes them in the same
  /// places.
  const llvm::Function *overwriter = nullptr;
  const llvm::Value *overwritten = nullptr;
  /// Those places do not even depend on the work-item.
  bool arePlacesFixed = false;
  /// For each block from which one of those can be reached, the last instruction that leads there.
  llvm::DenseMap<const llvm::BasicBlock *, const llvm::Instruction *> lastBeforeStore;
  /// What `tagOfOwnBuffer` gives for all of the stores, if they agree.
  std::optional<size_t> ownTag;
};

} // namespace clast::vulkan
