#include "compiler/lower/kernel/memory_types.h"

#include "clast/options.h"
#include "compiler/lower/transforms/regularize/legality.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Constants.h>

#include <map>

using namespace llvm;

namespace clast::kernel {
namespace {

/// An instruction has at most 65,535 words.
constexpr uint64_t mostConstituents = 65000;

bool isTooLong(const Value *value) {
  if (const auto *data = dyn_cast<ConstantDataArray>(value))
    return data->getNumElements() > mostConstituents;
  const auto *aggregate = dyn_cast<ConstantAggregate>(value);
  return aggregate && (aggregate->getNumOperands() > mostConstituents ||
                       any_of(aggregate->operand_values(), isTooLong));
}

/// A constant as bytes, and the addresses among them.
class Image {
public:
  Image(Type *type, const DataLayout &layout)
      : layout(layout), context(type->getContext()), bytes(layout.getTypeAllocSize(type)) {}

  bool add(Constant *constant, uint64_t offset) {
    Type *type = constant->getType();
    if (constant->isNullValue() || isa<UndefValue>(constant))
      return true;
    if (const auto *data = dyn_cast<ConstantDataSequential>(constant)) {
      copy(data->getRawDataValues(), &bytes[offset]);
      return true;
    }
    if (isa<ConstantExpr, GlobalValue>(constant))
      return isStorable(type) && addresses.emplace(offset, constant).second;
    if (SmallVector<Member> members = membersOf(type, layout); !members.empty())
      return all_of(enumerate(members), [&](auto member) {
        return add(constant->getAggregateElement(member.index()), offset + member.value().offset);
      });
    auto *bits = dyn_cast_or_null<ConstantInt>(
        ConstantFoldCastOperand(Instruction::BitCast, constant,
                                IntegerType::get(context, layout.getTypeSizeInBits(type)), layout));
    if (bits)
      StoreIntToMemory(bits->getValue(), &bytes[offset], layout.getTypeStoreSize(type));
    return bits != nullptr;
  }

  Constant *finish() const {
    SmallVector<Constant *> pieces;
    uint64_t next = 0;
    auto addBytesUpTo = [&](uint64_t end) {
      for (uint64_t size = 0; next < end; next += size) {
        size = std::min(end - next, mostConstituents);
        pieces.push_back(ConstantDataArray::get(context, ArrayRef(bytes).slice(next, size)));
      }
    };
    for (auto [offset, address] : addresses) {
      addBytesUpTo(offset);
      pieces.push_back(address);
      next += layout.getTypeAllocSize(address->getType());
    }
    addBytesUpTo(bytes.size());
    return pieces.size() == 1 ? pieces[0] : ConstantStruct::getAnon(context, pieces, true);
  }

private:
  const DataLayout &layout;
  LLVMContext &context;
  std::vector<uint8_t> bytes;
  std::map<uint64_t, Constant *> addresses;
};

} // namespace

bool isStorable(const Type *type) {
  static const transforms::Legality legality(Options{Target::OpenCL});
  if (type->isPointerTy() || type->isTargetExtTy())
    return true;
  if (type->isIntegerTy())
    return legality.hasArithmetic(type);
  if (type->isFloatingPointTy())
    return type->is16bitFPTy() || type->isFloatTy() || type->isDoubleTy();
  if (legality.lacksVector(type) || (type->isArrayTy() && type->getArrayNumElements() == 0))
    return false;
  return type->isSized() && all_of(type->subtypes(), isStorable);
}

SmallVector<Member> membersOf(Type *type, const DataLayout &layout) {
  SmallVector<Member> members;
  if (auto *record = dyn_cast<StructType>(type)) {
    for (auto [index, member] : enumerate(record->elements()))
      members.push_back({member, layout.getStructLayout(record)->getElementOffset(index)});
  } else if (auto *array = dyn_cast<ArrayType>(type)) {
    Type *element = array->getElementType();
    for (uint64_t index = 0; index < array->getNumElements(); ++index)
      members.push_back({element, index * layout.getTypeAllocSize(element)});
  } else if (auto *vector = dyn_cast<FixedVectorType>(type)) {
    uint64_t bits = layout.getTypeSizeInBits(vector->getElementType());
    for (uint64_t lane = 0; bits % 8 == 0 && lane < vector->getNumElements(); ++lane)
      members.push_back({vector->getElementType(), lane * bits / 8});
  }
  return members;
}

Type *bytesType(LLVMContext &context, uint64_t size) {
  return ArrayType::get(Type::getInt8Ty(context), std::max<uint64_t>(size, 1));
}

bool reshapeVariable(GlobalVariable &variable) {
  Type *type = variable.getValueType();
  Constant *value = variable.hasInitializer() ? variable.getInitializer() : nullptr;
  if (isStorable(type) && !(value && isTooLong(value)))
    return true;
  const DataLayout &layout = variable.getDataLayout();
  if (type->isSized())
    variable.setAlignment(layout.getValueOrABITypeAlignment(variable.getAlign(), type));
  if (!value || value->isNullValue() || isa<UndefValue>(value)) {
    Type *bytes =
        bytesType(variable.getContext(), type->isSized() ? layout.getTypeAllocSize(type) : 1);
    variable.replaceInitializer(value && value->isNullValue() ? Constant::getNullValue(bytes)
                                                              : UndefValue::get(bytes));
    if (!value)
      variable.setInitializer(nullptr);
    return true;
  }
  Image image(type, layout);
  if (!image.add(value, 0))
    return false;
  variable.replaceInitializer(image.finish());
  return true;
}

} // namespace clast::kernel
