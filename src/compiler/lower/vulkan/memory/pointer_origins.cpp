#include "compiler/lower/vulkan/memory/pointer_origins.h"

#include "clast/options.h"
#include "compiler/ir/call_graph.h"
#include "compiler/lower/vulkan/memory/usage.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

/// The addresses that a value may have been computed from.
enum Origin : unsigned {
  FromVariable = 1,
  FromArgument = 2,
  /// An argument's address that was stored in memory which outlasts the launch.
  FromKeptArgument = 4,
};

/// Past this many stores to one object, a load is taken to see them all.
constexpr size_t mostStoresCompared = 32;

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

/// Follows addresses through the values and the memory of one kernel.
class OriginFinder {
public:
  OriginFinder(const PointsTo &pointsTo, ArrayRef<Function *> functions) : pointsTo(pointsTo) {
    // Any kernel may have left the address of a program-scope variable in global memory.
    bool variablesEscape = any_of(
        pointsTo.objects, [](const Object &object) { return object.persists && object.escapes; });
    for (Function *function : functions)
      for (Instruction &instruction : instructions(function)) {
        for (Value *operand : instruction.operand_values())
          if (operand->getType()->isPointerTy() && !pointsTo.isAddress(operand))
            flow(*operand, instruction, originOfObjects(*operand));
        Value *pointer = accessedPointer(instruction);
        if (!pointer || isa<StoreInst>(instruction))
          continue;
        for (ObjectId id : memoriesOf(*pointer)) {
          memories[id].loads.push_back(&instruction);
          if (variablesEscape && outlastsLaunch(id))
            add(instruction, FromVariable);
        }
      }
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

  unsigned of(const Value &value) const { return origins.lookup(&value); }

private:
  struct Memory {
    SmallVector<Instruction *> loads;
    /// With the origins of what each stores.
    MapVector<Instruction *, unsigned> stores;
  };

  unsigned originOfObjects(const Value &pointer) const {
    unsigned origin = 0;
    for (ObjectId id : pointsTo.of(&pointer))
      if (id != nullObject)
        origin |=
            pointsTo.objects[id].kind == Object::Kind::BufferArgument ? FromArgument : FromVariable;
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
        memories[id].stores[&user] |= origin;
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
    const Memory &memory = memories[id];
    bool lasts = outlastsLaunch(id);
    bool compares = lasts && memory.stores.size() <= mostStoresCompared;
    unsigned all = 0;
    for (auto [store, origin] : memory.stores)
      all |= origin;
    for (Instruction *load : memory.loads) {
      unsigned seen = compares ? 0 : all;
      if (compares)
        for (auto [store, origin] : memory.stores)
          if ((origin & ~seen) != 0 && maySee(*load, *store))
            seen |= origin;
      add(*load, lasts && (seen & FromArgument) != 0 ? seen | FromKeptArgument : seen);
    }
  }

  const PointsTo &pointsTo;
  DenseMap<const Value *, unsigned> origins;
  DenseMap<ObjectId, Memory> memories;
  SmallVector<Value *> pending;
  SetVector<ObjectId> changedMemories;
};

void checkKernel(const PointsTo &pointsTo, ArrayRef<Function *> functions, const Options &options,
                 Diagnostics &diagnostics) {
  SmallVector<Instruction *> accesses;
  for (Function *function : functions)
    for (Instruction &instruction : instructions(function))
      if (Value *pointer = accessedPointer(instruction);
          pointer && pointsTo.mayPointAnywhere(pointer))
        accesses.push_back(&instruction);
  if (accesses.empty())
    return;
  OriginFinder origins(pointsTo, functions);
  bool mayWarn = !options.language.suppressWarnings;
  for (Instruction *access : accesses) {
    unsigned origin = origins.of(*accessedPointer(*access));
    if (origin == 0)
      return diagnostics.error(ir::locationOf(*access),
                               "this pointer comes from outside the launch, so it needs "
                               "-physical-storage-buffers");
    if ((origin & FromKeptArgument) != 0 && std::exchange(mayWarn, false))
      diagnostics.warning(ir::locationOf(*access),
                          "this pointer is read from global memory: if an earlier launch may have "
                          "stored it, use -physical-storage-buffers");
  }
}

} // namespace

void checkPointerOrigins(const PointsTo &pointsTo, const Options &options,
                         Diagnostics &diagnostics) {
  if (pointsTo.format.lasts || pointsTo.format.reachesDevice)
    return;
  MapVector<Function *, SmallVector<Function *>> functionsByKernel;
  for (auto [function, kernel] : pointsTo.functions)
    if (kernel)
      functionsByKernel[kernel].push_back(function);
  for (const auto &[kernel, functions] : functionsByKernel)
    checkKernel(pointsTo, functions, options, diagnostics);
}

} // namespace clast::vulkan
