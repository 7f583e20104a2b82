#include "compiler/lower/vulkan/memory/usage.h"

#include "clast/device.h"
#include "compiler/ir/call_graph.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/synchronization.h"
#include "compiler/lower/vulkan/memory/simple_accesses.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

unsigned bytesOf(const Type *type) { return type->getPrimitiveSizeInBits() / 8; }

bool synchronizesBuffers(const Instruction &instruction) {
  std::optional<ir::PrimitiveCall> what = ir::asPrimitive(instruction);
  if (!what || what->primitive != ir::Primitive::SpirvOp ||
      (what->code != spv::OpControlBarrier && what->code != spv::OpMemoryBarrier))
    return ir::isOrderedAtomic(instruction);
  const auto &call = cast<CallInst>(instruction);
  return (ir::constantArgument(call, call.arg_size() - 1) &
          spv::MemorySemanticsUniformMemoryMask) != 0;
}

/// Programs also hand data to other work-groups with a barrier and then any atomic or volatile
/// write.
bool mayMeetOtherGroups(Instruction &instruction) {
  if (instruction.isAtomic() || instruction.isVolatile()) {
    const Value *pointer = accessedPointer(instruction);
    return !pointer || pointer->getType()->getPointerAddressSpace() != ir::Local;
  }
  if (!synchronizesBuffers(instruction))
    return false;
  const auto &call = cast<CallInst>(instruction);
  return ir::constantArgument(call, call.arg_size() - 2) < spv::ScopeWorkgroup;
}

void record(ObjectUsage &usage, const Instruction &access, Align alignment,
            const DeviceFeatures &device) {
  Type *type = accessedType(access);
  if (!usage.firstAccess)
    usage.firstAccess = &access;
  usage.written |= !isa<LoadInst>(access);
  if (access.isAtomic()) {
    usage.widestAtomic = std::max({usage.widestAtomic, bytesOf(type), 4U});
    usage.onlyFloatAtomics &= isNativeFloatAtomic(access, device);
  } else {
    usage.isVolatile |= access.isVolatile();
  }
  if (!isa<LoadInst>(access))
    usage.finestStore = std::min(usage.finestStore, MinAlign(alignment.value(), bytesOf(type)));
  if (isPartOfCopy(access)) {
    usage.copied = true;
  } else {
    Align &least = usage.types.try_emplace(type, alignment).first->second;
    least = std::min(least, alignment);
  }
}

Type *cheapestElement(const ObjectUsage &usage, LLVMContext &context) {
  const auto &types = usage.types;
  if (types.size() == 1 && !usage.copied) {
    auto [type, alignment] = types.front();
    auto *vector = dyn_cast<FixedVectorType>(type);
    if (vector && is_contained({2U, 4U}, vector->getNumElements()) && alignment >= bytesOf(type))
      return type;
  }

  // The size in which each access moves its data, were it free to choose.
  auto grain = [](Type *type, Align alignment) -> unsigned {
    return MinAlign(MinAlign(alignment.value(), bytesOf(type->getScalarType())), 8);
  };
  unsigned finest = types.empty() ? 4 : 8;
  unsigned coarsest = 0;
  for (auto [type, alignment] : types) {
    finest = std::min(finest, grain(type, alignment));
    coarsest = std::max(coarsest, grain(type, alignment));
  }
  // Beside whole words, narrow accesses are the ones that pay: they shift and mask.
  unsigned bytes = finest < 4 && coarsest >= 4 ? 4 : finest;
  Type *element = Type::getIntNTy(context, bytes * 8);
  if (!types.empty()) {
    Type *scalar = types.front().first->getScalarType();
    if (bytesOf(scalar) == bytes &&
        all_of(types, [&](const auto &entry) { return entry.first->getScalarType() == scalar; }))
      element = scalar;
  }
  return element;
}

void noteAlternatives(Usage &usage, const PointsTo &pointsTo, const ObjectSet &objects) {
  ObjectId first = nullObject;
  for (ObjectId id : objects) {
    const Object &object = pointsTo.objects[id];
    if (object.kind != Object::Kind::Variable || object.addressSpace != ir::Local)
      continue;
    if (first == nullObject)
      first = id;
    else
      usage.alternatives.unionSets(first, id);
  }
}

} // namespace

bool deviceHas(const Type *scalar, const DeviceFeatures &device) {
  switch (scalar->getPrimitiveSizeInBits()) {
  case 8: return device.int8;
  case 16: return scalar->isIntegerTy() ? device.int16 : scalar->isHalfTy() && device.float16;
  case 32: return true;
  case 64: return scalar->isIntegerTy() ? device.int64 : device.float64;
  default: return false;
  }
}

Value *accessedPointer(Instruction &instruction) {
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction))
    return instruction.getOperand(0);
  return getLoadStorePointerOperand(&instruction);
}

Type *accessedType(const Instruction &access) {
  return isa<LoadInst, StoreInst>(access) ? getLoadStoreType(&access)
                                          : access.getOperand(1)->getType();
}

Align accessAlignment(const Instruction &access) {
  return isa<LoadInst, StoreInst>(access) ? getLoadStoreAlignment(&access)
                                          : Align(bytesOf(accessedType(access)));
}

bool isNativeFloatAtomic(const Instruction &access, const DeviceFeatures &device) {
  const auto *update = dyn_cast<AtomicRMWInst>(&access);
  return device.floatAtomicAdd && update && update->getOperation() == AtomicRMWInst::FAdd &&
         update->getType()->isFloatTy();
}

Type *ObjectUsage::chooseElement(LLVMContext &context, const DeviceFeatures &device) const {
  if (widestAtomic != 0 && !onlyFloatAtomics)
    return Type::getIntNTy(context, widestAtomic * 8);
  Type *element = widestAtomic != 0 ? Type::getFloatTy(context) : cheapestElement(*this, context);
  // Shared memory stores part of an element by atomics, which every device has only for an int.
  bool fits = deviceHas(element->getScalarType(), device) && bytesOf(element) <= finestStore;
  return fits ? element : Type::getInt32Ty(context);
}

Usage findUsage(const PointsTo &pointsTo, const OffsetUnits &units, const DeviceFeatures &device) {
  Usage usage;
  DenseSet<const Function *> synchronizing;
  DenseSet<const Function *> meeting;
  for (auto [function, kernel] : reverse(pointsTo.functions)) {
    for (Instruction &instruction : instructions(function)) {
      if (synchronizesBuffers(instruction) ||
          synchronizing.contains(ir::definedCallee(instruction)))
        synchronizing.insert(function);
      if (mayMeetOtherGroups(instruction) || meeting.contains(ir::definedCallee(instruction)))
        meeting.insert(function);
      Value *pointer = accessedPointer(instruction);
      if (!pointer)
        continue;
      Align alignment = std::max(accessAlignment(instruction), Align(1U << units.of(pointer)));
      noteAlternatives(usage, pointsTo, pointsTo.of(pointer));
      for (ObjectId object : pointsTo.of(pointer)) {
        if (!pointsTo.objects[object].hasMemory())
          continue;
        record(usage.objects[object], instruction, alignment, device);
        if (!kernel)
          continue;
        KernelUsage &used = usage.kernels[kernel];
        used.objects.insert(object);
        used.writesDeviceMemory |=
            (object == deviceObject || pointsTo.objects[object].hasLastingAddress) &&
            !isa<LoadInst>(instruction);
        used.reachesAnyBuffer |= object == deviceObject && pointsTo.mayPointAnywhere(pointer);
      }
    }
    if (function == kernel) {
      usage.kernels[kernel].synchronizesBuffers = synchronizing.contains(kernel);
      usage.kernels[kernel].mayMeetOtherGroups = meeting.contains(kernel);
    }
  }
  return usage;
}

} // namespace clast::vulkan
