#include "compiler/lower/vulkan/memory/tags.h"

#include "compiler/lower/vulkan/work_items.h"
#include "model/instructions.h"

using namespace llvm;

namespace clast::vulkan {
namespace {

/// Beside the host's addresses, 64-bit tags have this bit, which no canonical address has.
constexpr uint32_t notCanonical = 0x40000000;
/// Beside the host's addresses, those of 32-bit tags have this many bits.
constexpr unsigned narrowAddressBits = 30;
static_assert((1U << narrowAddressBits) < reflection::firstNarrowAddress);
/// Tags that never become part of an address only need to differ.
constexpr uint32_t firstUnobserved = 1U << 24;

} // namespace

Tags::Tags(const PointsTo &pointsTo, Interface &interface)
    : pointsTo(pointsTo), interface(interface), format(pointsTo.format) {
  for (auto [id, object] : enumerate(pointsTo.objects))
    if (object.persists && object.observed && !object.hasLastingAddress)
      persistentNumbers.try_emplace(id, persistentNumbers.size() + 1);
  size_t mostObserved = 1;
  for (const auto &[kernel, observed] : pointsTo.observedByKernel)
    mostObserved = std::max(mostObserved, observed.size());
  if (format.pointerBits == 32)
    offsetBits = (format.lasts ? narrowAddressBits : 32) -
                 bit_width(persistentNumbers.size() + mostObserved);
}

uint32_t Tags::numberOf(ObjectId object, const Function *kernel) const {
  uint32_t number = persistentNumbers.lookup_or(object, firstUnobserved + object);
  if (auto found = pointsTo.observedByKernel.find(kernel);
      found != pointsTo.observedByKernel.end()) {
    const ObjectSet &observed = found->second;
    if (const auto *place = lower_bound(observed, object);
        place != observed.end() && *place == object)
      number = persistentNumbers.size() + 1 + (place - observed.begin());
  }
  bool isBesideAddresses = format.pointerBits == 64 && (format.lasts || format.reachesDevice);
  return isBesideAddresses ? number | notCanonical : number;
}

uint64_t Tags::baseOf(ObjectId object) const {
  return uint64_t{numberOf(object, nullptr)} << offsetBits;
}

Value *Tags::emitTag(IRBuilderBase &builder, ObjectId id, const Function *kernel) {
  if (id == nullObject)
    return builder.getInt32(0);
  const Object &object = pointsTo.objects[id];
  uint32_t number = numberOf(id, kernel);
  if (object.kind != Object::Kind::BufferArgument || !object.observed || object.hasLastingAddress)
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

Value *Tags::emitIsDeviceAddress(IRBuilderBase &builder, Value *address) const {
  constexpr uint64_t nullPage = 4096;
  // Signed, tags are the highest numbers, and the upper half of the address space is negative.
  Value *isNoTag = builder.CreateICmpSLT(address, builder.getInt64(uint64_t{notCanonical} << 32));
  return builder.CreateAnd(builder.CreateICmpUGE(address, builder.getInt64(nullPage)), isNoTag);
}

Value *Tags::emitBase(IRBuilderBase &builder, Value *tag) const {
  return builder.CreateShl(builder.CreateZExt(tag, builder.getIntNTy(format.pointerBits)),
                           offsetBits);
}

Value *Tags::emitWideOffset(IRBuilderBase &builder, Value *offset) const {
  if (offset->getType()->isIntegerTy(format.pointerBits))
    return offset;
  if (format.offsetBias == 1U << 31)
    return builder.CreateSExt(offset, builder.getInt64Ty());
  Value *biased = builder.CreateAdd(offset, builder.getInt32(format.offsetBias));
  return builder.CreateSub(builder.CreateZExt(biased, builder.getInt64Ty()),
                           builder.getInt64(format.offsetBias));
}

Value *Tags::emitTagOfAddress(IRBuilderBase &builder, Value *address) const {
  Value *biased = builder.CreateAdd(address, ConstantInt::get(address->getType(), bias()));
  return builder.CreateTrunc(builder.CreateLShr(biased, offsetBits), builder.getInt32Ty());
}

} // namespace clast::vulkan
