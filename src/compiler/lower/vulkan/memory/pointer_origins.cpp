#include "compiler/lower/vulkan/memory/pointer_origins.h"

#include "compiler/ir/call_graph.h"
#include "compiler/ir/primitives.h"
#include "compiler/lower/vulkan/memory/kept_pointers.h"
#include "compiler/lower/vulkan/memory/usage.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

/// What a value may have been computed from.
enum Origin : unsigned {
  /// The address of a variable that all launches share.
  FromProgram = 1,
  /// The address of a private or `local` variable.
  FromLaunch = 2,
  /// The address of a buffer argument.
  FromArgument = 4,
  /// One of those that was stored in memory which outlasts the launch.
  FromKeptArgument = 8,
  /// What the host or an earlier launch wrote.
  FromOutside = 16,
  /// A number that was read where another launch may have left the address of its argument.
  FromStaleMemory = 32,
  /// A pointer that was read there, or where only the outside has written.
  FromStalePointer = 64,
};

/// Past this many stores to one object, a load is taken to see them all.
constexpr size_t mostStoresCompared = 32;

bool holdsAddress(const Value *initializer) {
  return isa<GlobalValue>(initializer) ||
         (isa<ConstantAggregate, ConstantExpr>(initializer) &&
          any_of(cast<User>(initializer)->operand_values(), holdsAddress));
}

bool isPointer(const Instruction &load) { return any_of(load.users(), IsaPred<IntToPtrInst>); }

bool maySee(Instruction &load, Instruction &store) {
  if (load.getFunction() != store.getFunction())
    return true;
  const DataLayout &layout = load.getDataLayout();
  auto locate = [&](Instruction &access) {
    Value *pointer = accessedPointer(access);
    APInt offset(layout.getIndexTypeSizeInBits(pointer->getType()), 0);
    const Value *base = pointer->stripAndAccumulateConstantOffsets(layout, offset, true);
    int64_t start = offset.getSExtValue();
    return std::tuple(base, start, start + int64_t(layout.getTypeStoreSize(accessedType(access))));
  };
  auto [loadBase, loadStart, loadEnd] = locate(load);
  auto [storeBase, storeStart, storeEnd] = locate(store);
  bool isFixed = isa<GlobalVariable>(loadBase) ||
                 (isa<llvm::Argument>(loadBase) && ir::isKernel(*load.getFunction()));
  if (isFixed && loadBase == storeBase && (loadEnd <= storeStart || storeEnd <= loadStart))
    return false;
  // A function may be called again, and work-items on different paths may talk to each other.
  return !ir::isKernel(*load.getFunction()) || load.isAtomic() || load.isVolatile() ||
         isPotentiallyReachable(&store, &load);
}

/// Follows addresses through the values and the memory of a module.
class OriginFinder {
public:
  explicit OriginFinder(const PointsTo &pointsTo) : pointsTo(pointsTo) {
    for (auto [function, kernel] : pointsTo.functions)
      kernels[function] = kernel;
    for (auto [function, kernel] : pointsTo.functions)
      for (Instruction &instruction : instructions(function))
        seed(instruction);
    propagate();
    for (auto &[id, memory] : memories)
      if (outlastsLaunch(id))
        markStaleLoads(id, memory);
    propagate();
  }

  unsigned of(const Value &value) const { return origins.lookup(&value); }

private:
  struct Accesses {
    SmallVector<Instruction *> loads;
    /// With the origins of what each stores.
    MapVector<Instruction *, unsigned> stores;
  };
  /// By kernel.
  using Memory = MapVector<const Function *, Accesses>;

  void propagate() {
    while (!pending.empty() || !changedMemories.empty()) {
      if (pending.empty()) {
        reload(changedMemories.pop_back_val());
        continue;
      }
      Value *value = pending.pop_back_val();
      for (User *user : value->users())
        flow(*value, *cast<Instruction>(user), of(*value));
    }
  }

  void markStaleLoads(ObjectId id, const Memory &memory) {
    KeptPointers::Stores stores;
    for (const auto &[kernel, accesses] : memory)
      for (auto [store, origin] : accesses.stores)
        // Plain data that lies beside kept pointers has their origin too.
        if ((origin & FromArgument) != 0 ||
            ((origin & FromKeptArgument) != 0 &&
             any_of(store->operand_values(), IsaPred<PtrToIntInst>)))
          stores[kernel].push_back(store);
    KeptPointers kept(pointsTo, stores);
    for (const auto &[kernel, accesses] : memory)
      for (Instruction *load : accesses.loads) {
        if (isPointer(*load) && id == deviceObject && of(*load) == FromOutside)
          add(*load, FromStalePointer);
        else if (!stores.empty() && kept.mayBeStale(*load, kernel))
          add(*load, isPointer(*load) ? FromStalePointer : FromStaleMemory);
      }
  }

  Accesses &accessesOf(ObjectId id, const Instruction &access) {
    return memories[id][kernels.lookup(access.getFunction())];
  }

  void seed(Instruction &instruction) {
    for (Value *operand : instruction.operand_values())
      if (operand->getType()->isPointerTy() && !pointsTo.isAddress(operand))
        flow(*operand, instruction, originOfObjects(*operand));
    if (ir::isPrimitive(instruction, ir::Primitive::ArgumentWord) ||
        (isa<IntToPtrInst>(instruction) && isa<ConstantInt>(instruction.getOperand(0))))
      add(instruction, FromOutside);
    Value *pointer = accessedPointer(instruction);
    if (!pointer || isa<StoreInst>(instruction))
      return;
    if (pointsTo.mayPointAnywhere(pointer))
      add(instruction, FromOutside);
    for (ObjectId id : memoriesOf(*pointer)) {
      accessesOf(id, instruction).loads.push_back(&instruction);
      add(instruction, contentsOf(id));
    }
  }

  /// What an object holds when a launch starts.
  unsigned contentsOf(ObjectId id) {
    auto [known, isNew] = contents.try_emplace(id, outlastsLaunch(id) ? FromOutside : 0U);
    const auto *variable = dyn_cast_or_null<GlobalVariable>(pointsTo.objects[id].value);
    if (isNew && variable && variable->hasInitializer())
      known->second = (variable->isConstant() ? 0 : known->second) |
                      (holdsAddress(variable->getInitializer()) ? FromProgram : 0U);
    return known->second;
  }

  unsigned originOfObjects(const Value &pointer) const {
    unsigned origin = 0;
    for (ObjectId id : pointsTo.of(&pointer))
      if (const Object &object = pointsTo.objects[id]; object.hasMemory())
        origin |= object.kind == Object::Kind::BufferArgument ? FromArgument
                  : object.persists                           ? FromProgram
                                                              : FromLaunch;
    return origin;
  }

  /// Any two arguments may be one buffer, so they all count as device memory.
  ObjectSet memoriesOf(const Value &pointer) const {
    ObjectSet found;
    for (ObjectId id : pointsTo.of(&pointer))
      if (pointsTo.objects[id].hasMemory())
        found.push_back(pointsTo.objects[id].kind == Object::Kind::BufferArgument ? deviceObject
                                                                                  : id);
    return found;
  }

  bool outlastsLaunch(ObjectId id) const {
    return id == deviceObject || pointsTo.objects[id].persists;
  }

  void add(Value &value, unsigned origin) {
    unsigned &known = origins[&value];
    if ((origin & ~known) != 0)
      pending.push_back(&value);
    known |= origin;
  }

  void flow(Value &value, Instruction &user, unsigned origin) {
    if (Value *pointer = accessedPointer(user)) {
      if (&value == pointer)
        return;
      for (ObjectId id : memoriesOf(*pointer)) {
        accessesOf(id, user).stores[&user] |= origin;
        changedMemories.insert(id);
      }
    } else if (Function *callee = ir::definedCallee(user)) {
      for (auto [parameter, argument] : zip(callee->args(), cast<CallInst>(user).args()))
        if (argument == &value)
          add(parameter, origin);
    } else if (isa<ReturnInst>(user)) {
      for (User *call : user.getFunction()->users())
        add(*call, origin);
    } else if (!isa<CmpInst>(user) && !pointsTo.isOffsetDifference(user) &&
               (!user.getType()->isPointerTy() || pointsTo.isAddress(&user))) {
      add(user, origin);
    }
  }

  void reload(ObjectId id) {
    bool lasts = outlastsLaunch(id);
    auto originsOf = [](const Accesses &accesses) {
      unsigned all = 0;
      for (auto [store, origin] : accesses.stores)
        all |= origin;
      return all;
    };
    unsigned fromAnyKernel = 0;
    for (const auto &[kernel, accesses] : memories[id])
      fromAnyKernel |= lasts ? originsOf(accesses) & FromProgram : 0;
    for (const auto &[kernel, accesses] : memories[id]) {
      bool compares = lasts && accesses.stores.size() <= mostStoresCompared;
      unsigned surely = fromAnyKernel | (compares ? 0 : originsOf(accesses));
      for (Instruction *load : accesses.loads) {
        unsigned seen = surely;
        if (compares)
          for (auto [store, origin] : accesses.stores)
            if ((origin & ~(seen | FromOutside)) != 0 && maySee(*load, *store))
              seen |= origin;
        // Those are numbers that were only stored beside it.
        if (lasts && isPointer(*load))
          seen &= ~FromStaleMemory;
        add(*load,
            lasts && (seen & FromArgument) != 0 ? (seen & ~FromArgument) | FromKeptArgument : seen);
      }
    }
  }

  const PointsTo &pointsTo;
  DenseMap<const Function *, const Function *> kernels;
  DenseMap<const Value *, unsigned> origins;
  DenseMap<ObjectId, unsigned> contents;
  DenseMap<ObjectId, Memory> memories;
  SmallVector<Value *> pending;
  SetVector<ObjectId> changedMemories;
};

/// The pointers that are made from integers, each with an access that may go through it.
MapVector<Value *, Instruction *> findFollowedPointers(const PointsTo &pointsTo) {
  MapVector<Value *, Instruction *> followed;
  auto follow = [&](Value *pointer, Instruction *access) {
    if (pointer && pointsTo.mayPointAnywhere(pointer))
      followed.try_emplace(pointer, access);
  };
  for (auto [function, kernel] : pointsTo.functions)
    for (Instruction &instruction : instructions(function))
      follow(accessedPointer(instruction), &instruction);
  for (size_t next = 0; next < followed.size(); ++next) {
    auto [pointer, access] = followed.begin()[next];
    if (auto *parameter = dyn_cast<llvm::Argument>(pointer))
      for (User *call : parameter->getParent()->users())
        follow(call->getOperand(parameter->getArgNo()), access);
    else
      for (Value *operand : cast<Instruction>(pointer)->operand_values())
        follow(operand, access);
  }
  followed.remove_if([](const auto &entry) { return !isa<IntToPtrInst>(entry.first); });
  return followed;
}

} // namespace

void checkPointerOrigins(const PointsTo &pointsTo, Diagnostics &diagnostics) {
  if (pointsTo.format.lasts || pointsTo.format.reachesDevice)
    return;
  MapVector<Value *, Instruction *> followed = findFollowedPointers(pointsTo);
  if (followed.empty())
    return;
  OriginFinder origins(pointsTo);
  for (auto [pointer, access] : followed) {
    const unsigned origin = origins.of(*pointer);
    if ((origin & ~(FromStaleMemory | FromStalePointer)) == FromOutside)
      return diagnostics.error(ir::locationOf(*access),
                               "this pointer comes from outside the launch, so it needs "
                               "-physical-storage-buffers or --buffer-addresses");
    // Beside an address of this launch, such a number is an index.
    const bool isMoved = (origin & (FromArgument | FromLaunch)) != 0;
    if ((origin & FromStalePointer) != 0 || ((origin & FromStaleMemory) != 0 && !isMoved))
      return diagnostics.error(
          ir::locationOf(*access),
          "this pointer is read from global memory and may come from outside "
          "the launch, so it needs -physical-storage-buffers or --buffer-addresses");
  }
}

} // namespace clast::vulkan
