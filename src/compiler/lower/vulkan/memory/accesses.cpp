#include "compiler/lower/vulkan/memory/accesses.h"

#include "clast/options.h"
#include "compiler/ir/primitives.h"
#include "compiler/lower/vulkan/faults.h"
#include "compiler/lower/vulkan/matrices/matrices.h"
#include "compiler/lower/vulkan/memory/place.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Support/KnownBits.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

/// A number for each work-item of the dispatch, from 0 up without gaps.
Value *emitWorkItemNumber(IRBuilderBase &builder) {
  Type *triple = FixedVectorType::get(builder.getInt32Ty(), 3);
  Value *counts = ir::emitBuiltInVariable(builder, spv::BuiltInNumWorkgroups, triple);
  Value *group = ir::emitBuiltInVariable(builder, spv::BuiltInWorkgroupId, triple);
  Value *number =
      ir::emitBuiltInVariable(builder, spv::BuiltInLocalInvocationIndex, builder.getInt32Ty());
  for (uint64_t dimension = 0; dimension < 3; ++dimension) {
    number = builder.CreateMul(number, builder.CreateExtractElement(counts, dimension));
    number = builder.CreateAdd(number, builder.CreateExtractElement(group, dimension));
  }
  return number;
}

class AccessLowering {
public:
  AccessLowering(IRBuilderBase &builder, Instruction &access, Value &pointer,
                 const AccessContext &context)
      : builder(builder), access(access), pointer(&pointer), context(context), parts(context.parts),
        pointsTo(context.analyses.pointsTo), plan(context.analyses.plan),
        unit(context.analyses.units.of(&pointer)), matrixAccess(matrixAccessOf(access)) {}

  Value *run() {
    SmallVector<ObjectSet> arms = findArms();
    if (arms.size() == 1)
      return emitArm(arms.front());
    size_t objects = 0;
    for (const ObjectSet &arm : arms)
      objects += arm.size();
    if (context.options.remarks)
      context.diagnostics.remark(
          ir::locationOf(access),
          objects == 1 ? "this pointer may lead nowhere, so the access tests it at run time"
                       : "this pointer may refer to " + std::to_string(objects) +
                             " objects, so the access chooses between them at run time");
    return emitChoice(arms);
  }

private:
  Type *resultType() const {
    return (matrixAccess && isa<LoadInst>(access) ? matrixAccess : &access)->getType();
  }

  /// The objects that the access can reach in a valid program, grouped by the buffer or variable
  /// that holds them. The last group is taken without a test; an empty one stands for a fault.
  SmallVector<ObjectSet> findArms() const {
    const ObjectSet &objects = pointsTo.of(pointer);
    SmallMapVector<std::tuple<BufferViews *, Value *, unsigned>, ObjectSet, 2> byHome;
    for (ObjectId id : reverse(objects)) {
      const Object &object = pointsTo.objects[id];
      if (!object.hasMemory())
        continue;
      const Storage &storage = plan.storages.at(id);
      if (isa<LoadInst>(access) || !storage.isReadOnly())
        byHome[{storage.buffer, storage.variable, object.hasLastingAddress}].push_back(id);
    }
    SmallVector<ObjectSet> arms(make_second_range(byHome));
    if (arms.empty() || pointsTo.mayPointAnywhere(pointer))
      arms.emplace_back();
    return arms;
  }

  /// Whether the pointer is an address that counts from the start of the objects' buffer.
  bool isAddressInBuffer(ObjectId object) const {
    return pointsTo.isAddress(pointer) && pointsTo.objects[object].hasLastingAddress;
  }

  Value *emitLeadsTo(ArrayRef<ObjectId> arm) {
    if (arm.front() == deviceObject)
      return context.analyses.tags.emitIsDeviceAddress(builder, parts.offsetOf(pointer));
    // An access that starts in a sub-buffer may end in its parent.
    if (isAddressInBuffer(arm.front()))
      return parts.lastingAddresses().emitIsInBuffer(
          builder, parts.offsetOf(pointer), accessedType(access)->getPrimitiveSizeInBits() / 8,
          arm.front());
    Value *result = parts.emitPointsInto(builder, pointer, arm.front());
    for (ObjectId id : arm.drop_front())
      result = builder.CreateOr(result, parts.emitPointsInto(builder, pointer, id));
    return result;
  }

  Value *emitChoice(ArrayRef<ObjectSet> arms) {
    SmallVector<Value *> conditions;
    for (const ObjectSet &arm : drop_end(arms))
      conditions.push_back(emitLeadsTo(arm));
    BasicBlock *after = access.getParent();
    BasicBlock *test = after->splitBasicBlockBefore(&access);
    Type *type = resultType();
    PHINode *result =
        type->isVoidTy() ? nullptr : PHINode::Create(type, arms.size(), "", after->begin());
    auto newBlock = [&] {
      BasicBlock *block = BasicBlock::Create(access.getContext(), "", after->getParent(), after);
      BranchInst::Create(after, block);
      return block;
    };
    for (auto [number, arm] : enumerate(arms)) {
      BasicBlock *block = test;
      if (number < conditions.size()) {
        block = newBlock();
        BasicBlock *otherwise = newBlock();
        test->getTerminator()->eraseFromParent();
        BranchInst::Create(block, otherwise, conditions[number], test);
        test = otherwise;
      }
      builder.SetInsertPoint(block, block->getTerminator()->getIterator());
      builder.SetCurrentDebugLocation(access.getDebugLoc());
      Value *value = emitArm(arm);
      if (result)
        result->addIncoming(value, matrixAccess ? builder.GetInsertBlock() : block);
    }
    return result;
  }

  uint32_t startOf(ObjectId object) const {
    return plan.privateStarts.lookup_or({context.kernel, object}, plan.storages.at(object).start);
  }

  /// From the start of the objects' buffer or variable, less what is left in `storage.start`.
  Value *emitOffset(ArrayRef<ObjectId> objects, Storage &storage) {
    storage.start = 0;
    if (isAddressInBuffer(objects.front())) {
      Value *buffer = parts.lastingAddresses().emitBufferAddress(builder, objects.front());
      return builder.CreateTrunc(builder.CreateSub(parts.offsetOf(pointer), buffer),
                                 builder.getInt32Ty());
    }
    Value *offset = parts.emitOffsetWithin(builder, pointer, objects);
    if (storage.isInPrivateBuffer) {
      Value *stride = builder.getInt32(context.description->privateBufferBytes >> unit);
      offset = builder.CreateAdd(builder.CreateMul(emitWorkItemNumber(builder), stride), offset);
    }
    if (objects.size() == 1) {
      storage.start = startOf(objects.front());
      return offset;
    }
    Value *start = builder.getInt32(startOf(objects.front()) >> unit);
    for (ObjectId id : objects.drop_front())
      start = builder.CreateSelect(parts.emitPointsInto(builder, pointer, id),
                                   builder.getInt32(startOf(id) >> unit), start);
    return builder.CreateAdd(start, offset);
  }

  /// A driver may assume that a descriptor and a device address never meet, so what the kernel can
  /// reach by address it reaches in no other way.
  bool goesByAddress(ObjectId id) const {
    const Object &object = pointsTo.objects[id];
    return pointsTo.format.reachesDevice && object.hasLastingAddress && context.description &&
           (object.kind == Object::Kind::Variable || context.description->reachesAnyBuffer);
  }

  Value *emitArm(ArrayRef<ObjectId> objects) {
    if (objects.empty()) {
      emitFault(builder, LaunchFault::StrayAccess);
      return resultType()->isVoidTy() ? nullptr : Constant::getNullValue(resultType());
    }
    ObjectId first = objects.front();
    Storage storage = plan.storages.at(first);
    storage.deviceAccess = access.hasMetadata(LLVMContext::MD_invariant_load)
                               ? ir::DeviceAccess::ReadOnly
                               : plan.coherence.lookup_or(context.kernel, ir::DeviceAccess::Plain);
    Align alignment = std::max(accessAlignment(access), Align(1U << unit));
    if (first == deviceObject)
      return emitAt(storage, parts.offsetOf(pointer), 0, alignment);

    Value *offset = emitOffset(objects, storage);
    // The start of a buffer suits every view, so a round offset allows a wide one.
    if (alignment < accessedType(access)->getPrimitiveSizeInBits() / 8) {
      unsigned zeros = computeKnownBits(offset, access.getDataLayout()).countMinTrailingZeros();
      alignment = std::max(alignment, Align(1U << std::min(unit + zeros, 4U)));
    }
    if (context.options.remarks && storage.isPrivate() && !isa<Constant>(offset))
      context.diagnostics.remark(ir::locationOf(access),
                                 "this private array stays in memory, because the index varies");
    if (!goesByAddress(first))
      return emitAt(storage, offset, unit, alignment);
    Value *bytes = context.analyses.tags.emitWideOffset(builder, builder.CreateShl(offset, unit));
    Value *buffer = parts.lastingAddresses().emitBufferAddress(builder, first);
    return emitAt({.storageClass = spv::StorageClassPhysicalStorageBuffer,
                   .start = storage.start,
                   .deviceAccess = storage.deviceAccess},
                  builder.CreateAdd(buffer, bytes), 0, alignment);
  }

  Value *emitMatrix(Place &place, const Storage &storage) {
    if (storage.isPrivate() || storage.storageClass == spv::StorageClassUniform) {
      context.diagnostics.error(ir::locationOf(access),
                                "a matrix can be kept only in a storage buffer or in local memory");
      return emitArm({});
    }
    const auto [address, element] = place.firstElement(accessedType(access));
    Value *result = emitMatrixAccess(builder, *matrixAccess, address, element);
    return isa<LoadInst>(access) ? result : nullptr;
  }

  Value *emitAt(const Storage &storage, Value *offset, unsigned offsetUnit, Align alignment) {
    if (const uint64_t units = accessAlignment(access).value() >> offsetUnit;
        matrixAccess && units > 1)
      offset = emitAlignedForMatrix(builder, offset, Align(units));
    Place place(builder, context.options.device, storage, offset, offsetUnit, alignment,
                access.isVolatile() && !access.isAtomic());
    if (matrixAccess)
      return emitMatrix(place, storage);
    if (access.isAtomic())
      return place.update(access);
    if (isa<LoadInst>(access))
      return place.load(access.getType());
    place.store(access.getOperand(0));
    return nullptr;
  }

  IRBuilderBase &builder;
  Instruction &access;
  Value *pointer;
  const AccessContext &context;
  PointerParts &parts;
  const PointsTo &pointsTo;
  const StoragePlan &plan;
  unsigned unit;
  CallInst *matrixAccess;
};

} // namespace

Value *emitAccess(IRBuilderBase &builder, Instruction &access, Value &pointer,
                  const AccessContext &context) {
  return AccessLowering(builder, access, pointer, context).run();
}

} // namespace clast::vulkan
