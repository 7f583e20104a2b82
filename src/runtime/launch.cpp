#include "runtime/launch.h"

#include "model/instructions.h"
#include "runtime/declared_formats.h"
#include "runtime/free_groups.h"
#include "runtime/implicit_arguments.h"
#include "runtime/launch_checks.h"
#include "runtime/local_sizes.h"
#include "runtime/subgroup_size.h"

#include <CL/cl.h>

#include <algorithm>

namespace clast::runtime {
namespace {

/// A dispatch of the largest size takes seconds, so no range that ends has more regions than this.
constexpr uint64_t maxRegions = 1U << 20;

bool suitsDescriptor(const Adapter &adapter, const BufferRange &range) {
  return range.pointerOffset == 0 && range.offset % adapter.bufferAlignment == 0;
}

class ArgumentChecker {
public:
  ArgumentChecker(const Kernel &kernel, const Argument &argument)
      : kernel(kernel.reflection()), adapter(kernel.module().device().adapter()),
        argument(argument) {}

  Status operator()(std::monostate) const { return refuse("is not set"); }

  Status operator()(const ValueBytes &bytes) const {
    CLAST_TRY(expect(ValueClass::Bytes));
    if (bytes.size() != argument.size)
      return refuse("takes " + std::to_string(argument.size) + " bytes, not " +
                    std::to_string(bytes.size()));
    return {};
  }

  Status operator()(const BufferRange &range) const {
    CLAST_TRY(expect(ValueClass::Buffer));
    if (!range.buffer)
      return {};
    bool isStorage = argument.kind == ArgumentKind::StorageBuffer;
    if (!isStorage && argument.kind != ArgumentKind::UniformBuffer)
      return {};
    // Such a kernel counts on its buffer's alignment, which only a CPU does not mind.
    if (!suitsDescriptor(adapter, range) &&
        !(isStorage && adapter.isCpu() && adapter.hasDeviceAddresses()))
      return refuse("must point to the start of its buffer, at a multiple of " +
                    std::to_string(adapter.bufferAlignment) +
                    ", as the kernel takes it by descriptor");
    uint64_t limit = kernel.maxBufferSize ? kernel.maxBufferSize : Buffer::largestWithOffsets;
    if (range.size > INT32_MAX && isIndirect(adapter, argument, range))
      limit = std::min<uint64_t>(limit, INT32_MAX);
    if (!isStorage)
      limit = std::min<uint64_t>(limit, adapter.limits().maxUniformBufferRange);
    if (range.size > limit)
      return refuse("has " + std::to_string(range.size) + " bytes, but the kernel can address " +
                        std::to_string(limit),
                    Fault::Unsupported);
    return {};
  }

  Status operator()(const LocalMemory &) const { return expect(ValueClass::Local); }
  Status operator()(const Sampler &) const { return expect(ValueClass::Sampler); }

  Status operator()(const std::shared_ptr<Image> &image) const {
    CLAST_TRY(expect(ValueClass::Image));
    if (!image)
      return refuse("is not set");
    bool storage = argument.kind == ArgumentKind::StorageImage ||
                   argument.kind == ArgumentKind::StorageTexelBuffer;
    bool wantsTexelBuffer = argument.kind == ArgumentKind::UniformTexelBuffer ||
                            argument.kind == ArgumentKind::StorageTexelBuffer;
    if (wantsTexelBuffer != (image->description().type == ImageType::Image1DBuffer))
      return refuse("takes another type of image");
    if (storage && !image->support().write)
      return refuse("has a format that the device cannot write", Fault::Unsupported);
    if (storage && needsReordering(image->description().format) && !reordersChannels())
      return refuse("has a channel order that the kernel was not compiled to write",
                    Fault::Unsupported);
    if (argument.info && argument.info->accessQualifier == CL_KERNEL_ARG_ACCESS_READ_WRITE &&
        !image->support().readWrite)
      return refuse("has a format that the device cannot both read and write", Fault::Unsupported);
    bool mayBeFlat = takesProperty(kernel, argument.ordinal, ArgumentProperty::ImageIsFlat);
    if (mayBeFlat && image->description().type != ImageType::Image2D)
      return refuse("takes a 2D image");
    if (image->isFlat() && !mayBeFlat)
      return refuse("cannot take an image that lives in a buffer", Fault::Unsupported);
    return {};
  }

private:
  bool reordersChannels() const {
    return std::ranges::any_of(kernel.implicitArguments, [&](const ImplicitArgument &implicit) {
      return implicit.ordinal == argument.ordinal &&
             implicit.property == ArgumentProperty::ImageChannelOrder &&
             implicit.storage == ImplicitStorage::SpecConstant;
    });
  }

  Status expect(ValueClass given) const {
    static constexpr const char *names[] = {"a value", "a buffer", "a size of local memory",
                                            "an image", "a sampler"};
    ValueClass wanted = valueClassOf(argument.kind);
    if (given != wanted)
      return refuse(std::string("takes ") + names[static_cast<int>(wanted)]);
    return {};
  }

  Failure refuse(const std::string &why, Fault fault = Fault::InvalidArgument) const {
    return {fault, "argument '" + argument.name + "' of kernel '" + kernel.name + "' " + why};
  }

  const clast::Kernel &kernel;
  const Adapter &adapter;
  const Argument &argument;
};

/// Reflection does not say which sampler reads which image, so any might.
Status checkFiltering(const Kernel &kernel, std::span<const ArgumentValue> arguments) {
  const bool filtersItself =
      std::ranges::count(kernel.reflection().implicitArguments, ArgumentProperty::ImageNeedsFilter,
                         &ImplicitArgument::property) != 0;
  bool filters = false;
  const Argument *unfilterable = nullptr;
  for (const Argument &argument : kernel.reflection().arguments) {
    const ArgumentValue &value = arguments[argument.ordinal];
    if (const auto *sampler = std::get_if<Sampler>(&value))
      filters |= ((sampler->mask & samplerBits::linear) != 0 || sampler->linearMipFilter) &&
                 !(filtersItself && sampler->fitsKernelFilter());
    else if (argument.kind == ArgumentKind::SampledImage &&
             std::get<std::shared_ptr<Image>>(value)->support().lacksFiltering)
      unfilterable = &argument;
  }
  if (unfilterable && (filters || (!filtersItself && kernel.hasLinearLiteralSampler())))
    return Failure{Fault::Unsupported, "kernel '" + kernel.reflection().name +
                                           "' has a linear sampler, but the device cannot filter "
                                           "the format of '" +
                                           unfilterable->name + "'"};
  return {};
}

Status checkArguments(const Kernel &kernel, std::span<const ArgumentValue> arguments) {
  const clast::Kernel &about = kernel.reflection();
  if (arguments.size() != about.arguments.size())
    return Failure{Fault::InvalidArgument, "kernel '" + about.name + "' takes " +
                                               std::to_string(about.arguments.size()) +
                                               " arguments"};
  for (size_t index = 0; index < arguments.size(); ++index)
    CLAST_TRY(std::visit(ArgumentChecker(kernel, about.arguments[index]), arguments[index]));
  CLAST_TRY(checkFiltering(kernel, arguments));
  uint64_t needed = localMemoryUse(about, arguments);
  uint32_t limit = kernel.module().device().adapter().limits().maxComputeSharedMemorySize;
  if (needed > limit)
    return Failure{Fault::Unsupported,
                   "kernel '" + about.name + "' needs " + std::to_string(needed) +
                       " bytes of local memory, but the device has " + std::to_string(limit)};
  return {};
}

bool areBuffersDistinct(std::span<const ArgumentValue> arguments) {
  std::vector<const BufferRange *> seen;
  for (const ArgumentValue &value : arguments) {
    const auto *image = std::get_if<std::shared_ptr<Image>>(&value);
    const BufferRange *range =
        image && (*image)->isInBuffer() ? &(*image)->storage() : std::get_if<BufferRange>(&value);
    if (!range || !range->buffer)
      continue;
    for (const BufferRange *other : seen)
      if (range->overlaps(*other))
        return false;
    seen.push_back(range);
  }
  return true;
}

/// What `clast::Kernel::variantOf` asks of a launch.
bool suitsVariant(const clast::Kernel &kernel, std::span<const ArgumentValue> arguments,
                  const Range &range) {
  auto isAligned = [](const ArgumentValue &value) {
    const auto *buffer = std::get_if<BufferRange>(&value);
    return !buffer || buffer->pointer() % reflection::variantAlignment == 0;
  };
  return !kernel.reachesAnyBuffer && range.fits(INT32_MAX) &&
         std::ranges::all_of(arguments, isAligned) && areBuffersDistinct(arguments);
}

bool hasOnlyPlainImages(std::span<const ArgumentValue> arguments) {
  bool found = false;
  for (const ArgumentValue &value : arguments)
    if (const auto *image = std::get_if<std::shared_ptr<Image>>(&value)) {
      if ((*image)->isInBuffer())
        return false;
      found = true;
    }
  return found;
}

/// Everything but the work-group size, which differs between regions.
PipelineKey keyFor(const Launch &launch) {
  const clast::Kernel &kernel = launch.kernel->reflection();
  const SpecConstants &ids = launch.kernel->module().reflection().specConstants;
  PipelineKey key{.onlyPlainImages = hasOnlyPlainImages(launch.arguments)};
  const Adapter &adapter = launch.kernel->module().device().adapter();
  for (size_t index = 0; index < launch.arguments.size(); ++index) {
    const Argument &argument = kernel.arguments[index];
    if (const auto *range = std::get_if<BufferRange>(&launch.arguments[index]);
        range && isIndirect(adapter, argument, *range))
      key.indirectBuffers.emplace(argument.descriptor.set, argument.descriptor.binding);
  }
  setLocalSizes(key.specConstants, launch);
  for (const ImplicitArgument &implicit : kernel.implicitArguments)
    if (implicit.storage == ImplicitStorage::SpecConstant &&
        implicit.property != ArgumentProperty::FlatImageBuffer)
      key.specConstants[implicit.specId] = implicitValue(implicit, kernel, launch.arguments);
  key.imageFormats = formatsToDeclare(launch);
  if (ids.globalOffset)
    for (int dimension = 0; dimension < 3; ++dimension)
      key.specConstants[(*ids.globalOffset)[dimension]] = launch.range.globalOffset[dimension];
  if (ids.workDimensions)
    key.specConstants[*ids.workDimensions] = launch.range.dimensions;
  if (ids.maxSubgroupSize)
    key.specConstants[*ids.maxSubgroupSize] = subgroupSizeOf(kernel, adapter);
  return key;
}

Outcome<std::vector<Region>> regionsOf(const Launch &launch, const WideSize3 &globalSize) {
  const Module &module = launch.kernel->module();
  Size3 maxCount =
      largestDispatch(launch.kernel->reflection(), module.device().adapter(), launch.range,
                      launch.localSize, !module.hasRegions(), shadowBytesPerGroup(launch));
  double estimate = 1;
  for (int dimension = 0; dimension < 3; ++dimension)
    estimate *= 1 + double(globalSize[dimension]) /
                        std::min<double>(double(launch.localSize[dimension]) * maxCount[dimension],
                                         UINT32_MAX);
  if (estimate > maxRegions)
    return Failure{Fault::InvalidGlobalSize, "the range has too many work-groups"};
  std::vector<Region> regions = splitIntoRegions(globalSize, launch.localSize, maxCount);
  if (regions.size() > 1 && !module.hasRegions())
    return Failure{Fault::InvalidGlobalSize,
                   "the range needs several dispatches, and the module was not compiled for that"};
  return regions;
}

Status checkRange(const Range &range, const Module &module) {
  const Reflection &reflection = module.reflection();
  if (!range.fits(UINT64_MAX))
    return Failure{Fault::InvalidGlobalSize, "global IDs must fit in 64 bits"};
  if (!range.fits(UINT32_MAX) && !reflection.specConstants.rangeHighWords)
    return Failure{Fault::InvalidGlobalSize,
                   "the range is past 32 bits, which needs a module that was compiled with "
                   "-arch=spir64 and -cl-arm-non-uniform-work-group-size"};
  bool isPassed = reflection.specConstants.globalOffset || module.hasRegions() ||
                  std::ranges::count(reflection.pushConstants, PushConstantKind::GlobalOffset,
                                     &PushConstant::kind);
  if (!isPassed && range.globalOffset != Range().globalOffset)
    return Failure{Fault::InvalidGlobalSize, "the module was not compiled for a global offset"};
  return {};
}

} // namespace

ValueClass valueClassOf(ArgumentKind kind) {
  switch (kind) {
  case ArgumentKind::PodStorageBuffer:
  case ArgumentKind::PodUniformBuffer:
  case ArgumentKind::PodPushConstant: return ValueClass::Bytes;
  case ArgumentKind::StorageBuffer:
  case ArgumentKind::UniformBuffer:
  case ArgumentKind::PointerPushConstant:
  case ArgumentKind::PointerUniformBuffer: return ValueClass::Buffer;
  case ArgumentKind::Local: return ValueClass::Local;
  case ArgumentKind::Sampler: return ValueClass::Sampler;
  default: return ValueClass::Image;
  }
}

bool isIndirect(const Adapter &adapter, const Argument &argument, const BufferRange &range) {
  return argument.kind == ArgumentKind::StorageBuffer &&
         (roundUp(range.size, Buffer::padding) > adapter.limits().maxStorageBufferRange ||
          !suitsDescriptor(adapter, range));
}

Outcome<Launch> prepareLaunch(std::shared_ptr<Kernel> kernel, std::vector<ArgumentValue> arguments,
                              const Range &range) {
  const Module &module = kernel->module();
  CLAST_TRY(checkArguments(*kernel, arguments));
  CLAST_TRY(checkRange(range, module));
  CLAST_TRY(checkSubgroupSize(*kernel));
  if (kernel->variant() && suitsVariant(kernel->reflection(), arguments, range))
    kernel = std::shared_ptr<Kernel>(kernel, kernel->variant());
  const clast::Kernel &about = kernel->reflection();
  const Adapter &adapter = module.device().adapter();
  const bool isFree = about.ignoresWorkGroups && range.fits(INT32_MAX);
  Size3 localSize{};
  if (!isFree || range.localSize) {
    CLAST_TRY_ASSIGN(localSize, chooseLocalSize(range, about, adapter));
  }
  if (isFree)
    localSize = chooseFreeGroups(range, about, adapter);
  Launch launch{std::move(kernel), std::move(arguments), range, localSize};

  PipelineKey key = keyFor(launch);
  const auto &sizeIds = module.reflection().specConstants.workGroupSize;
  CLAST_TRY_ASSIGN(auto regions, regionsOf(launch, isFree ? padToGroups(range.globalSize, localSize)
                                                          : range.globalSize));
  for (const Region &region : regions) {
    if (sizeIds)
      for (int dimension = 0; dimension < 3; ++dimension)
        key.specConstants[(*sizeIds)[dimension]] = region.localSize[dimension];
    else if (region.localSize != launch.kernel->reflection().requiredWorkGroupSize)
      return Failure{Fault::InvalidWorkGroupSize, "the module has a fixed work-group size"};
    if (std::optional<uint32_t> firstId = module.reflection().specConstants.rangeHighWords)
      setHighWords(key.specConstants, *firstId, range, localSize, region);
    CLAST_TRY_ASSIGN(Pipeline pipeline, launch.kernel->pipeline(key));
    launch.dispatches.push_back({region, std::move(pipeline)});
  }
  return launch;
}

} // namespace clast::runtime
