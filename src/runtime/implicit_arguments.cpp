#include "runtime/implicit_arguments.h"

#include <CL/cl.h>

#include <algorithm>

namespace clast::runtime {
namespace {

uint32_t bufferIdentity(const BufferRange &range, const clast::Kernel &kernel,
                        std::span<const ArgumentValue> arguments) {
  const ImplicitArgument *first = nullptr;
  for (const ImplicitArgument &other : kernel.implicitArguments) {
    const auto *candidate = std::get_if<BufferRange>(&arguments[other.ordinal]);
    if (other.property == ArgumentProperty::BufferIdentity && candidate &&
        candidate->buffer == range.buffer && candidate->pointer() == range.pointer() &&
        (!first || other.ordinal < first->ordinal))
      first = &other;
  }
  return range.buffer && first ? first->defaultValue : 0;
}

uint32_t bufferProperty(const BufferRange &range, ArgumentProperty property) {
  uint64_t address = range.pointer();
  switch (property) {
  case ArgumentProperty::BufferAddressLow: return address;
  case ArgumentProperty::BufferAddressHigh: return address >> 32;
  case ArgumentProperty::ExtentSizeLow: return range.size;
  case ArgumentProperty::ExtentSizeHigh: return range.size >> 32;
  case ArgumentProperty::ExtentOffsetLow: return range.pointerOffset;
  case ArgumentProperty::ExtentOffsetHigh: return range.pointerOffset >> 32;
  default: return range.size - range.pointerOffset;
  }
}

uint32_t unusedChannelBits(uint32_t dataType) {
  if (dataType == CL_SIGNED_INT8 || dataType == CL_UNSIGNED_INT8)
    return 24;
  return dataType == CL_SIGNED_INT16 || dataType == CL_UNSIGNED_INT16 ? 16 : 0;
}

uint32_t imageProperty(const Image &image, ArgumentProperty property) {
  const ImageDescription &about = image.description();
  switch (property) {
  case ArgumentProperty::ImageWidth:
  case ArgumentProperty::FlatImageWidth: return about.width;
  case ArgumentProperty::ImageHeight:
  case ArgumentProperty::FlatImageHeight: return about.height;
  case ArgumentProperty::ImageDepth: return about.depth;
  case ArgumentProperty::ImageArraySize: return about.layers;
  case ArgumentProperty::ImageMipLevels: return about.mipLevels;
  case ArgumentProperty::ImageSampleCount: return about.samples;
  case ArgumentProperty::ImageChannelDataType: return about.format.dataType;
  case ArgumentProperty::ImageUnusedChannelBits: return unusedChannelBits(about.format.dataType);
  case ArgumentProperty::ImageChannelOrder: return about.format.order;
  case ArgumentProperty::ImageSrgbChannelOrder:
    return isSrgb(about.format) ? about.format.order : 0;
  case ArgumentProperty::ImageIsFlat: return image.isFlat() ? about.format.order : 0;
  case ArgumentProperty::ImageNeedsFilter:
    return image.support().needsKernelFilter ? about.format.order : 0;
  case ArgumentProperty::FlatImageOffset: return image.firstTexel();
  case ArgumentProperty::FlatImagePitch: return image.rowPitch() / image.texelSize();
  default: return 0;
  }
}

uint32_t samplerProperty(uint32_t mask, ArgumentProperty property) {
  switch (property) {
  case ArgumentProperty::SamplerAddressMode: return mask & samplerBits::addressMask;
  case ArgumentProperty::SamplerNormalizedCoordinates: return mask & samplerBits::normalized;
  case ArgumentProperty::SamplerFilterMode:
    return mask & (samplerBits::nearest | samplerBits::linear);
  case ArgumentProperty::SamplerNeedsSnap:
    return mask == (samplerBits::clamp | samplerBits::nearest);
  default: return mask;
  }
}

/// 0 also where no image needs it, so that such launches share a pipeline for all samplers.
uint32_t linearMask(const Sampler &sampler, std::span<const ArgumentValue> arguments) {
  const bool isWanted = std::ranges::any_of(arguments, [](const ArgumentValue &value) {
    const auto *image = std::get_if<std::shared_ptr<Image>>(&value);
    return image && (*image)->support().needsKernelFilter;
  });
  if (!isWanted || !sampler.fitsKernelFilter())
    return 0;
  return sampler.mask | (sampler.linearMipFilter ? samplerBits::linearMip : 0);
}

} // namespace

uint32_t implicitValue(const ImplicitArgument &implicit, const clast::Kernel &kernel,
                       std::span<const ArgumentValue> arguments) {
  const ArgumentValue &value = arguments[implicit.ordinal];
  if (const auto *range = std::get_if<BufferRange>(&value))
    return implicit.property == ArgumentProperty::BufferIdentity
               ? bufferIdentity(*range, kernel, arguments)
               : bufferProperty(*range, implicit.property);
  if (const auto *image = std::get_if<std::shared_ptr<Image>>(&value))
    return imageProperty(**image, implicit.property);
  if (const auto *sampler = std::get_if<Sampler>(&value))
    return implicit.property == ArgumentProperty::SamplerLinearMask
               ? linearMask(*sampler, arguments)
               : samplerProperty(sampler->mask, implicit.property);
  if (const auto *memory = std::get_if<LocalMemory>(&value))
    return memory->size;
  return implicit.defaultValue;
}

bool takesProperty(const clast::Kernel &kernel, uint32_t ordinal, ArgumentProperty property) {
  return std::ranges::any_of(kernel.implicitArguments, [&](const ImplicitArgument &implicit) {
    return implicit.ordinal == ordinal && implicit.property == property;
  });
}

} // namespace clast::runtime
