#include "compiler/lower/vulkan/images/image_uses.h"

#include "clast/options.h"
#include "compiler/ir/call_graph.h"
#include "compiler/ir/conventions.h"

using namespace llvm;

namespace clast::vulkan {
namespace {

bool isAccess(const ImageCall &found) {
  return found.kind == ImageCall::Kind::Read || found.kind == ImageCall::Kind::Write;
}

bool isSampledRead(const ImageCall &found) { return isAccess(found) && found.sampler; }

bool needsNormalizedCoordinates(const Value *image, const ImageUses &uses) {
  ImageShape shape = *ImageShape::of(*image);
  return shape.arrayed || shape.dimension == spv::Dim3D || uses.of(image).usesLevels;
}

const char *problemWith(const ImageCall &access, const DeviceFeatures &device) {
  ImageShape shape = *ImageShape::of(*access.image);
  bool writes = access.kind == ImageCall::Kind::Write;
  if (!device.images)
    return "the device has no images";
  if (shape.access == (writes ? spv::AccessQualifierReadOnly : spv::AccessQualifierWriteOnly))
    return "the image's access qualifier forbids this";
  if (!writes && shape.isStorage() && !device.readWriteImages)
    return "this needs shaderStorageImageReadWithoutFormat, which the device lacks";
  if (access.sampler &&
      (shape.isStorage() || shape.multisampled || shape.dimension == spv::DimBuffer))
    return "Vulkan cannot read this kind of image with a sampler";
  if (shape.multisampled && (shape.isStorage() || access.extraCount() == 0))
    return "a multisampled image can only be read, one sample at a time";
  if (!writes && !access.sampler && !shape.multisampled && access.extraCount() != 0)
    return "only a sampler reads a mip level other than the first";
  if (shape.dimension == spv::DimBuffer && access.extraCount() != 0)
    return "a buffer image has no mip levels";
  return nullptr;
}

void noteImage(const ImageCall &found, ImageUses &result) {
  HandleUse &use = result.uses[found.image];
  if (isAccess(found) && !use.texel)
    use.texel = found.texel;
  use.usesLevels |= isAccess(found)
                        ? !ImageShape::of(*found.image)->multisampled && found.extraCount() != 0
                        : found.property == ArgumentProperty::ImageMipLevels;
}

void addLiteralSampler(uint32_t mask, Reflection &reflection) {
  std::vector<LiteralSampler> &samplers = reflection.literalSamplers;
  samplers.push_back({{0, static_cast<uint32_t>(samplers.size())}, mask});
}

void noteLiteralSampler(const ImageCall &read, const ImageUses &uses, Reflection &reflection,
                        const Options &options, Diagnostics &diagnostics) {
  const std::vector<uint32_t> &map = options.interface.samplerMap;
  if (!map.empty() && !is_contained(map, *literalSamplerMask(*read.sampler)))
    diagnostics.error(ir::locationOf(*read.call), "this sampler is not in the sampler map");
  uint32_t mask = uses.boundMask(read);
  if (std::ranges::count(reflection.literalSamplers, mask, &LiteralSampler::mask) == 0)
    addLiteralSampler(mask, reflection);
}

} // namespace

bool ImageUses::readsThroughTwin(const ImageCall &read) const {
  return of(read.sampler).needsTwin || needsNormalizedCoordinates(read.image, *this);
}

uint32_t ImageUses::boundMask(const ImageCall &read) const {
  return *literalSamplerMask(*read.sampler) | (readsThroughTwin(read) ? NormalizedCoordinates : 0U);
}

ImageUses findImageUses(Module &module, Interface &interface, const Options &options,
                        Diagnostics &diagnostics) {
  for (uint32_t mask : options.interface.samplerMap)
    addLiteralSampler(mask, interface.reflection);
  ImageUses result;
  if (!usesImages(module))
    return result;
  for (Function *kernel : ir::kernelsOf(module)) {
    std::vector<ImageCall> calls = imageCallsIn(*kernel);
    for (const ImageCall &found : calls) {
      if (found.image)
        noteImage(found, result);
      if (const char *problem = isAccess(found) ? problemWith(found, options.device) : nullptr)
        diagnostics.error(ir::locationOf(*found.call), problem);
    }
    for (const ImageCall &read : make_filter_range(calls, isSampledRead)) {
      if (literalSamplerMask(*read.sampler))
        noteLiteralSampler(read, result, interface.reflection, options, diagnostics);
      else if (needsNormalizedCoordinates(read.image, result))
        result.uses[read.sampler].needsTwin = true;
    }
  }
  return result;
}

} // namespace clast::vulkan
