#include "compiler/emit/vulkan/vulkan_writer.h"
#include "compiler/ir/matrices.h"

using namespace llvm;

namespace clast::writer {
namespace {

/// OpTypeImage's operands, and then what LLVM's integer types cannot say.
enum Parameter { Dim, Depth, Arrayed, Multisampled, Sampled, Format, Signed };

bool hasSignedTexels(const Type *type) {
  const auto *image = dyn_cast<TargetExtType>(type);
  return image && image->getNumIntParameters() > Signed && image->getIntParameter(Signed) != 0;
}

} // namespace

Id VulkanWriter::imageType(const TargetExtType &type) {
  if (type.getNumTypeParameters() != 1 || type.getNumIntParameters() <= Format)
    return 0;
  bool isSampled = type.getIntParameter(Sampled) == 1;
  if (type.getIntParameter(Dim) == spv::Dim1D)
    builder.requireCapability(isSampled ? spv::CapabilitySampled1D : spv::CapabilityImage1D);
  if (type.getIntParameter(Dim) == spv::DimBuffer)
    builder.requireCapability(isSampled ? spv::CapabilitySampledBuffer
                                        : spv::CapabilityImageBuffer);
  IdList operands = {hasSignedTexels(&type) ? builder.type(spv::OpTypeInt, {32, 1})
                                            : typeOf(type.getTypeParameter(0))};
  append_range(operands, type.int_params().take_front(Format + 1));
  return builder.type(spv::OpTypeImage, operands);
}

Id VulkanWriter::writeOpaqueType(Type *type) {
  auto *handle = dyn_cast<TargetExtType>(type);
  StringRef name = handle ? handle->getName() : "";
  if (ir::asMatrix(type))
    return matrixType(*handle);
  if (name == "spirv.Sampler")
    return builder.type(spv::OpTypeSampler);
  Id image = name == "spirv.Image" || name == "spirv.SampledImage" ? imageType(*handle) : 0;
  return image != 0 && name == "spirv.SampledImage" ? builder.type(spv::OpTypeSampledImage, {image})
                                                    : image;
}

/// Every other integer in the module is unsigned, so signed texels are cast on their way.
bool VulkanWriter::writeSignedTexelAccess(const CallInst &call, spv::Op opcode, IdList operands) {
  if (opcode < spv::OpImageSampleImplicitLod || opcode > spv::OpImageWrite ||
      !hasSignedTexels(call.getArgOperand(0)->getType()))
    return false;
  Id texel = builder.type(spv::OpTypeVector, {builder.type(spv::OpTypeInt, {32, 1}), 4});
  if (opcode == spv::OpImageWrite) {
    operands[2] = emit(spv::OpBitcast, texel, {operands[2]});
    add(opcode, operands);
  } else {
    define(call, spv::OpBitcast, {emit(opcode, texel, operands)});
  }
  return true;
}

} // namespace clast::writer
