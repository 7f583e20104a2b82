#include "compiler/lower/vulkan/checks/lookups.h"

#include "compiler/lower/vulkan/checks/extents.h"

using namespace llvm;

namespace clast::checks {
namespace {

using vulkan::Object;
using vulkan::ObjectId;

/// The variables that have lasting addresses share a buffer, which is all that the host knows of.
Extent emitAmongVariables(IRBuilderBase &builder, Value *address, Extent extent,
                          const vulkan::PointerParts::Analyses &analyses,
                          vulkan::PointerParts &parts, Reflection &reflection) {
  SmallVector<std::pair<ObjectId, Extent>> variables;
  DenseSet<uint64_t> ends;
  for (auto [id, object] : enumerate(analyses.pointsTo.objects))
    if (object.hasLastingAddress && object.kind == Object::Kind::Variable) {
      variables.emplace_back(id, extentOfVariable(*object.value, reflection));
      ends.insert(analyses.plan.storages.at(id).start +
                  cast<ConstantInt>(variables.back().second.size)->getZExtValue());
    }
  for (auto [id, own] : variables) {
    own.position =
        builder.CreateSub(address, parts.lastingAddresses().emitObjectAddress(builder, id));
    Value *isInside = builder.CreateICmpULT(own.position, own.size);
    // Its start could also be the end of another.
    if (ends.contains(analyses.plan.storages.at(id).start))
      isInside = builder.CreateAnd(isInside, builder.CreateIsNotNull(own.position));
    extent = emitChoice(builder, isInside, own, extent);
  }
  return extent;
}

} // namespace

void listEscapingVariables(const vulkan::PointsTo &pointsTo, Reflection &reflection) {
  for (const Object &object : pointsTo.objects)
    if (object.kind == Object::Kind::Variable && object.escapes)
      extentOfVariable(*object.value, reflection);
}

Value *emitLookup(IRBuilderBase &builder, Value *pointer,
                  const vulkan::PointerParts::Analyses &analyses, vulkan::PointerParts &parts,
                  Reflection &reflection) {
  constexpr uint64_t nullPage = 4096;
  const vulkan::PointsTo &pointsTo = analyses.pointsTo;
  Value *address = parts.emitAddress(builder, pointer);
  Type *type = address->getType();
  Extent extent = {address, ConstantInt::get(type, 0),
                   builder.getInt32(objectWord(ObjectKind::Unknown))};
  if (any_of(pointsTo.of(pointer), [&](ObjectId id) {
        return id == vulkan::deviceObject || pointsTo.objects[id].hasLastingAddress;
      })) {
    Value *found = emitStep(builder, Step::Search, FixedVectorType::get(type, 3), address);
    extent = emitAmongVariables(builder, address, Extent::unpack(builder, found), analyses, parts,
                                reflection);
  }
  const Extent null = {address, ConstantInt::get(type, 0),
                       builder.getInt32(objectWord(ObjectKind::Null))};
  extent = emitChoice(builder, builder.CreateICmpULT(address, ConstantInt::get(type, nullPage)),
                      null, extent);

  for (ObjectId id : pointsTo.of(pointer)) {
    const Object &object = pointsTo.objects[id];
    if (!object.value || object.hasLastingAddress)
      continue;
    const auto *parameter = dyn_cast<llvm::Argument>(object.value);
    Extent own = parameter ? emitArgumentExtent(builder, *parameter)
                           : extentOfVariable(*object.value, reflection);
    Value *offset = pointsTo.isAddress(pointer) ? parts.emitOffsetWithin(builder, pointer, id)
                                                : parts.emitByteOffset(builder, pointer);
    own.position = builder.CreateAdd(own.position, analyses.tags.emitWideOffset(builder, offset));
    extent = emitChoice(builder, parts.emitPointsInto(builder, pointer, id), own, extent);
  }
  return extent.pack(builder);
}

} // namespace clast::checks
