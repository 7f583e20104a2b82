#include "compiler/emit/debug/debug_writer.h"
#include "compiler/ir/debug_vocabulary.h"
#include "compiler/ir/types.h"

#include <llvm/IR/Constants.h>

using namespace llvm;

namespace clast::writer {
namespace {

using spirv::Id;

/// The position in a list, or 0.
uint32_t numberIn(ArrayRef<unsigned> list, unsigned value) {
  return (find(list, value) - list.begin()) % list.size();
}

const DIType *withoutOtherNames(const DIType *type) {
  const auto *derived = dyn_cast_or_null<DIDerivedType>(type);
  const bool renames = derived && (derived->getTag() == dwarf::DW_TAG_typedef ||
                                   is_contained(ir::debugQualifiers, derived->getTag()));
  return renames ? withoutOtherNames(derived->getBaseType()) : type;
}

/// The innermost name that a type has.
StringRef nameOf(const DIType *type) {
  const StringRef inner =
      withoutOtherNames(type) != type ? nameOf(cast<DIDerivedType>(type)->getBaseType()) : "";
  return inner.empty() && type ? type->getName() : inner;
}

uint32_t lengthOf(const DINode *dimension) {
  const auto *range = dyn_cast_or_null<DISubrange>(dimension);
  const auto *count = range ? dyn_cast_if_present<ConstantInt *>(range->getCount()) : nullptr;
  // SPIR-V has no array of unknown length.
  return count && count->getSExtValue() > 0 ? count->getLimitedValue(UINT32_MAX) : 1;
}

} // namespace

Id DebugWriter::typeOf(const DIType *type) {
  if (Id known = written.lookup(type))
    return known;
  Id id = 0;
  ++depth;
  if (const auto *derived = dyn_cast_or_null<DIDerivedType>(type))
    id = withoutOtherNames(type) == type ? writePointer(*derived) : writeOtherName(*derived);
  else if (const auto *signature = dyn_cast_or_null<DISubroutineType>(type))
    id = writeSignature(signature);
  else if (const auto *composite = dyn_cast_or_null<DICompositeType>(type); !composite)
    id =
        numberType(type ? type->getName() : "void", type ? type->getSizeInBits() : 0,
                   isa_and_nonnull<DIBasicType>(type) ? cast<DIBasicType>(type)->getEncoding() : 0);
  else if (type->getTag() == dwarf::DW_TAG_array_type)
    id = writeArray(*composite);
  else if (type->getTag() == dwarf::DW_TAG_enumeration_type)
    id = writeEnumeration(*composite);
  else
    id = writeRecord(*composite);
  written[type] = id;
  while (depth == 1 && !pointees.empty())
    typeOf(pointees.pop_back_val());
  --depth;
  return id;
}

Id DebugWriter::numberType(StringRef name, uint64_t bits, unsigned encoding) {
  Words operands = {builder.string(name), builder.uintConstant(bits),
                    number(numberIn(ir::debugEncodings, encoding))};
  if (style.isNonSemantic)
    operands.push_back(number(0));
  return add(NonSemanticShaderDebugInfo100DebugTypeBasic, operands);
}

/// Validators of 2023 take only a basic type as the base of a pointer, a typedef or a qualifier. So
/// any other pointee is a basic type of its name, and a record is also described by itself.
Id DebugWriter::writePointer(const DIDerivedType &type) {
  const DIType *pointee = withoutOtherNames(type.getBaseType());
  Id base = 0;
  if (!pointee || isa<DIBasicType>(pointee)) {
    base = typeOf(pointee);
  } else {
    base = numberType(nameOf(type.getBaseType()), pointee->getSizeInBits(), 0);
    if (is_contained(ir::debugRecordTags, pointee->getTag()))
      pointees.push_back(pointee);
  }
  const uint32_t flags = type.getTag() == dwarf::DW_TAG_reference_type
                             ? NonSemanticShaderDebugInfo100FlagLValueReference
                             : 0U;
  const spv::StorageClass storage = ir::storageClassOf(type.getDWARFAddressSpace().value_or(0))
                                        .value_or(spv::StorageClassGeneric);
  if (storage == spv::StorageClassGeneric && !style.isNonSemantic)
    builder.requireCapability(spv::CapabilityGenericPointer);
  return add(NonSemanticShaderDebugInfo100DebugTypePointer, {base, number(storage), number(flags)});
}

Id DebugWriter::writeOtherName(const DIDerivedType &type) {
  const DIType *base = withoutOtherNames(&type);
  if (!isa_and_nonnull<DIBasicType>(base))
    return typeOf(base);
  if (type.getTag() != dwarf::DW_TAG_typedef)
    return add(NonSemanticShaderDebugInfo100DebugTypeQualifier,
               {typeOf(base), number(numberIn(ir::debugQualifiers, type.getTag()))});
  Words operands = {builder.string(type.getName()), typeOf(base)};
  appendPlace(operands, type.getFile(), type.getLine(), unit);
  return add(NonSemanticShaderDebugInfo100DebugTypedef, operands);
}

Id DebugWriter::writeArray(const DICompositeType &type) {
  const DINodeArray dimensions = type.getElements();
  const DIType *lane = withoutOtherNames(type.getBaseType());
  const uint32_t length = dimensions.empty() ? 1 : lengthOf(dimensions[0]);
  // Longer vectors are described as arrays.
  if (type.isVector() && length <= 4 && isa_and_nonnull<DIBasicType>(lane))
    return add(NonSemanticShaderDebugInfo100DebugTypeVector, {typeOf(lane), number(length)});
  Words operands = {typeOf(type.getBaseType()), builder.uintConstant(length)};
  for (unsigned index = 1; index < dimensions.size(); ++index)
    operands.push_back(builder.uintConstant(lengthOf(dimensions[index])));
  return add(NonSemanticShaderDebugInfo100DebugTypeArray, operands);
}

Id DebugWriter::writeEnumeration(const DICompositeType &type) {
  const DIType *base = withoutOtherNames(type.getBaseType());
  Words operands = {builder.string(type.getName()),
                    isa_and_nonnull<DIBasicType>(base) ? typeOf(base) : none()};
  appendPlace(operands, type.getFile(), type.getLine(), unit);
  operands.append({builder.uintConstant(std::max<uint64_t>(type.getSizeInBits(), 8)), number(0)});
  for (const DINode *element : type.getElements())
    if (const auto *item = dyn_cast_or_null<DIEnumerator>(element))
      operands.append({builder.uintConstant(item->getValue().sextOrTrunc(32).getZExtValue()),
                       builder.string(item->getName())});
  return add(NonSemanticShaderDebugInfo100DebugTypeEnum, operands);
}

/// A base class is described as a member of its name.
Id DebugWriter::writeMember(const DIDerivedType &member, Id record, Id result) {
  const DIType *type = member.getBaseType();
  const bool isBase = member.getTag() == dwarf::DW_TAG_inheritance && withoutOtherNames(type);
  const DIType &shape = isBase ? *withoutOtherNames(type) : member;
  Words operands = {builder.string(shape.getName()), typeOf(type)};
  appendPlace(operands, member.getFile(), member.getLine(), record);
  if (style.isNonSemantic)
    operands.pop_back();
  operands.append({builder.uintConstant(member.getOffsetInBits()),
                   builder.uintConstant(shape.getSizeInBits()),
                   number(NonSemanticShaderDebugInfo100FlagIsPublic)});
  return add(NonSemanticShaderDebugInfo100DebugTypeMember, operands, result);
}

/// Members come before their record in the non-semantic set, and after it in OpenCL's.
Id DebugWriter::writeRecord(const DICompositeType &type) {
  SmallVector<std::pair<const DIDerivedType *, Id>> members;
  for (const DINode *element : type.getElements())
    if (const auto *member = dyn_cast_or_null<DIDerivedType>(element);
        member && !member->isStaticMember() &&
        is_contained({dwarf::DW_TAG_member, dwarf::DW_TAG_inheritance}, member->getTag()))
      members.emplace_back(member, builder.newId());
  const Id record = builder.newId();
  auto writeMembers = [&] {
    for (auto [member, id] : members)
      writeMember(*member, record, id);
  };
  if (style.isNonSemantic)
    writeMembers();

  Words operands = {builder.string(type.getName()),
                    number(numberIn(ir::debugRecordTags, type.getTag()))};
  appendPlace(operands, type.getFile(), type.getLine(), unit);
  operands.append({builder.string(type.getIdentifier()), builder.uintConstant(type.getSizeInBits()),
                   number(type.isForwardDecl() ? NonSemanticShaderDebugInfo100FlagFwdDecl : 0U)});
  append_range(operands, make_second_range(members));
  add(NonSemanticShaderDebugInfo100DebugTypeComposite, operands, record);
  if (!style.isNonSemantic)
    writeMembers();
  return record;
}

Id DebugWriter::writeSignature(const DISubroutineType *type) {
  Words operands = {number(0)};
  for (const DIType *part : type ? type->getTypeArray() : DITypeRefArray())
    if (part)
      operands.push_back(typeOf(part));
    else if (operands.size() == 1)
      operands.push_back(builder.type(spv::OpTypeVoid));
  if (operands.size() == 1)
    operands.push_back(builder.type(spv::OpTypeVoid));
  return add(NonSemanticShaderDebugInfo100DebugTypeFunction, operands);
}

} // namespace clast::writer
