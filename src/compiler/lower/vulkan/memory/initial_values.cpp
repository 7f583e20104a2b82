#include "compiler/lower/vulkan/memory/initial_values.h"

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/Operator.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

class Serializer {
public:
  Serializer(const DataLayout &layout, AddressOfVariable addressOf, InitialValue &result)
      : layout(layout), addressOf(addressOf), result(result) {}

  bool write(const Constant &constant, uint8_t *bytes) const {
    Type *type = constant.getType();
    if (constant.isNullValue() || isa<UndefValue>(constant))
      return true;
    if (const auto *data = dyn_cast<ConstantDataSequential>(&constant)) {
      copy(data->getRawDataValues(), bytes);
      return true;
    }
    if (type->isAggregateType() || type->isVectorTy())
      return writeMembers(constant, bytes);
    int bases = 0;
    std::optional<APInt> bits = evaluate(constant, 1, bases);
    if (!bits)
      return false;
    uint32_t size = divideCeil(bits->getBitWidth(), 8);
    StoreIntToMemory(*bits, bytes, size);
    if (bases == 0)
      return true;
    result.relocations.push_back(
        {Lo_32(bits->getLimitedValue()), Lo_32(bytes - result.bytes.data()), size});
    return bases == 1 && size == layout.getPointerSize() && bits->isIntN(32);
  }

private:
  bool writeMembers(const Constant &constant, uint8_t *bytes) const {
    auto *structure = dyn_cast<StructType>(constant.getType());
    if (isa<ConstantExpr>(constant) || constant.getType()->getScalarSizeInBits() % 8 != 0)
      return false;
    for (unsigned index = 0; const Constant *member = constant.getAggregateElement(index);
         ++index) {
      uint64_t offset = structure ? layout.getStructLayout(structure)->getElementOffset(index)
                        : constant.getType()->isVectorTy()
                            ? layout.getTypeStoreSize(member->getType()) * index
                            : layout.getTypeAllocSize(member->getType()) * index;
      if (!write(*member, bytes + offset))
        return false;
    }
    return true;
  }

  /// Adds `sign` to `bases` for each time that the buffer's address is a term of the value.
  std::optional<APInt> evaluate(const Constant &constant, int sign, int &bases) const {
    unsigned width = layout.getTypeSizeInBits(constant.getType());
    if (constant.isNullValue() || isa<UndefValue>(constant))
      return APInt(width, 0);
    if (const auto *integer = dyn_cast<ConstantInt>(&constant))
      return integer->getValue();
    if (const auto *real = dyn_cast<ConstantFP>(&constant))
      return real->getValue().bitcastToAPInt();
    if (const auto *variable = dyn_cast<GlobalVariable>(&constant)) {
      InitialAddress address = addressOf(*variable);
      bases += address.isRelative ? sign : 0;
      return APInt(width, address.value);
    }
    const auto *expression = dyn_cast<ConstantExpr>(&constant);
    std::optional<APInt> first =
        expression ? evaluate(*expression->getOperand(0), sign, bases) : std::nullopt;
    if (!first)
      return std::nullopt;
    if (expression->isCast())
      return first->zextOrTrunc(width);
    if (const auto *address = dyn_cast<GEPOperator>(expression))
      return address->accumulateConstantOffset(layout, *first) ? first : std::nullopt;
    bool adds = expression->getOpcode() == Instruction::Add;
    if (!adds && expression->getOpcode() != Instruction::Sub)
      return std::nullopt;
    std::optional<APInt> second = evaluate(*expression->getOperand(1), adds ? sign : -sign, bases);
    return second ? std::optional(adds ? *first + *second : *first - *second) : std::nullopt;
  }

  const DataLayout &layout;
  AddressOfVariable addressOf;
  InitialValue &result;
};

} // namespace

std::optional<InitialValue> serializeConstant(const Constant &constant, const DataLayout &layout,
                                              AddressOfVariable addressOf) {
  InitialValue value = {std::vector<uint8_t>(layout.getTypeAllocSize(constant.getType()))};
  if (!Serializer(layout, addressOf, value).write(constant, value.bytes.data()))
    return std::nullopt;
  return value;
}

Constant *constantFromBytes(std::vector<uint8_t> bytes, ArrayType *type) {
  Type *element = type->getElementType();
  size_t stride = element->getPrimitiveSizeInBits() / 8;
  bytes.resize(stride * type->getNumElements());
  StringRef data(reinterpret_cast<const char *>(bytes.data()), bytes.size());
  auto *vector = dyn_cast<FixedVectorType>(element);
  if (!vector)
    return ConstantDataArray::getRaw(data, type->getNumElements(), element);
  SmallVector<Constant *> elements;
  for (size_t offset = 0; offset < data.size(); offset += stride)
    elements.push_back(ConstantDataVector::getRaw(
        data.substr(offset, stride), vector->getNumElements(), vector->getElementType()));
  return ConstantArray::get(type, elements);
}

} // namespace clast::vulkan
