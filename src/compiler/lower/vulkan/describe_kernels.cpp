#include "clast/options.h"
#include "compiler/ir/call_graph.h"
#include "compiler/ir/conventions.h"
#include "compiler/lower/vulkan/interface.h"
#include "support/limits.h"

#include <llvm/ADT/StringExtras.h>
#include <spirv/unified1/spirv.hpp>

using namespace llvm;

namespace clast::vulkan {
namespace {

// The CL_KERNEL_ARG_* values of the OpenCL API.
enum : uint32_t { AddressGlobal = 0x119B, AddressLocal, AddressConstant, AddressPrivate };
enum : uint32_t { AccessReadOnly = 0x11A0, AccessWriteOnly, AccessReadWrite, AccessNone };
enum : uint32_t { TypeConst = 1, TypeRestrict = 2, TypeVolatile = 4 };

StringRef argumentText(const llvm::Argument &parameter, StringRef kind) {
  const MDNode *node = parameter.getParent()->getMetadata(kind);
  if (!node || parameter.getArgNo() >= node->getNumOperands())
    return {};
  const auto *text = dyn_cast_or_null<MDString>(node->getOperand(parameter.getArgNo()));
  return text ? text->getString() : StringRef();
}

std::optional<std::array<uint32_t, 3>> sizeMetadata(const Function &kernel, StringRef kind) {
  const MDNode *node = kernel.getMetadata(kind);
  if (!node)
    return std::nullopt;
  std::array<uint32_t, 3> size = {1, 1, 1};
  for (auto [extent, operand] : zip(size, node->operands()))
    if (auto *value = mdconst::dyn_extract_or_null<ConstantInt>(operand))
      extent = value->getLimitedValue(UINT32_MAX);
  return size;
}

std::string hintedTypeName(const MDNode &hint) {
  auto *value = mdconst::dyn_extract_or_null<Constant>(hint.getOperand(0));
  auto *isSigned = mdconst::dyn_extract_or_null<ConstantInt>(hint.getOperand(1));
  if (!value || !isSigned)
    return {};
  Type *type = value->getType();
  unsigned bits = type->getScalarSizeInBits();
  std::string name;
  if (type->isFPOrFPVectorTy()) {
    name = bits == 16 ? "half" : bits == 32 ? "float" : "double";
  } else {
    name = isSigned->isZero() ? "u" : "";
    name += bits == 8 ? "char" : bits == 16 ? "short" : bits == 32 ? "int" : "long";
  }
  if (auto *vector = dyn_cast<FixedVectorType>(type))
    name += std::to_string(vector->getNumElements());
  return name;
}

std::string attributesOf(const Function &kernel) {
  SmallVector<std::string> attributes;
  for (const char *kind : {"reqd_work_group_size", "work_group_size_hint"})
    if (auto size = sizeMetadata(kernel, kind))
      attributes.push_back((Twine(kind) + "(" + Twine((*size)[0]) + "," + Twine((*size)[1]) + "," +
                            Twine((*size)[2]) + ")")
                               .str());
  const MDNode *hint = kernel.getMetadata("vec_type_hint");
  if (hint && hint->getNumOperands() == 2)
    attributes.push_back("vec_type_hint(" + hintedTypeName(*hint) + ")");
  if (auto size = sizeMetadata(kernel, "intel_reqd_sub_group_size"))
    attributes.push_back("intel_reqd_sub_group_size(" + std::to_string((*size)[0]) + ")");
  return join(attributes, " ");
}

ArgumentInfo infoOf(const llvm::Argument &parameter) {
  ArgumentInfo info = {argumentText(parameter, "kernel_arg_type").str(), AddressPrivate};
  info.baseTypeName = argumentText(parameter, "kernel_arg_base_type");
  Type *type = parameter.getType();
  if (type->isPointerTy() && !parameter.hasByValAttr()) {
    unsigned space = type->getPointerAddressSpace();
    info.addressQualifier = space == ir::Local      ? AddressLocal
                            : space == ir::Constant ? AddressConstant
                                                    : AddressGlobal;
  } else if (type->isTargetExtTy() && type->getTargetExtName() == "spirv.Image") {
    info.addressQualifier = AddressGlobal;
  }
  StringRef access = argumentText(parameter, "kernel_arg_access_qual");
  info.accessQualifier = access == "read_only"    ? AccessReadOnly
                         : access == "write_only" ? AccessWriteOnly
                         : access == "read_write" ? AccessReadWrite
                                                  : AccessNone;
  StringRef qualifiers = argumentText(parameter, "kernel_arg_type_qual");
  info.typeQualifier = (qualifiers.contains("const") ? TypeConst : 0) |
                       (qualifiers.contains("restrict") ? TypeRestrict : 0) |
                       (qualifiers.contains("volatile") ? TypeVolatile : 0);
  return info;
}

std::optional<ArgumentKind> kindOfHandle(const TargetExtType &type) {
  constexpr unsigned dimension = 0;
  constexpr unsigned access = 6;
  if (type.getName() == "spirv.Sampler")
    return ArgumentKind::Sampler;
  if (type.getName() != "spirv.Image" || type.getNumIntParameters() <= access)
    return std::nullopt;
  bool isRead = type.getIntParameter(access) == spv::AccessQualifierReadOnly;
  if (type.getIntParameter(dimension) == spv::DimBuffer)
    return isRead ? ArgumentKind::UniformTexelBuffer : ArgumentKind::StorageTexelBuffer;
  return isRead ? ArgumentKind::SampledImage : ArgumentKind::StorageImage;
}

std::optional<ArgumentKind> kindOf(const llvm::Argument &parameter,
                                   const InterfaceOptions &options) {
  Type *type = parameter.getType();
  if (auto *handle = dyn_cast<TargetExtType>(type))
    return kindOfHandle(*handle);
  if (!type->isPointerTy() || parameter.hasByValAttr())
    return ArgumentKind::PodPushConstant;
  if (type->getPointerAddressSpace() == ir::Local)
    return ArgumentKind::Local;
  if (type->getPointerAddressSpace() == ir::Constant && options.constantArgumentsInUniformBuffers)
    return ArgumentKind::UniformBuffer;
  return options.physicalStorageBuffers ? ArgumentKind::PointerPushConstant
                                        : ArgumentKind::StorageBuffer;
}

/// A host may count a `local` argument in elements of its declared type. IR from another front end
/// has only their alignment, which for a scalar or a vector is the size.
uint32_t pointeeSize(const llvm::Argument &parameter) {
  Attribute declared = parameter.getParent()->getAttributes().getParamAttr(
      parameter.getArgNo(), ir::pointeeSizeAttribute);
  uint32_t size = 0;
  if (to_integer(declared.getValueAsString(), size) && size != 0)
    return size;
  return parameter.getParamAlign().value_or(Align(4)).value();
}

Kernel describe(const Function &function, const Options &options, Diagnostics &diagnostics) {
  Kernel kernel = {function.getName().str(), attributesOf(function)};
  kernel.requiredWorkGroupSize = sizeMetadata(function, "reqd_work_group_size");
  if (function.hasMetadata("intel_reqd_sub_group_size"))
    diagnostics.warning(ir::locationOf(function),
                        "the subgroup size that kernel '" + kernel.name +
                            "' requires must be the device's, which its host has to check");
  kernel.uniformWorkGroups =
      !options.interface.regions || options.interface.uniformWorkGroups ||
      (!options.interface.nonUniformWorkGroups &&
       function.getFnAttribute("uniform-work-group-size").getValueAsString() == "true");
  uint64_t valueBytes = 0;
  for (const llvm::Argument &parameter : function.args()) {
    StringRef name = argumentText(parameter, "kernel_arg_name");
    clast::Argument &argument = kernel.arguments.emplace_back();
    argument.name = name.empty() ? parameter.getName() : name;
    argument.ordinal = parameter.getArgNo();
    if (std::optional<ArgumentKind> kind = kindOf(parameter, options.interface))
      argument.kind = *kind;
    else
      diagnostics.error(ir::locationOf(function),
                        "argument '" + argument.name + "' of kernel '" + kernel.name +
                            "' has a type that Vulkan lacks, such as a pipe or a queue: " +
                            ir::toString(*parameter.getType()));
    if (argument.kind == ArgumentKind::PodPushConstant ||
        argument.kind == ArgumentKind::PointerPushConstant) {
      uint64_t size = function.getDataLayout().getTypeAllocSize(
          parameter.hasByValAttr() ? parameter.getParamByValType() : parameter.getType());
      argument.size = size;
      valueBytes += size;
    }
    if (argument.kind == ArgumentKind::Local)
      argument.elementSize = pointeeSize(parameter);
    if (options.interface.argumentInfo)
      argument.info = infoOf(parameter);
  }
  if (valueBytes > limits::argumentBytes)
    diagnostics.error(ir::locationOf(function),
                      "the arguments of kernel '" + kernel.name + "' take more than the limit of " +
                          std::to_string(limits::argumentBytes) + " bytes");
  return kernel;
}

} // namespace

Interface describeKernels(Module &module, const Options &options, Diagnostics &diagnostics) {
  Interface interface;
  for (Function *function : ir::kernelsOf(module))
    interface.addKernel(describe(*function, options, diagnostics));
  return interface;
}

} // namespace clast::vulkan
