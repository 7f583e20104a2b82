#include "compiler/ir/types.h"

#include "compiler/emit/kernel/kernel_writer.h"
#include "spirv/newer.h"

using namespace llvm;

namespace clast::writer {

Id KernelWriter::writeType(Type *type) {
  if (type->isHalfTy()) {
    hasHalfType = true;
    return builder.type(spv::OpTypeFloat, {16});
  }
  if (type->isBFloatTy()) {
    requireCapability("BFloat16TypeKHR");
    return builder.type(spv::OpTypeFloat, {16, newer::EncodingBFloat16});
  }
  if (const auto *vector = dyn_cast<FixedVectorType>(type);
      vector && !is_contained({2U, 3U, 4U, 8U, 16U}, vector->getNumElements()))
    require(spv::CapabilityVectorAnyINTEL);
  if (isPipeStorage(type))
    return pipeStorageType();
  auto *record = dyn_cast<StructType>(type);
  if (!record)
    return ModuleWriter::writeType(type);
  IdList members;
  for (Type *member : record->elements())
    members.push_back(typeOf(member));
  Id id = builder.distinctType(spv::OpTypeStruct, members);
  if (record->hasName())
    builder.name(id, record->getName());
  if (record->isPacked())
    builder.decorate(id, spv::DecorationCPacked);
  return id;
}

Id KernelWriter::writeOpaqueType(Type *type) {
  if (type->isPointerTy())
    return typeOf(pointers.stored(type));
  if (auto *pointer = dyn_cast<TypedPointerType>(type))
    return builder.type(spv::OpTypePointer,
                        {storageOf(pointer), typeOf(pointer->getElementType())});
  auto *handle = dyn_cast<TargetExtType>(type);
  if (!handle || !handle->getName().starts_with("spirv."))
    return 0;
  return ir::imageShapeOf(handle) ? imageType(*handle) : handleType(*handle);
}

Id KernelWriter::imageType(TargetExtType &type) {
  ir::ImageShape shape = *ir::imageShapeOf(&type);
  bool isRead = shape.access == spv::AccessQualifierReadOnly;
  require(spv::CapabilityImageBasic);
  if (shape.access == spv::AccessQualifierReadWrite)
    require(spv::CapabilityImageReadWrite);
  if (shape.dimensions == spv::Dim1D)
    require(isRead ? spv::CapabilitySampled1D : spv::CapabilityImage1D);
  if (shape.dimensions == spv::DimBuffer)
    require(isRead ? spv::CapabilitySampledBuffer : spv::CapabilityImageBuffer);
  IdList operands = {builder.type(spv::OpTypeVoid)};
  append_range(operands, type.int_params());
  Id image = builder.type(spv::OpTypeImage, operands);
  return ir::isHandle(&type, "Image") ? image : builder.type(spv::OpTypeSampledImage, {image});
}

Id KernelWriter::handleType(TargetExtType &type) {
  StringRef kind = type.getName().split('.').second;
  const ir::InstructionInfo *info = ir::findInstruction("Type" + kind.str());
  if (!info || kind.contains("Image") ||
      type.getNumTypeParameters() + type.getNumIntParameters() < info->requiredOperands)
    return 0;
  require(info->needs, "the type " + kind.str());
  IdList operands;
  for (Type *parameter : type.type_params()) {
    if (parameter->isBFloatTy())
      requireCapability("BFloat16CooperativeMatrixKHR");
    operands.push_back(typeOf(parameter));
  }
  for (unsigned number : type.int_params())
    operands.push_back(info->isLiteral(operands.size()) ? number : builder.uintConstant(number));
  return builder.type(static_cast<spv::Op>(info->value), operands);
}

bool KernelWriter::isPipeStorage(const Type *type) {
  const auto *record = dyn_cast<StructType>(type);
  return record && record->hasName() && record->getName().starts_with(ir::pipeStorageName);
}

Id KernelWriter::pipeStorageType() {
  require(spv::CapabilityPipes);
  require(spv::CapabilityPipeStorage);
  return builder.type(spv::OpTypePipeStorage);
}

Type *KernelWriter::typeOfValue(const Value &value) const {
  Type *recovered = pointers.values.lookup(&value);
  const auto *function = dyn_cast<Function>(&value);
  if (!function)
    return recovered ? recovered : value.getType();
  SmallVector<Type *> parameters;
  for (const llvm::Argument &parameter : function->args())
    parameters.push_back(typeOfValue(parameter));
  return FunctionType::get(recovered ? recovered : function->getReturnType(), parameters, false);
}

TypedPointerType *KernelWriter::pointerTypeOf(const Value *pointer) const {
  return pointers.values.lookup_or(pointer, pointers.stored(pointer->getType()));
}

spv::StorageClass KernelWriter::storageOf(const TypedPointerType *type) {
  std::optional<spv::StorageClass> storage = ir::storageClassOf(type->getAddressSpace());
  if (!storage)
    report("SPIR-V has no address space " + utostr(type->getAddressSpace()));
  if (storage == spv::StorageClassGeneric)
    require(spv::CapabilityGenericPointer);
  if (storage == spv::StorageClassCodeSectionINTEL)
    require(spv::CapabilityFunctionPointersINTEL);
  return storage.value_or(spv::StorageClassCrossWorkgroup);
}

} // namespace clast::writer
