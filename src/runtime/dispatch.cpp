#include "runtime/dispatch.h"

#include "runtime/implicit_arguments.h"
#include "runtime/launch_checks.h"
#include "runtime/narrow_addresses.h"
#include "runtime/printf_format.h"
#include "runtime/stream.h"
#include "spirv/status_report.h"

#include <CL/cl.h>

#include <algorithm>
#include <cstring>

namespace clast::runtime {
namespace {

constexpr uint64_t longestPrintfRecord = 4096;

struct Descriptor {
  DescriptorBinding where;
  VkDescriptorType type;
  // The one that the type calls for.
  VkDescriptorBufferInfo buffer{};
  VkDescriptorImageInfo image{};
  VkBufferView texels = VK_NULL_HANDLE;
  uint32_t arrayElement = 0;
};

Size3 rangeValue(PushConstantKind kind, const Launch &launch, const Region &region) {
  Size3 value{};
  for (int dimension = 0; dimension < 3; ++dimension) {
    uint64_t global = launch.range.globalSize[dimension];
    uint32_t offset = launch.range.globalOffset[dimension];
    uint32_t local = launch.localSize[dimension];
    uint32_t firstGroup = region.firstGroup[dimension];
    switch (kind) {
    case PushConstantKind::GlobalOffset: value[dimension] = offset; break;
    case PushConstantKind::EnqueuedLocalSize: value[dimension] = local; break;
    case PushConstantKind::GlobalSize: value[dimension] = global; break;
    case PushConstantKind::RegionOffset: value[dimension] = offset + firstGroup * local; break;
    case PushConstantKind::NumWorkGroups: value[dimension] = countGroups(global, local); break;
    case PushConstantKind::RegionGroupOffset: value[dimension] = firstGroup; break;
    }
  }
  return value;
}

class LaunchRecorder {
public:
  LaunchRecorder(Stream &stream, const Launch &launch)
      : stream(stream), launch(launch), kernel(*launch.kernel), about(kernel.reflection()),
        module(kernel.module()), device(module.device()),
        pushConstants(kernel.interface().pushConstantSize) {}

  Status bindAll() {
    for (const ValueBuffer &values : kernel.interface().valueBuffers) {
      CLAST_TRY_ASSIGN(auto scratch, stream.scratch(values.size, Placement::Upload));
      valueBuffers.push_back(std::move(scratch));
      bindBuffer(values.descriptor, values.type, valueBuffers.back(), false);
    }
    for (size_t index = 0; index < about.arguments.size(); ++index)
      CLAST_TRY(bindArgument(about.arguments[index], launch.arguments[index]));
    for (const ImplicitArgument &implicit : about.implicitArguments)
      CLAST_TRY(bindImplicit(implicit));
    if (about.reachesAnyBuffer)
      accesses.push_back(Access::ofEverything());
    CLAST_TRY(bindPrivateBuffer());
    CLAST_TRY(bindChecks());
    CLAST_TRY(bindStatus());
    return bindModuleResources();
  }

  Status record() {
    CLAST_TRY_ASSIGN(auto *current, stream.record(accesses));
    Batch &batch = *current;
    batch.keptAlive.push_back(launch.kernel);
    CLAST_TRY(recordDescriptors(batch));
    for (const Launch::Dispatch &dispatch : launch.dispatches) {
      // They take turns with the private buffer and the shadow.
      if ((about.privateBufferBytes != 0 || (checks && checks->shadow)) &&
          &dispatch != &launch.dispatches.front())
        stream.splitCommand(accesses);
      batch.keptAlive.push_back(dispatch.pipeline);
      recordDispatch(batch.commands, dispatch);
    }
    if (printed && launch.onPrint)
      batch.completions.emplace_back(
          [buffer = printed, &strings = module.reflection().printfStrings, print = launch.onPrint] {
            const auto *words = reinterpret_cast<const uint32_t *>(buffer->hostData());
            print(formatPrintfBuffer({words, buffer->size() / sizeof(uint32_t)}, strings));
          });
    if (status && launch.onFaults)
      batch.completions.emplace_back(
          [buffer = status, checks = checks, &kernel = kernel, tell = launch.onFaults] {
            if (uint32_t bits = *reinterpret_cast<const uint32_t *>(buffer->hostData()))
              tell(LaunchFaults(bits, kernel, checks.get()));
          });
    return {};
  }

private:
  Status bindArgument(const Argument &argument, const ArgumentValue &value) {
    if (const auto *bytes = std::get_if<ValueBytes>(&value))
      store(argument, bytes->data());
    else if (const auto *range = std::get_if<BufferRange>(&value))
      return bindBufferArgument(argument, *range);
    else if (const auto *image = std::get_if<std::shared_ptr<Image>>(&value))
      bindImage(argument, *image);
    else if (const auto *given = std::get_if<Sampler>(&value)) {
      Sampler sampler = *given;
      if (takesProperty(about, argument.ordinal, ArgumentProperty::SamplerMask))
        sampler.mask |= samplerBits::normalized;
      return bindSampler(argument.descriptor, sampler);
    }
    return {};
  }

  void store(const Argument &argument, const void *value, size_t maxSize = SIZE_MAX) {
    bool pushed = argument.kind == ArgumentKind::PodPushConstant ||
                  argument.kind == ArgumentKind::PointerPushConstant;
    if (argument.size != 0)
      std::memcpy((pushed ? pushConstants.data() : valuesAt(argument.descriptor)) + argument.offset,
                  value, std::min<size_t>(argument.size, maxSize));
  }

  std::byte *valuesAt(DescriptorBinding where) const {
    return valueBuffers[kernel.interface().valueBufferAt(where)]->hostData();
  }

  Status bindBufferArgument(const Argument &argument, const BufferRange &range) {
    bool written = mayWrite(argument, range);
    if (isIndirect(device.adapter(), argument, range)) {
      VkDeviceAddress address = useByAddress(range, written);
      CLAST_TRY_ASSIGN(BufferRange holder, stream.scratch(sizeof address, Placement::Upload));
      std::memcpy(holder.buffer->hostData(), &address, sizeof address);
      bindBuffer(argument.descriptor, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, holder, false);
    } else if (argument.kind == ArgumentKind::StorageBuffer ||
               argument.kind == ArgumentKind::UniformBuffer) {
      bindBuffer(argument.descriptor, descriptorTypeOf(argument.kind), range, written);
    } else {
      VkDeviceAddress address = useByAddress(range, written);
      store(argument, &address, sizeof address);
    }
    return {};
  }

  VkDeviceAddress useByAddress(const BufferRange &range, bool written) {
    if (!range.buffer)
      return 0;
    accesses.push_back(Access::of(range.buffer, range.offset, range.size, written));
    return range.pointer();
  }

  void bindBuffer(DescriptorBinding where, VkDescriptorType type, const BufferRange &given,
                  bool written) {
    BufferRange range = given.buffer ? given : BufferRange(device.placeholder());
    uint64_t size = roundUp(std::max<uint64_t>(range.size, 1), Buffer::padding);
    accesses.push_back(Access::of(range.buffer, range.offset, size, written && given.buffer));
    descriptors.push_back(
        {where, type, {range.buffer->handle(), range.buffer->base() + range.offset, size}});
  }

  void bindImage(const Argument &argument, const std::shared_ptr<Image> &image) {
    VkDescriptorType type = descriptorTypeOf(argument.kind);
    if (image->description().type == ImageType::Image1DBuffer)
      return bindTexels(argument.descriptor, type, image);
    // An unnormalized sampler needs a view of one level; a kernel that reads others has none.
    bool allLevels = takesProperty(about, argument.ordinal, ArgumentProperty::ImageMipLevels);
    bool storage = argument.kind == ArgumentKind::StorageImage;
    accesses.push_back(Access::of(image, storage));
    for (uint32_t level = 0; level < descriptorCountOf(about, argument); ++level) {
      VkImageView view = storage ? image->storageView(level) : image->sampledView(allLevels);
      descriptors.push_back({.where = argument.descriptor,
                             .type = type,
                             .image = {VK_NULL_HANDLE, view, VK_IMAGE_LAYOUT_GENERAL},
                             .arrayElement = level});
    }
  }

  void bindTexels(DescriptorBinding where, VkDescriptorType type,
                  const std::shared_ptr<Image> &image) {
    bool storage = type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
    const BufferRange &range = image->storage();
    accesses.push_back(Access::of(image, storage));
    accesses.push_back(Access::of(range.buffer, range.offset, range.size, storage));
    descriptors.push_back({.where = where, .type = type, .texels = image->texelView()});
  }

  Status bindSampler(DescriptorBinding where, const Sampler &sampler) {
    CLAST_TRY_ASSIGN(VkSampler handle, device.sampler(sampler));
    descriptors.push_back({where, VK_DESCRIPTOR_TYPE_SAMPLER, {}, {handle}});
    return {};
  }

  Status bindImplicit(const ImplicitArgument &implicit) {
    if (implicit.property == ArgumentProperty::FlatImageBuffer) {
      if (const auto *image =
              std::get_if<std::shared_ptr<Image>>(&launch.arguments[implicit.ordinal]))
        bindTexels(implicit.descriptor,
                   flatDescriptorTypeOf(about.arguments[implicit.ordinal].kind), *image);
    } else if (implicit.storage != ImplicitStorage::SpecConstant) {
      uint32_t value = implicitValue(implicit, about, launch.arguments);
      const auto *range = std::get_if<BufferRange>(&launch.arguments[implicit.ordinal]);
      if (implicit.property == ArgumentProperty::BufferNarrowAddress && range && range->buffer) {
        Outcome<uint32_t> address = device.narrowAddresses().of(range->buffer);
        if (!address)
          return address.error();
        value = *address + range->offset + range->pointerOffset;
      }
      bool pushed = implicit.storage == ImplicitStorage::PushConstant;
      std::memcpy((pushed ? pushConstants.data() : valuesAt(implicit.descriptor)) + implicit.offset,
                  &value, sizeof value);
    }
    return {};
  }

  Status bindPrivateBuffer() {
    const std::optional<DescriptorBinding> &where = module.reflection().privateBuffer;
    if (!where || about.privateBufferBytes == 0)
      return {};
    uint64_t mostWorkItems = 0;
    for (const Launch::Dispatch &dispatch : launch.dispatches)
      mostWorkItems = std::max(mostWorkItems, volumeOf(dispatch.region.groupCount) *
                                                  volumeOf(dispatch.region.localSize));
    auto buffer = stream.scratch(mostWorkItems * about.privateBufferBytes, Placement::Device);
    if (!buffer)
      return buffer.error();
    bindBuffer(*where, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, *buffer, true);
    return {};
  }

  Status bindChecks() {
    if (!about.checks)
      return {};
    CLAST_TRY_ASSIGN(checks, LaunchChecks::prepare(stream, launch));
    auto bind = [&](const auto &where, const std::shared_ptr<Buffer> &buffer, bool written) {
      if (where)
        bindBuffer(*where, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, buffer, written);
    };
    bind(about.checks->reports, checks->reports, true);
    bind(about.checks->allocations, checks->allocations, false);
    bind(about.checks->shadow, checks->shadow, true);
    return {};
  }

  Status bindStatus() {
    const std::optional<DescriptorBinding> &where = kernel.interface().status;
    if (!where)
      return {};
    constexpr uint32_t words[] = {0, spirv::testLoopTrips};
    auto buffer = stream.scratch(sizeof words, Placement::Host);
    if (!buffer)
      return buffer.error();
    status = *buffer;
    std::memcpy(status->hostData(), words, sizeof words);
    bindBuffer(*where, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, status, true);
    return {};
  }

  void bindModuleBuffer(const ModuleBufferBinding &binding, const BufferRange &range,
                        bool written) {
    if (binding.kind != ModuleBufferBinding::Kind::PointerPushConstant)
      return bindBuffer(binding.descriptor, descriptorTypeOf(binding.kind), range, written);
    VkDeviceAddress address = useByAddress(range, written);
    std::memcpy(pushConstants.data() + binding.offset, &address, sizeof address);
  }

  Status bindModuleResources() {
    const Reflection &reflection = module.reflection();
    for (const LiteralSampler &sampler : reflection.literalSamplers)
      CLAST_TRY(bindSampler(sampler.descriptor, {sampler.mask}));
    if (reflection.constants)
      bindModuleBuffer(reflection.constants->binding, module.constants(), false);
    if (reflection.variables)
      bindModuleBuffer(reflection.variables->binding, module.variables(), true);
    if (!reflection.printfBuffer)
      return {};
    if (about.usesPrintf) {
      uint64_t size = std::max<uint64_t>(reflection.printfBuffer->size, sizeof(uint32_t));
      CLAST_TRY_ASSIGN(printed, stream.scratch(size, Placement::Host));
      // In clspv's modules a record that did not fit leaves a gap, which must not read as an ID.
      uint64_t gap = std::min(size, longestPrintfRecord);
      std::memset(printed->hostData() + size - gap, 0xFF, gap);
      std::memset(printed->hostData(), 0, sizeof(uint32_t));
    }
    bindModuleBuffer(reflection.printfBuffer->binding, printed ? printed : BufferRange(),
                     about.usesPrintf);
    return {};
  }

  Status recordDescriptors(Batch &batch) const {
    const DeviceFunctions &vk = device.vk();
    for (uint32_t index = 0; index < kernel.interface().sets.size(); ++index) {
      uint32_t count = kernel.interface().descriptorsIn(index);
      if (count == 0)
        continue;
      VkDescriptorSet set = VK_NULL_HANDLE;
      if (!kernel.isPushed(index)) {
        CLAST_TRY_ASSIGN(set, batch.allocateSet(kernel.setLayout(index), count));
      }
      std::vector<VkWriteDescriptorSet> writes;
      writes.reserve(count);
      for (const Descriptor &one : descriptors)
        if (one.where.set == index)
          writes.push_back({VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set, one.where.binding,
                            one.arrayElement, 1, one.type, &one.image, &one.buffer, &one.texels});
      if (set) {
        vk.UpdateDescriptorSets(device.handle(), writes.size(), writes.data(), 0, nullptr);
        vk.CmdBindDescriptorSets(batch.commands, VK_PIPELINE_BIND_POINT_COMPUTE, kernel.layout(),
                                 index, 1, &set, 0, nullptr);
      } else {
        vk.CmdPushDescriptorSetKHR(batch.commands, VK_PIPELINE_BIND_POINT_COMPUTE, kernel.layout(),
                                   index, writes.size(), writes.data());
      }
    }
    return {};
  }

  void recordDispatch(VkCommandBuffer commands, const Launch::Dispatch &dispatch) {
    const DeviceFunctions &vk = device.vk();
    for (const PushConstant &constant : module.reflection().pushConstants) {
      Size3 value = rangeValue(constant.kind, launch, dispatch.region);
      std::memcpy(pushConstants.data() + constant.offset, value.data(),
                  std::min<size_t>(constant.size, sizeof value));
    }
    vk.CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, *dispatch.pipeline);
    if (!pushConstants.empty())
      vk.CmdPushConstants(commands, kernel.layout(), VK_SHADER_STAGE_COMPUTE_BIT, 0,
                          pushConstants.size(), pushConstants.data());
    const Size3 &groups = dispatch.region.groupCount;
    vk.CmdDispatch(commands, groups[0], groups[1], groups[2]);
  }

  Stream &stream;
  const Launch &launch;
  const Kernel &kernel;
  const clast::Kernel &about;
  const Module &module;
  Device &device;
  std::vector<std::byte> pushConstants;
  std::vector<std::shared_ptr<Buffer>> valueBuffers;
  std::vector<Descriptor> descriptors;
  std::vector<Access> accesses;
  std::shared_ptr<Buffer> printed;
  std::shared_ptr<Buffer> status;
  std::shared_ptr<LaunchChecks> checks;
};

} // namespace

/// Programs do write buffers that they created read-only, and cast `const` away, but hardly both.
bool mayWrite(const Argument &argument, const BufferRange &range) {
  if (argument.kind == ArgumentKind::UniformBuffer)
    return false;
  const std::optional<ArgumentInfo> &info = argument.info;
  return !info || (info->addressQualifier != CL_KERNEL_ARG_ADDRESS_CONSTANT &&
                   !(range.readOnly && info->typeQualifier & CL_KERNEL_ARG_TYPE_CONST));
}

Status recordLaunch(Stream &stream, const Launch &launch) {
  if (launch.dispatches.empty())
    return {};
  LaunchRecorder recorder(stream, launch);
  CLAST_TRY(recorder.bindAll());
  return recorder.record();
}

} // namespace clast::runtime
