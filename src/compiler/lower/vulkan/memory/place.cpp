#include "compiler/lower/vulkan/memory/place.h"

#include "clast/device.h"
#include "compiler/ir/primitives.h"

#include <llvm/Analysis/VectorUtils.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

constexpr uint64_t widestView = 16;

uint64_t bytesOf(const Type *type) { return type->getPrimitiveSizeInBits() / 8; }

unsigned lanesOf(const Type *type) {
  const auto *vector = dyn_cast<FixedVectorType>(type);
  return vector ? vector->getNumElements() : 1;
}

Type *withLanes(Type *scalar, unsigned lanes) {
  return lanes == 1 ? scalar : FixedVectorType::get(scalar, lanes);
}

Type *integerLike(const Type *type) {
  return Type::getIntNTy(type->getContext(), bytesOf(type) * 8);
}

bool buffersHold(const Type *scalar, const DeviceFeatures &device) {
  return deviceHas(scalar, device) && (bytesOf(scalar) != 1 || device.storage8) &&
         (bytesOf(scalar) != 2 || device.storage16);
}

Value *join(IRBuilderBase &builder, ArrayRef<Value *> pieces, Type *type) {
  Type *piece = pieces.front()->getType();
  if (pieces.size() == 1)
    return builder.CreateBitCast(pieces.front(), type);
  if (piece->isVectorTy())
    return builder.CreateBitCast(concatenateVectors(builder, pieces), type);
  Value *joined = PoisonValue::get(FixedVectorType::get(piece, pieces.size()));
  for (auto [lane, value] : enumerate(pieces))
    joined = builder.CreateInsertElement(joined, value, lane);
  return builder.CreateBitCast(joined, type);
}

SmallVector<Value *> cut(IRBuilderBase &builder, Value *value, Type *piece) {
  unsigned count = bytesOf(value->getType()) / bytesOf(piece);
  unsigned lanes = lanesOf(piece);
  Value *whole = builder.CreateBitCast(value, withLanes(piece->getScalarType(), count * lanes));
  if (count == 1)
    return {whole};
  SmallVector<Value *> pieces;
  for (unsigned index = 0; index < count; ++index)
    pieces.push_back(lanes == 1 ? builder.CreateExtractElement(whole, index)
                                : builder.CreateShuffleVector(
                                      whole, createSequentialMask(index * lanes, lanes, 0)));
  return pieces;
}

} // namespace

Type *Place::elementFor(Type *type) const {
  if (storage.element)
    return storage.element;
  uint64_t grain = MinAlign(MinAlign(alignment.value(), bytesOf(type)), widestView);
  Type *scalar = type->getScalarType();
  // Whole words are never slower than narrow lanes, and need no optional feature.
  bool prefersWords = bytesOf(scalar) < 4 && grain >= 4;
  if (prefersWords || grain < bytesOf(scalar) || !buffersHold(scalar, device))
    scalar = builder.getIntNTy(std::min<uint64_t>(grain, 4) * 8);
  if (!buffersHold(scalar, device))
    return builder.getInt32Ty();
  return withLanes(scalar, bytesOf(scalar) < 4 ? 1 : grain / bytesOf(scalar));
}

Type *Place::pieceFor(Type *type, Type *element) const {
  uint64_t grain = MinAlign(alignment.value(), bytesOf(type));
  return grain >= bytesOf(element) ? element : builder.getIntNTy(grain * 8);
}

Place::Slot Place::locate(Type *element, uint64_t byte) {
  uint64_t size = bytesOf(element);
  unsigned sizeLog = Log2_64(size);
  byte += storage.start;
  auto plus = [&](Value *value, uint64_t constant) {
    return constant == 0 ? value
                         : builder.CreateAdd(value, ConstantInt::get(value->getType(), constant));
  };
  auto scaled = [&](unsigned log) { return log == 0 ? offset : builder.CreateShl(offset, log); };

  bool isAligned = alignment >= size || element->isVectorTy();
  bool isAddress = storage.storageClass == spv::StorageClassPhysicalStorageBuffer;
  if (isAligned && isAddress)
    return {plus(offset, alignDown(byte, size)), builder.getInt32(byte % size * 8)};
  if (isAligned) {
    Value *first =
        unit >= sizeLog ? scaled(unit - sizeLog) : builder.CreateLShr(offset, sizeLog - unit);
    return {plus(first, byte / size), builder.getInt32(byte % size * 8)};
  }
  Value *bytes = plus(scaled(unit), byte);
  Value *within = builder.CreateAnd(bytes, size - 1);
  Value *index = isAddress ? builder.CreateSub(bytes, within) : builder.CreateLShr(bytes, sizeLog);
  return {index, builder.CreateShl(builder.CreateTrunc(within, builder.getInt32Ty()), 3)};
}

Value *Place::pointerTo(Type *element, Value *index) {
  if (storage.storageClass == spv::StorageClassPhysicalStorageBuffer)
    return ir::emitDevicePointer(builder, index,
                                 isVolatile ? ir::DeviceAccess::Coherent : storage.deviceAccess);
  // The workaround "fix-only-index".
  if (storage.hasOneElement)
    index = builder.getInt32(0);
  Module &module = *builder.GetInsertBlock()->getModule();
  return ir::emitElement(
      builder, storage.buffer ? storage.buffer->viewAs(module, element) : storage.variable, index);
}

Value *Place::loadElement(Type *element, Value *index) {
  if (storage.storageClass != spv::StorageClassUniform)
    return builder.CreateAlignedLoad(element, pointerTo(element, index), Align(bytesOf(element)),
                                     isVolatile);
  Type *row = FixedVectorType::get(element, 4);
  const auto &tail = storage.tail;
  Value *inRows = tail.count == 0 ? index
                                  : builder.CreateBinaryIntrinsic(Intrinsic::umin, index,
                                                                  builder.getInt32(tail.first - 1));
  Value *words = builder.CreateLoad(row, pointerTo(row, builder.CreateLShr(inRows, 2)));
  Value *word = builder.CreateExtractElement(words, builder.CreateAnd(index, 3));
  for (uint32_t next = 0; next < tail.count; ++next) {
    Value *other = ir::emitPrimitive(
        builder, {ir::Primitive::ArgumentWord}, element,
        {builder.getInt32(tail.ordinal), builder.getInt32(tail.firstInArgument + next)});
    word = builder.CreateSelect(builder.CreateICmpEQ(index, builder.getInt32(tail.first + next)),
                                other, word);
  }
  return word;
}

void Place::storeElement(Value *value, Value *index) {
  builder.CreateAlignedStore(value, pointerTo(value->getType(), index),
                             Align(bytesOf(value->getType())), isVolatile);
}

Value *Place::extractBits(Value *word, Value *shift, Type *type) {
  if (bytesOf(word->getType()) == bytesOf(type))
    return builder.CreateBitCast(word, type);
  Value *bits = builder.CreateBitCast(word, integerLike(word->getType()));
  bits = builder.CreateLShr(bits, builder.CreateZExtOrTrunc(shift, bits->getType()));
  return builder.CreateBitCast(builder.CreateTrunc(bits, integerLike(type)), type);
}

Value *Place::positionBits(Value *value, Value *shift, Type *wordType) {
  Value *bits =
      builder.CreateZExt(builder.CreateBitCast(value, integerLike(value->getType())), wordType);
  return builder.CreateShl(bits, builder.CreateZExtOrTrunc(shift, wordType));
}

Value *Place::maskWithout(Type *type, Value *shift, Type *wordType) {
  return builder.CreateNot(
      positionBits(Constant::getAllOnesValue(integerLike(type)), shift, wordType));
}

Value *Place::insertBits(Value *word, Value *shift, Value *value) {
  Type *type = word->getType();
  if (bytesOf(type) == bytesOf(value->getType()))
    return builder.CreateBitCast(value, type);
  Value *bits = builder.CreateBitCast(word, integerLike(type));
  Value *kept = builder.CreateAnd(bits, maskWithout(value->getType(), shift, bits->getType()));
  return builder.CreateBitCast(builder.CreateOr(kept, positionBits(value, shift, bits->getType())),
                               type);
}

void Place::storeWithin(Type *element, const Slot &slot, Value *piece) {
  if (storage.isPrivate()) {
    storeElement(insertBits(loadElement(element, slot.index), slot.shift, piece), slot.index);
    return;
  }
  // Other work-items may store to the rest of the element at the same time.
  SyncScope::ID scope = builder.getContext().getOrInsertSyncScopeID(
      storage.storageClass == spv::StorageClassWorkgroup ? "workgroup" : "device");
  Value *pointer = pointerTo(element, slot.index);
  builder.CreateAtomicRMW(AtomicRMWInst::And, pointer,
                          maskWithout(piece->getType(), slot.shift, element), MaybeAlign(),
                          AtomicOrdering::Monotonic, scope);
  builder.CreateAtomicRMW(AtomicRMWInst::Or, pointer, positionBits(piece, slot.shift, element),
                          MaybeAlign(), AtomicOrdering::Monotonic, scope);
}

Value *Place::load(Type *type) {
  Type *element = elementFor(type);
  Type *piece = pieceFor(type, element);
  SmallVector<Value *> pieces;
  for (uint64_t byte = 0; byte < bytesOf(type); byte += bytesOf(piece)) {
    Slot slot = locate(element, byte);
    pieces.push_back(extractBits(loadElement(element, slot.index), slot.shift, piece));
  }
  return join(builder, pieces, type);
}

std::pair<Value *, Type *> Place::firstElement(Type *type) {
  Type *element = elementFor(type);
  return {pointerTo(element, locate(element, 0).index), element};
}

void Place::store(Value *value) {
  Type *element = elementFor(value->getType());
  Type *piece = pieceFor(value->getType(), element);
  for (auto [number, part] : enumerate(cut(builder, value, piece))) {
    Slot slot = locate(element, number * bytesOf(piece));
    if (piece == element)
      storeElement(part, slot.index);
    else
      storeWithin(element, slot, part);
  }
}

} // namespace clast::vulkan
