#include "compiler/emit/vulkan/vulkan_writer.h"

#include "clast/options.h"
#include "compiler/ir/device_pointers.h"
#include "options/profile.h"

#include <numeric>

using namespace llvm;

namespace clast::writer {
namespace {

bool isBlock(spv::StorageClass storage) {
  return storage == spv::StorageClassStorageBuffer || storage == spv::StorageClassUniform ||
         storage == spv::StorageClassPushConstant;
}

} // namespace

Id VulkanWriter::pointerType(spv::StorageClass storage, Id pointee) {
  if (storage == spv::StorageClassStorageBuffer)
    requireUnlessCore("SPV_KHR_storage_buffer_storage_class", spirvVersion(1, 3));
  return builder.type(spv::OpTypePointer, {storage, pointee});
}

void VulkanWriter::requireNarrowStorage(Type *element) {
  // The capability of the type itself allows the access, so this one only informs the host.
  auto declare = [&](spv::Capability capability, const std::string &extension, uint32_t core) {
    if (target::prefersWithout(options, extension))
      return;
    builder.requireCapability(capability);
    requireUnlessCore(extension, core);
  };
  if (element->getScalarSizeInBits() == 8)
    declare(spv::CapabilityStorageBuffer8BitAccess, "SPV_KHR_8bit_storage", spirvVersion(1, 5));
  else if (element->getScalarSizeInBits() == 16)
    declare(spv::CapabilityStorageBuffer16BitAccess, "SPV_KHR_16bit_storage", spirvVersion(1, 3));
}

/// Each variable gets a type of its own, which is the workaround "separate-block-types".
Id VulkanWriter::blockType(ArrayType *array, bool isWordBlock) {
  Type *element = array->getElementType();
  uint32_t stride = element->getPrimitiveSizeInBits() / 8;
  uint32_t length = array->getNumElements();
  requireNarrowStorage(element);
  IdList members(isWordBlock ? length : 1, typeOf(element));
  if (!isWordBlock) {
    members[0] = length == 0 ? builder.distinctType(spv::OpTypeRuntimeArray, {members[0]})
                             : builder.distinctType(spv::OpTypeArray,
                                                    {members[0], builder.uintConstant(length)});
    builder.decorate(members[0], spv::DecorationArrayStride, {stride});
  }
  Id block = builder.distinctType(spv::OpTypeStruct, members);
  builder.decorate(block, spv::DecorationBlock);
  for (uint32_t member = 0; member < members.size(); ++member)
    builder.decorateMember(block, member, spv::DecorationOffset, {member * stride});
  return block;
}

/// The host counts elements of the argument's declared type, and the array may have another.
Id VulkanWriter::localArrayLength(uint32_t specId, Type *element) {
  uint32_t stored = element->getPrimitiveSizeInBits() / 8;
  uint32_t declared = stored;
  for (const Kernel &kernel : reflection.kernels)
    for (const clast::Argument &argument : kernel.arguments)
      if (argument.kind == ArgumentKind::Local && argument.specId == specId)
        declared = argument.elementSize;
  Id length = specConstant(specId, 1);
  auto apply = [&](spv::Op opcode, uint32_t operand, uint32_t identity) {
    if (operand != identity)
      length = builder.addValue(Section::Globals, spv::OpSpecConstantOp, builder.uintType(),
                                {opcode, length, builder.uintConstant(operand)});
  };
  uint32_t common = std::gcd(declared, stored);
  apply(spv::OpIMul, declared / common, 1);
  apply(spv::OpIAdd, stored / common - 1, 0);
  apply(spv::OpUDiv, stored / common, 1);
  return length;
}

Id VulkanWriter::writeVariable(const GlobalVariable &variable) {
  ir::VariableInfo info = ir::variableInfo(variable).value_or(ir::VariableInfo());
  auto *array = dyn_cast<ArrayType>(variable.getValueType());
  Id type = 0;
  if (isBlock(info.storage))
    type = blockType(array, info.isWordBlock);
  else if (info.lengthSpecId)
    type = builder.type(spv::OpTypeArray,
                        {typeOf(array->getElementType()),
                         localArrayLength(*info.lengthSpecId, array->getElementType())});
  else
    type = typeOf(variable.getValueType());

  IdList operands = {info.storage};
  if (variable.hasInitializer())
    operands.push_back(idOf(variable.getInitializer()));
  Id id = builder.addValue(Section::Globals, spv::OpVariable, pointerType(info.storage, type),
                           operands);
  if (variable.hasName())
    builder.name(id, variable.getName());
  if (info.storage == spv::StorageClassUniformConstant ||
      (isBlock(info.storage) && info.storage != spv::StorageClassPushConstant)) {
    builder.decorate(id, spv::DecorationDescriptorSet, {info.descriptor.set});
    builder.decorate(id, spv::DecorationBinding, {info.descriptor.binding});
  }
  for (auto [isSet, decoration] : {std::pair(info.aliased, spv::DecorationAliased),
                                   {info.restricted, spv::DecorationRestrict},
                                   {info.nonWritable, spv::DecorationNonWritable},
                                   {info.nonReadable, spv::DecorationNonReadable},
                                   {info.coherent && !hasVulkanModel, spv::DecorationCoherent},
                                   {info.isVolatile && !hasVulkanModel, spv::DecorationVolatile}})
    if (isSet)
      builder.decorate(id, decoration);
  return id;
}

Id VulkanWriter::builtInVariable(spv::BuiltIn builtIn, Type *type) {
  Id &id = builtIns[builtIn];
  if (id == 0) {
    id = builder.addValue(Section::Globals, spv::OpVariable,
                          pointerType(spv::StorageClassInput, typeOf(type)),
                          {spv::StorageClassInput});
    builder.decorate(id, spv::DecorationBuiltIn, {builtIn});
    if (builtIn >= spv::BuiltInSubgroupSize)
      builder.requireCapability(spv::CapabilityGroupNonUniform);
    if (builtIn >= spv::BuiltInSubgroupEqMask)
      builder.requireCapability(spv::CapabilityGroupNonUniformBallot);
  }
  listedVariables[currentFunction].insert(id);
  return id;
}

/// How an address is accessed can be declared only on a block's member.
Id VulkanWriter::blockPointerType(Type *pointee, ir::DeviceAccess access) {
  Id &id = blockPointers[{pointee, access}];
  if (id == 0) {
    Id block = builder.distinctType(spv::OpTypeStruct, {typeOf(pointee)});
    builder.decorate(block, spv::DecorationBlock);
    builder.decorateMember(block, 0, spv::DecorationOffset, {0});
    if (access == ir::DeviceAccess::Coherent) {
      builder.decorateMember(block, 0, spv::DecorationCoherent);
    } else {
      builder.decorateMember(block, 0, spv::DecorationRestrict);
      builder.decorateMember(block, 0, spv::DecorationNonWritable);
    }
    id = pointerType(spv::StorageClassPhysicalStorageBuffer, block);
  }
  return id;
}

const Value *VulkanWriter::baseOf(const Value *address) {
  const auto *element = dyn_cast_or_null<CallInst>(address);
  return element ? element->getArgOperand(0) : address;
}

VulkanWriter::Pointer VulkanWriter::emitPointer(const Value *address, Type *pointee) {
  if (const Value *source = ir::deviceAddressOf(*address)) {
    spv::StorageClass storage = spv::StorageClassPhysicalStorageBuffer;
    requireNarrowStorage(pointee);
    Id type = pointerType(storage, typeOf(pointee));
    Id number = idOf(source);
    spv::Op conversion = source->getType()->isVectorTy() ? spv::OpBitcast : spv::OpConvertUToPtr;
    const ir::DeviceAccess access = ir::deviceAccessOf(*address);
    const bool staysInGroup = access == ir::DeviceAccess::GroupCoherent;
    const bool isCoherent = staysInGroup || access == ir::DeviceAccess::Coherent;
    if (access == ir::DeviceAccess::Plain || (isCoherent && hasVulkanModel))
      return {emit(conversion, type, {number}), storage, isCoherent, false, staysInGroup};
    Id block = emit(conversion, blockPointerType(pointee, access), {number});
    return {emit(spv::OpAccessChain, type, {block, builder.uintConstant(0)}), storage};
  }

  const auto *element = dyn_cast<CallInst>(address);
  const Value *base = baseOf(address);
  ir::VariableInfo info = {spv::StorageClassFunction};
  IdList chain = {idOf(base)};
  if (const auto *variable = dyn_cast<GlobalVariable>(base)) {
    info = ir::variableInfo(*variable).value_or(ir::VariableInfo());
    if (version >= spirvVersion(1, 4))
      listedVariables[currentFunction].insert(chain.front());
  }
  if (!element || element->arg_size() == 1)
    return {chain.front(), info.storage};
  if (isBlock(info.storage) && !info.isWordBlock)
    chain.push_back(builder.uintConstant(0));
  chain.push_back(idOf(element->getArgOperand(1)));
  return {emit(spv::OpAccessChain, pointerType(info.storage, typeOf(pointee)), chain), info.storage,
          info.coherent, info.isVolatile};
}

} // namespace clast::writer
