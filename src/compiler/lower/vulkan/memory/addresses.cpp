#include "compiler/lower/vulkan/memory/addresses.h"

#include "compiler/lower/vulkan/work_items.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

/// Beside device addresses, tags have these top bits, which no canonical address has.
constexpr uint32_t notCanonical = 0x40000000;
constexpr uint32_t topBits = 0xC0000000;
/// Tags that never become part of an address only need to differ.
constexpr uint32_t firstUnobserved = 1U << 24;

} // namespace

Addresses::Addresses(const Module &module, const PointsTo &pointsTo, Interface &interface,
                     const Options &options)
    : pointsTo(pointsTo), interface(interface),
      hasDeviceAddresses(options.interface.physicalStorageBuffers),
      pointerBits(module.getDataLayout().getPointerSizeInBits()) {
  for (auto [id, object] : enumerate(pointsTo.objects))
    if (object.persists && object.escapes)
      persistentNumbers.try_emplace(id, persistentNumbers.size() + 1);
  size_t mostObserved = 1;
  for (const auto &[kernel, observed] : pointsTo.observedByKernel)
    mostObserved = std::max(mostObserved, observed.size());
  if (pointerBits == 32)
    offsetBits -= bit_width(persistentNumbers.size() + mostObserved);
}

uint32_t Addresses::numberOf(ObjectId object, const Function *kernel) const {
  uint32_t number = persistentNumbers.lookup_or(object, firstUnobserved + object);
  if (auto found = pointsTo.observedByKernel.find(kernel);
      found != pointsTo.observedByKernel.end()) {
    const ObjectSet &observed = found->second;
    if (const auto *place = lower_bound(observed, object);
        place != observed.end() && *place == object)
      number = persistentNumbers.size() + 1 + (place - observed.begin());
  }
  return hasDeviceAddresses ? number | notCanonical : number;
}

uint64_t Addresses::baseOf(ObjectId object) const {
  return uint64_t{numberOf(object, nullptr)} << offsetBits;
}

Value *Addresses::emitTag(IRBuilderBase &builder, ObjectId id, const Function *kernel) {
  if (id == nullObject || id == deviceObject)
    return builder.getInt32(0);
  const Object &object = pointsTo.objects[id];
  uint32_t number = numberOf(id, kernel);
  if (object.kind != Object::Kind::BufferArgument || !object.observed)
    return builder.getInt32(number);

  std::vector<ImplicitArgument> &implicit = interface.kernelOf(*kernel).implicitArguments;
  uint32_t ordinal = cast<llvm::Argument>(object.value)->getArgNo();
  auto identity = find_if(implicit, [&](const ImplicitArgument &argument) {
    return argument.ordinal >= ordinal && argument.property == ArgumentProperty::BufferIdentity;
  });
  if (identity == implicit.end() || identity->ordinal != ordinal)
    identity = implicit.insert(identity, {.ordinal = ordinal,
                                          .property = ArgumentProperty::BufferIdentity,
                                          .storage = ImplicitStorage::SpecConstant,
                                          .specId = interface.newSpecId(),
                                          .defaultValue = number});
  return emitSpecConstant(builder, identity->specId, number);
}

Value *Addresses::emitBase(IRBuilderBase &builder, Value *tag) const {
  return builder.CreateShl(builder.CreateZExt(tag, builder.getIntNTy(pointerBits)), offsetBits);
}

Value *Addresses::emitAddress(IRBuilderBase &builder, Value *tag, Value *offset) const {
  if (offset->getType()->getIntegerBitWidth() < pointerBits) {
    Value *biased = builder.CreateAdd(offset, builder.getInt32(offsetBias));
    offset = builder.CreateSub(builder.CreateZExt(biased, builder.getInt64Ty()),
                               builder.getInt64(offsetBias));
  }
  return builder.CreateAdd(emitBase(builder, tag), offset);
}

Value *Addresses::emitTagOfAddress(IRBuilderBase &builder, Value *address) const {
  Value *biased = builder.CreateAdd(address, ConstantInt::get(address->getType(), bias()));
  Value *tag = builder.CreateTrunc(builder.CreateLShr(biased, offsetBits), builder.getInt32Ty());
  if (!hasDeviceAddresses)
    return tag;
  Value *isTag =
      builder.CreateICmpEQ(builder.CreateAnd(tag, topBits), builder.getInt32(notCanonical));
  return builder.CreateSelect(isTag, tag, builder.getInt32(0));
}

} // namespace clast::vulkan
