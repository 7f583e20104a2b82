#include "compiler/lower/vulkan/checks/used_lanes.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace clast::checks {
namespace {

constexpr unsigned deepest = 8;

unsigned lanesOf(const Value *vector) {
  return cast<FixedVectorType>(vector->getType())->getNumElements();
}

/// Whether a lane of a value that comes from the load goes anywhere but back to where it was.
bool isUsed(const LoadInst &load, unsigned origin, const Value *value, unsigned lane,
            unsigned depth = 0) {
  return depth == deepest || any_of(value->uses(), [&](const Use &use) {
           const User *user = use.getUser();
           if (const auto *store = dyn_cast<StoreInst>(user))
             return store->getPointerOperand() != load.getPointerOperand() || lane != origin;
           if (const auto *shuffle = dyn_cast<ShuffleVectorInst>(user)) {
             const int source = use.getOperandNo() * lanesOf(value) + lane;
             return any_of(enumerate(shuffle->getShuffleMask()), [&](auto entry) {
               return entry.value() == source &&
                      isUsed(load, origin, shuffle, entry.index(), depth + 1);
             });
           }
           if (!isa<ExtractElementInst, InsertElementInst>(user))
             return true;
           const auto *index = dyn_cast<ConstantInt>(user->getOperand(user->getNumOperands() - 1));
           if (isa<ExtractElementInst>(user))
             return !index || index->equalsInt(lane);
           return !(index && index->equalsInt(lane)) && isUsed(load, origin, user, lane, depth + 1);
         });
}

} // namespace

ByteRuns usedBytesOf(const LoadInst &load) {
  const uint64_t bytes = load.getDataLayout().getTypeStoreSize(load.getType());
  const uint64_t laneBytes = load.getType()->getScalarSizeInBits() / 8;
  if (laneBytes * lanesOf(&load) != bytes)
    return {{0, bytes}};
  ByteRuns runs;
  for (unsigned lane = 0; lane < lanesOf(&load); ++lane) {
    if (!isUsed(load, lane, &load, lane))
      continue;
    if (runs.empty() || runs.back().offset + runs.back().bytes != lane * laneBytes)
      runs.push_back({lane * laneBytes, 0});
    runs.back().bytes += laneBytes;
  }
  return runs;
}

} // namespace clast::checks
