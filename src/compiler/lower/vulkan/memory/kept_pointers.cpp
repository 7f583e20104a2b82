#include "compiler/lower/vulkan/memory/kept_pointers.h"

#include "compiler/ir/call_graph.h"
#include "compiler/ir/primitives.h"
#include "compiler/lower/vulkan/memory/usage.h"

#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

/// Past this many stores to one buffer at one constant offset, the later ones prove nothing.
constexpr size_t mostStoresCompared = 64;

/// Whether these values follow from constants, buffers' starts and, if allowed, the work-item's
/// place in the range.
bool areSameInEachLaunch(SetVector<const Value *> values, bool allowsIds = true) {
  for (size_t next = 0; next < values.size(); ++next) {
    const auto *instruction = dyn_cast<Instruction>(values[next]);
    if (!instruction)
      continue;
    if (instruction->mayReadFromMemory() || ir::definedCallee(*instruction) ||
        (ir::asPrimitive(*instruction) && !allowsIds) ||
        ir::isPrimitive(*instruction, ir::Primitive::ArgumentWord) ||
        ir::isPrimitive(*instruction, ir::Primitive::ArgumentProperty))
      return false;
    values.insert_range(instruction->operand_values());
  }
  return true;
}

bool areEqual(const Value *left, const Value *right, unsigned depth = 8) {
  if (left == right)
    return true;
  const auto *first = dyn_cast<Instruction>(left);
  const auto *second = dyn_cast<Instruction>(right);
  return depth != 0 && first && second && !isa<PHINode, AllocaInst>(first) &&
         !first->mayReadFromMemory() && first->isSameOperationAs(second) &&
         all_of(zip(first->operand_values(), second->operand_values()), [&](auto operands) {
           return areEqual(std::get<0>(operands), std::get<1>(operands), depth - 1);
         });
}

/// The conditional branch that is the only way into a block, if there is one.
const BranchInst *guardOf(const BasicBlock &block) {
  const BasicBlock *source = block.getSinglePredecessor();
  const auto *branch = source ? dyn_cast<BranchInst>(source->getTerminator()) : nullptr;
  return branch && branch->isConditional() ? branch : nullptr;
}

/// Also where both stand under the same test, as in `if (i < n) store; ...; if (i < n) load`.
bool surelyPrecedes(const Instruction &store, const Instruction &load, const DominatorTree &tree) {
  if (tree.dominates(&store, &load))
    return true;
  const BranchInst *first = guardOf(*store.getParent());
  if (!first || !tree.dominates(first, &load))
    return false;
  const bool isTaken = first->getSuccessor(0) == store.getParent();
  for (const DomTreeNode *node = tree[load.getParent()]; node->getBlock() != first->getParent();
       node = node->getIDom())
    if (const BranchInst *again = guardOf(*node->getBlock());
        again && again != first && areEqual(again->getCondition(), first->getCondition()) &&
        (again->getSuccessor(0) == node->getBlock()) == isTaken)
      return true;
  return false;
}

} // namespace

KeptPointers::KeptPointers(const PointsTo &pointsTo, const Stores &stores) : pointsTo(pointsTo) {
  SmallVector<std::optional<size_t>> tags;
  for (const auto &[kernel, ofKernel] : stores)
    for (Instruction *store : ofKernel) {
      if (const Address address = addressOf(*store); isa<StoreInst>(store))
        storesByPlace[{address.object, address.offset}].push_back(store);
      tags.push_back(tagOfOwnBuffer(*store, kernel));
    }
  if (!tags.empty() && all_equal(tags))
    ownTag = tags.front();
  if (stores.size() == 1)
    findRepeatedStores(stores.front().second);
}

KeptPointers::Address KeptPointers::addressOf(Instruction &access) {
  const DataLayout &layout = access.getDataLayout();
  const Value *pointer = accessedPointer(access);
  APInt offset(layout.getIndexTypeSizeInBits(pointer->getType()), 0);
  const Value *base = pointer->stripAndAccumulateConstantOffsets(layout, offset, true);
  return {getUnderlyingObject(base), offset.getSExtValue(), base};
}

void KeptPointers::findRepeatedStores(ArrayRef<Instruction *> stores) {
  SetVector<const Value *> deciding;
  SetVector<const BasicBlock *> before;
  for (Instruction *store : stores) {
    if (!isa<StoreInst>(store) || !ir::isKernel(*store->getFunction()) ||
        addressOf(*store).object != addressOf(*stores.front()).object)
      return;
    deciding.insert(accessedPointer(*store));
    before.insert_range(predecessors(store->getParent()));
    const Instruction *&last = lastBeforeStore[store->getParent()];
    if (!last || last->comesBefore(store))
      last = store;
  }
  arePlacesFixed = areSameInEachLaunch(deciding, /*allowsIds=*/false);
  for (size_t next = 0; next < before.size(); ++next) {
    const BasicBlock *block = before[next];
    lastBeforeStore[block] = block->getTerminator();
    deciding.insert(block->getTerminator());
    before.insert_range(predecessors(block));
  }
  if (areSameInEachLaunch(std::move(deciding))) {
    overwriter = stores.front()->getFunction();
    overwritten = addressOf(*stores.front()).object;
  }
}

/// If the kernel takes the address of just one buffer, and the access stays in that one: its place
/// among the objects that the kernel observes, which decides its tag.
std::optional<size_t> KeptPointers::tagOfOwnBuffer(Instruction &access,
                                                   const Function *kernel) const {
  auto found = pointsTo.observedByKernel.find(kernel);
  if (found == pointsTo.observedByKernel.end())
    return std::nullopt;
  auto isTaken = [&](ObjectId id) {
    return pointsTo.objects[id].kind == Object::Kind::BufferArgument &&
           pointsTo.objects[id].escapes;
  };
  const ObjectSet &observed = found->second;
  if (count_if(observed, isTaken) != 1)
    return std::nullopt;
  const ObjectId *own = find_if(observed, isTaken);
  const ObjectSet &reached = pointsTo.of(accessedPointer(access));
  const bool staysInside =
      is_contained(reached, *own) && none_of(reached, [&](ObjectId id) {
        return id != *own && pointsTo.objects[id].kind == Object::Kind::BufferArgument;
      });
  return staysInside ? std::optional<size_t>(own - observed.begin()) : std::nullopt;
}

bool KeptPointers::followsOwnStore(Instruction &load) {
  const Address address = addressOf(load);
  auto found = storesByPlace.find({address.object, address.offset});
  if (found == storesByPlace.end())
    return false;
  Function &function = *load.getFunction();
  const DominatorTree &tree = trees.try_emplace(&function, function).first->second;
  return any_of(ArrayRef(found->second).take_front(mostStoresCompared), [&](Instruction *store) {
    return store->getFunction() == &function && accessedType(*store) == accessedType(load) &&
           areEqual(addressOf(*store).base, address.base) && surelyPrecedes(*store, load, tree);
  });
}

bool KeptPointers::followsAllStores(Instruction &load) const {
  const Instruction *last = lastBeforeStore.lookup(load.getParent());
  if (addressOf(load).object != overwritten || load.getFunction() != overwriter ||
      (last && !last->comesBefore(&load)))
    return false;
  // An index from data could name the place of a work-item that only an earlier range had.
  SetVector<const Value *> place;
  place.insert(accessedPointer(load));
  return arePlacesFixed || areSameInEachLaunch(std::move(place));
}

bool KeptPointers::mayBeStale(Instruction &load, const Function *kernel) {
  return !(ownTag && ownTag == tagOfOwnBuffer(load, kernel)) && !followsAllStores(load) &&
         !followsOwnStore(load);
}

} // namespace clast::vulkan
