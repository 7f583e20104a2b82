#include "compiler/lower/vulkan/constructors/constant_memory.h"

#include "support/limits.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace clast::vulkan {

std::optional<ConstantMemory::Place> ConstantMemory::find(Constant *pointer, uint64_t size) {
  APInt offset(layout.getIndexTypeSizeInBits(pointer->getType()), 0);
  auto *variable =
      dyn_cast<GlobalVariable>(pointer->stripAndAccumulateConstantOffsets(layout, offset, true));
  if (!variable || !variable->hasInitializer())
    return std::nullopt;
  const uint64_t extent = layout.getTypeAllocSize(variable->getValueType());
  if (extent > limits::moduleData || offset.ugt(extent) || size > extent - offset.getZExtValue())
    return std::nullopt;
  std::unique_ptr<Object> &object = objects[variable];
  if (!object) {
    object = std::make_unique<Object>(Object{std::vector<uint8_t>(extent)});
    write({object.get(), 0}, variable->getInitializer());
  }
  return Place{object.get(), offset.getZExtValue()};
}

uint64_t ConstantMemory::offsetOf(Type *aggregate, unsigned index) const {
  if (auto *structure = dyn_cast<StructType>(aggregate))
    return layout.getStructLayout(structure)->getElementOffset(index);
  return layout.getTypeAllocSize(aggregate->getContainedType(0)) * index;
}

auto ConstantMemory::addressesIn(Place place, uint64_t size) const {
  auto &addresses = place.object->addresses;
  auto first = addresses.lower_bound(place.offset);
  if (first != addresses.begin())
    if (auto &[offset, value] = *std::prev(first); offset + sizeOf(value->getType()) > place.offset)
      --first;
  return make_range(first, addresses.lower_bound(place.offset + size));
}

void ConstantMemory::overwrite(Place place, uint64_t size) {
  const auto lost = addressesIn(place, size);
  place.object->addresses.erase(lost.begin(), lost.end());
  place.object->changed = true;
  std::fill_n(place.object->bytes.data() + place.offset, size, 0);
}

Constant *ConstantMemory::read(Place place, Type *type) {
  if (type->isAggregateType()) {
    auto *structure = dyn_cast<StructType>(type);
    std::vector<Constant *> members;
    for (unsigned index = 0; Type *member = ExtractValueInst::getIndexedType(type, index); ++index)
      members.push_back(read(place + offsetOf(type, index), member));
    if (is_contained(members, nullptr))
      return nullptr;
    return structure ? ConstantStruct::get(structure, members)
                     : ConstantArray::get(cast<ArrayType>(type), members);
  }
  const uint64_t size = sizeOf(type);
  if (const auto found = addressesIn(place, size); !found.empty()) {
    auto [offset, value] = *found.begin();
    const bool isWhole = offset == place.offset && sizeOf(value->getType()) == size;
    return isWhole ? ConstantFoldLoadThroughBitcast(value, type, layout) : nullptr;
  }
  const ArrayRef bytes(place.object->bytes.data() + place.offset, size);
  return ConstantFoldLoadFromConst(ConstantDataArray::get(type->getContext(), bytes), type, layout);
}

/// The place holds zeros.
void ConstantMemory::write(Place place, Constant *value) {
  Type *type = value->getType();
  if (value->isNullValue() || isa<UndefValue>(value))
    return;
  const auto writeBits = [&](const APInt &bits) {
    StoreIntToMemory(bits, place.object->bytes.data() + place.offset, sizeOf(type));
  };
  const bool hasMembers =
      type->isAggregateType() || (type->isVectorTy() && type->getScalarSizeInBits() % 8 == 0);
  if (hasMembers && !isa<ConstantExpr>(value)) {
    for (unsigned index = 0; Constant *member = value->getAggregateElement(index); ++index)
      write(place + offsetOf(type, index), member);
  } else if (const auto *integer = dyn_cast<ConstantInt>(value)) {
    writeBits(integer->getValue());
  } else if (const auto *real = dyn_cast<ConstantFP>(value)) {
    writeBits(real->getValue().bitcastToAPInt());
  } else {
    place.object->addresses[place.offset] = value;
  }
}

Constant *ConstantMemory::load(Constant *pointer, Type *type) {
  const std::optional<Place> place = find(pointer, sizeOf(type));
  return place ? read(*place, type) : nullptr;
}

bool ConstantMemory::store(Constant *pointer, Constant *value) {
  const uint64_t size = sizeOf(value->getType());
  const std::optional<Place> place = find(pointer, size);
  if (!place)
    return false;
  overwrite(*place, size);
  write(*place, value);
  return true;
}

bool ConstantMemory::copy(Constant *to, Constant *from, uint64_t size) {
  const std::optional<Place> target = find(to, size);
  const std::optional<Place> source = find(from, size);
  if (!target || !source)
    return false;
  const uint8_t *first = source->object->bytes.data() + source->offset;
  Object part = {{first, first + size}};
  for (auto [offset, value] : addressesIn(*source, size)) {
    if (offset < source->offset || offset + sizeOf(value->getType()) > source->offset + size)
      return false;
    part.addresses[offset - source->offset + target->offset] = value;
  }
  overwrite(*target, size);
  llvm::copy(part.bytes, target->object->bytes.data() + target->offset);
  target->object->addresses.merge(part.addresses);
  return true;
}

bool ConstantMemory::fill(Constant *pointer, uint8_t byte, uint64_t size) {
  const std::optional<Place> place = find(pointer, size);
  if (!place)
    return false;
  overwrite(*place, size);
  std::fill_n(place->object->bytes.data() + place->offset, size, byte);
  return true;
}

/// The new value is a row of bytes and addresses: a union may hold what its type does not show.
void ConstantMemory::commit() {
  for (auto &[variable, object] : objects) {
    if (!object->changed || !variable->getParent())
      continue;
    LLVMContext &context = variable->getContext();
    const ArrayRef<uint8_t> bytes = object->bytes;
    std::vector<Constant *> parts;
    uint64_t end = 0;
    for (auto [offset, address] : object->addresses) {
      if (offset != end)
        parts.push_back(ConstantDataArray::get(context, bytes.slice(end, offset - end)));
      parts.push_back(address);
      end = offset + sizeOf(address->getType());
    }
    parts.push_back(ConstantDataArray::get(context, bytes.drop_front(end)));
    variable->setAlignment(layout.getPreferredAlign(variable));
    variable->replaceInitializer(ConstantStruct::getAnon(context, parts, /*Packed=*/true));
  }
}

} // namespace clast::vulkan
