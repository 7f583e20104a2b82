#include "compiler/lower/vulkan/memory/points_to.h"

#include "clast/options.h"
#include "compiler/ir/call_graph.h"
#include "compiler/ir/primitives.h"
#include "compiler/lower/vulkan/memory/sharing.h"
#include "support/limits.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <map>

using namespace llvm;

namespace clast::vulkan {
namespace {

constexpr unsigned addressSpaceCount = ir::Generic + 1;
constexpr ObjectId firstUnknown = deviceObject + 1;
constexpr ObjectId printfObject = firstUnknown + addressSpaceCount;

/// Global and constant memory are one for pointers that were cast through an integer.
unsigned regionOf(unsigned space) {
  return space == ir::Constant || space >= addressSpaceCount ? unsigned{ir::Global} : space;
}

void insert(ObjectSet &set, ObjectId object) {
  auto *place = lower_bound(set, object);
  if (place == set.end() || *place != object)
    set.insert(place, object);
}

void unite(ObjectSet &set, const ObjectSet &other) {
  if (set.empty()) {
    set = other;
  } else if (!std::ranges::includes(set, other)) {
    ObjectSet both;
    std::ranges::set_union(set, other, std::back_inserter(both));
    set = std::move(both);
  }
}

bool holdsAddress(const ObjectSet &set) {
  return any_of(set, [](ObjectId id) { return id >= deviceObject && id < printfObject; });
}

bool holdsUnknownGlobal(const ObjectSet &set) {
  return is_contained(set, firstUnknown + ir::Global) ||
         is_contained(set, firstUnknown + ir::Generic);
}

class Specializer {
public:
  Specializer(Module &module, Interface &interface, const Options &options,
              Diagnostics &diagnostics)
      : module(module), interface(interface), options(options), diagnostics(diagnostics),
        isFlat(!module.getNamedMetadata("opencl.ocl.version") ||
               module.getNamedMetadata(ir::flatPointersMetadata)) {
    result.format = AddressFormat::of(module, options);
  }

  PointsTo run() {
    makeReachableAllocasGlobal(module, options.interface.largestPrivateVariable);
    shareable = findShareableFunctions(module);
    addModuleObjects();
    for (Function *entry : ir::kernelsOf(module)) {
      kernel = entry;
      addArguments();
      analyze(*entry, entry);
    }
    std::ranges::reverse(result.functions);
    for (Object &object : result.objects)
      object.hasLastingAddress =
          result.format.lasts &&
          (object.kind == Object::Kind::BufferArgument ||
           (object.persists && object.escapes && regionOf(object.addressSpace) == ir::Global));
    for (const SpecializedFunction &specialized : result.functions)
      if (specialized.kernel && escapes[specialized.kernel].hasAddresses)
        resolveUnknown(*specialized.function, escapes[specialized.kernel]);
    eraseOriginals();
    return std::move(result);
  }

private:
  struct Escapes {
    /// By address space, the objects that a pointer made from an integer may reach.
    std::array<ObjectSet, addressSpaceCount> reachable;
    bool hasAddresses = false;
  };

  ObjectId addObject(Object object) {
    ObjectId id = result.objects.size();
    result.objects.push_back(object);
    if (object.value)
      result.targets[object.value] = {id};
    return id;
  }

  void addModuleObjects() {
    addObject({Object::Kind::Null});
    addObject({Object::Kind::Device, ir::Global});
    for (unsigned space = 0; space < addressSpaceCount; ++space)
      addObject({Object::Kind::Unknown, space});
    addObject({Object::Kind::PrintfBuffer, ir::Global});
    for (GlobalVariable &variable : module.globals()) {
      Object object = {Object::Kind::Variable, variable.getAddressSpace(), &variable};
      object.persists = variable.isConstant() || regionOf(object.addressSpace) == ir::Global;
      addObject(object);
    }
    for (GlobalVariable &variable : module.globals())
      if (variable.hasInitializer())
        escapeFromInitializer(*variable.getInitializer());
  }

  void escapeFromInitializer(const Constant &constant) {
    if (isa<GlobalVariable>(constant)) {
      ObjectId id = result.of(&constant).front();
      result.objects[id].persists = true;
      escape(id, result.objects[id].addressSpace);
    } else if (isa<ConstantAggregate, ConstantExpr>(constant)) {
      for (const Value *operand : constant.operand_values())
        escapeFromInitializer(*cast<Constant>(operand));
    }
  }

  void addArguments() {
    for (auto [parameter, argument] : zip(kernel->args(), interface.kernelOf(*kernel).arguments)) {
      if (argument.kind == ArgumentKind::PointerPushConstant) {
        result.targets[&parameter] = {deviceObject};
      } else if (argument.kind == ArgumentKind::Local) {
        addObject({Object::Kind::LocalArgument, ir::Local, &parameter});
      } else if (argument.kind == ArgumentKind::StorageBuffer ||
                 argument.kind == ArgumentKind::UniformBuffer) {
        ObjectId id = addObject({Object::Kind::BufferArgument, ir::Global, &parameter});
        // An earlier launch may have stored its address.
        if (result.format.lasts)
          makeReachable(id, ir::Global);
      }
    }
  }

  void observe(ObjectId id) {
    Object &object = result.objects[id];
    if (id < printfObject)
      return;
    object.observed = true;
    if (!object.persists)
      insert(result.observedByKernel[kernel], id);
  }

  void makeReachable(ObjectId id, unsigned throughSpace) {
    const Object &object = result.objects[id];
    Escapes &into = object.persists ? persistentEscapes : escapes[kernel];
    for (unsigned space :
         {regionOf(object.addressSpace), regionOf(throughSpace), unsigned{ir::Generic}})
      insert(into.reachable[space], id);
  }

  void holdAsAddress(ObjectId id) {
    observe(id);
    result.objects[id].escapes |= id >= printfObject;
  }

  void escape(ObjectId id, unsigned throughSpace) {
    if (id < printfObject)
      return;
    holdAsAddress(id);
    makeReachable(id, throughSpace);
  }

  unsigned reachOf(unsigned space) const {
    return space == ir::Private && isFlat ? unsigned{ir::Generic} : regionOf(space);
  }

  /// A cast from the generic address space rules out the objects of the others. An address stays
  /// one, since only an access asks which object it is in.
  ObjectSet narrow(const ObjectSet &set, unsigned space) const {
    ObjectSet narrowed;
    for (ObjectId id : set) {
      const Object &object = result.objects[id];
      if (object.kind == Object::Kind::Unknown && object.addressSpace == ir::Generic)
        insert(narrowed, firstUnknown + regionOf(space));
      else if (id == nullObject || regionOf(object.addressSpace) == regionOf(space))
        insert(narrowed, id);
    }
    if (holdsAddress(set) && !holdsAddress(narrowed))
      insert(narrowed, firstUnknown + regionOf(space));
    return narrowed;
  }

  ObjectSet derive(Instruction &pointer) const {
    unsigned space = pointer.getType()->getPointerAddressSpace();
    if (isa<IntToPtrInst>(pointer))
      return {firstUnknown + reachOf(space)};
    if (ir::isPrimitive(pointer, ir::Primitive::PrintfBuffer))
      return {printfObject};
    if (auto *cast = dyn_cast<AddrSpaceCastInst>(&pointer);
        cast && cast->getSrcAddressSpace() == ir::Generic && reachOf(space) != ir::Generic)
      return narrow(result.of(cast->getPointerOperand()), space);
    ObjectSet set;
    if (!isa<CallInst>(pointer))
      for (Value *operand : pointer.operand_values())
        if (operand->getType()->isPointerTy())
          unite(set, result.of(operand));
    return set;
  }

  void propagate(Function &function) {
    SmallVector<Instruction *> derived;
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function))
      for (Instruction &instruction : *block) {
        if (isa<AllocaInst>(instruction))
          addObject({Object::Kind::Alloca, ir::Private, &instruction});
        else if (instruction.getType()->isPointerTy())
          derived.push_back(&instruction);
      }
    bool hasPhi = any_of(derived, IsaPred<PHINode>);
    bool changed = false;
    do {
      changed = false;
      for (Instruction *pointer : derived) {
        ObjectSet set = derive(*pointer);
        unite(set, result.of(pointer));
        changed |= set != result.of(pointer);
        result.targets[pointer] = std::move(set);
      }
    } while (changed && hasPhi);
  }

  void noteAddressUse(Instruction &instruction) {
    if (instruction.getType()->isPointerTy() && result.isAddress(&instruction)) {
      escapes[kernel].hasAddresses = true;
      for (ObjectId id : result.of(&instruction))
        holdAsAddress(id);
    } else if (auto *cast = dyn_cast<PtrToIntInst>(&instruction)) {
      if (!all_of(cast->users(), [&](User *user) { return result.isOffsetDifference(*user); }))
        for (ObjectId id : result.of(cast->getPointerOperand()))
          escape(id, cast->getPointerAddressSpace());
    } else if (isa<ICmpInst>(instruction) && instruction.getOperand(0)->getType()->isPointerTy() &&
               !result.shareObject(instruction.getOperand(0), instruction.getOperand(1))) {
      for (Value *operand : instruction.operand_values())
        for (ObjectId id : result.of(operand))
          observe(id);
    }
  }

  void analyze(Function &function, Function *owner) {
    // A copy costs this much in itself, however short it is.
    size += function.getInstructionCount() + 4 * function.arg_size() + 16;
    if (size > limits::instructions) {
      diagnostics.error(
          ir::locationOf(*kernel),
          std::string(owner && owner != &function
                          ? "copying functions for their pointer arguments grows the program past"
                          : "the program is larger than") +
              " the limit of " + std::to_string(limits::instructions) + " instructions");
      return;
    }
    propagate(function);
    for (Instruction &instruction : instructions(function)) {
      noteAddressUse(instruction);
      // Its result would have no object, and accesses through it would be dropped.
      if (auto *call = dyn_cast<IntrinsicInst>(&instruction);
          call && call->getType()->isPointerTy() && !call->use_empty())
        diagnostics.error(ir::locationOf(instruction),
                          "'" + call->getCalledFunction()->getName().str() + "' is not supported");
      if (Function *callee = ir::definedCallee(instruction); callee && !diagnostics.hasErrors())
        cast<CallInst>(instruction)
            .setCalledFunction(specialize(*callee, cast<CallInst>(instruction)));
    }
    result.functions.push_back({&function, owner});
  }

  Function *specialize(Function &callee, const CallInst &call) {
    Function *owner = shareable.contains(&callee) ? nullptr : kernel;
    std::vector<ObjectSet> argumentTargets;
    for (const Value *argument : call.args())
      argumentTargets.push_back(result.of(argument));
    Function *&copy = copies[{&callee, owner, argumentTargets}];
    if (copy)
      return copy;
    copy = &callee;
    if (owner) {
      ValueToValueMapTy copiedValues;
      copy = CloneFunction(&callee, copiedValues);
      setOwningKernel(*copy, *owner);
      for (auto [parameter, set] : zip(copy->args(), argumentTargets))
        if (parameter.getType()->isPointerTy())
          result.targets[&parameter] = set;
    }
    analyze(*copy, owner);
    return copy;
  }

  void resolveUnknown(Function &function, const Escapes &kernelEscapes) {
    auto resolve = [&](const Value &value) {
      if (!value.getType()->isPointerTy())
        return;
      ObjectSet resolved = result.of(&value);
      for (ObjectId id : result.of(&value))
        if (const Object &object = result.objects[id]; object.kind == Object::Kind::Unknown) {
          insert(resolved, nullObject);
          unite(resolved, kernelEscapes.reachable[object.addressSpace]);
          unite(resolved, persistentEscapes.reachable[object.addressSpace]);
        }
      if (result.format.reachesDevice && holdsUnknownGlobal(resolved))
        insert(resolved, deviceObject);
      // Their addresses are device addresses like any other.
      if (is_contained(resolved, deviceObject))
        erase_if(resolved, [&](ObjectId id) { return result.objects[id].hasLastingAddress; });
      result.targets[&value] = std::move(resolved);
    };
    for_each(function.args(), resolve);
    for_each(instructions(function), resolve);
  }

  void eraseOriginals() {
    if (diagnostics.hasErrors())
      return;
    SmallPtrSet<Function *, 16> live;
    for (const SpecializedFunction &specialized : result.functions)
      live.insert(specialized.function);
    SmallVector<Function *> originals;
    for (Function &function : module)
      if (!function.isDeclaration() && !live.contains(&function))
        originals.push_back(&function);
    for (Function *function : originals)
      function->dropAllReferences();
    for (Function *function : originals) {
      function->replaceAllUsesWith(PoisonValue::get(function->getType()));
      function->eraseFromParent();
    }
  }

  Module &module;
  Interface &interface;
  const Options &options;
  Diagnostics &diagnostics;
  bool isFlat;
  PointsTo result;
  DenseSet<const Function *> shareable;
  Function *kernel = nullptr;
  std::map<const Function *, Escapes> escapes;
  Escapes persistentEscapes;
  std::map<std::tuple<Function *, Function *, std::vector<ObjectSet>>, Function *> copies;
  uint64_t size = 0;
};

} // namespace

const ObjectSet &PointsTo::of(const Value *pointer) const {
  static const ObjectSet onlyNull = {nullObject};
  static const ObjectSet nothing;
  if (auto found = targets.find(pointer); found != targets.end())
    return found->second;
  return isa<ConstantPointerNull>(pointer) ? onlyNull : nothing;
}

bool PointsTo::isAddress(const Value *pointer) const { return holdsAddress(of(pointer)); }

bool PointsTo::mayPointAnywhere(const Value *pointer) const {
  return holdsUnknownGlobal(of(pointer));
}

bool PointsTo::shareObject(const Value *first, const Value *second) const {
  const ObjectSet &set = of(first);
  return set.size() == 1 && set == of(second) && objects[set.front()].kind != Object::Kind::Unknown;
}

bool PointsTo::isOffsetDifference(const User &user) const {
  if (Operator::getOpcode(&user) != Instruction::Sub)
    return false;
  const auto *first = dyn_cast<PtrToIntInst>(user.getOperand(0));
  const auto *second = dyn_cast<PtrToIntInst>(user.getOperand(1));
  return first && second && shareObject(first->getPointerOperand(), second->getPointerOperand());
}

PointsTo specializeFunctions(Module &module, Interface &interface, const Options &options,
                             Diagnostics &diagnostics) {
  return Specializer(module, interface, options, diagnostics).run();
}

} // namespace clast::vulkan
