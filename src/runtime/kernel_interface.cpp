#include "runtime/kernel.h"

#include "model/instructions.h"
#include "runtime/implicit_arguments.h"

#include <algorithm>

namespace clast::runtime {
namespace {

class InterfaceBuilder {
public:
  InterfaceBuilder(const clast::Kernel &kernel, const VkPhysicalDeviceLimits &limits)
      : kernel(kernel), limits(limits) {}

  void addArgument(const Argument &argument) {
    switch (argument.kind) {
    case ArgumentKind::Local: return;
    case ArgumentKind::PodPushConstant:
    case ArgumentKind::PointerPushConstant: return addPushConstant(argument.offset, argument.size);
    case ArgumentKind::PodStorageBuffer:
    case ArgumentKind::PodUniformBuffer:
    case ArgumentKind::PointerUniformBuffer:
      return addValue(argument.descriptor, descriptorTypeOf(argument.kind), argument.offset,
                      argument.size);
    default:
      return addDescriptor(argument.descriptor, descriptorTypeOf(argument.kind),
                           descriptorCountOf(kernel, argument));
    }
  }

  void addImplicit(const ImplicitArgument &implicit) {
    if (implicit.ordinal >= kernel.arguments.size())
      return fail(Fault::InvalidModule, "has an implicit argument for an argument that it lacks");
    if (implicit.property == ArgumentProperty::FlatImageBuffer)
      return addDescriptor(implicit.descriptor,
                           flatDescriptorTypeOf(kernel.arguments[implicit.ordinal].kind));
    if (implicit.storage == ImplicitStorage::PushConstant)
      addPushConstant(implicit.offset, sizeof(uint32_t));
    else if (implicit.storage != ImplicitStorage::SpecConstant)
      addValue(implicit.descriptor,
               implicit.storage == ImplicitStorage::UniformBuffer
                   ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                   : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
               implicit.offset, sizeof(uint32_t));
  }

  void addModuleBuffer(const ModuleBufferBinding &binding) {
    if (binding.kind == ModuleBufferBinding::Kind::PointerPushConstant)
      addPushConstant(binding.offset, sizeof(VkDeviceAddress));
    else
      addDescriptor(binding.descriptor, descriptorTypeOf(binding.kind));
  }

  void addPushConstant(uint64_t offset, uint64_t size) {
    uint64_t end = roundUp(offset + size, 4);
    if (fits(end, limits.maxPushConstantsSize, "bytes of push constants"))
      interface.pushConstantSize = std::max<uint32_t>(interface.pushConstantSize, end);
  }

  void addDescriptor(DescriptorBinding where, VkDescriptorType type, uint32_t count = 1) {
    if (!fits(uint64_t{where.set} + 1, limits.maxBoundDescriptorSets, "descriptor sets"))
      return;
    if (where.set >= interface.sets.size())
      interface.sets.resize(where.set + 1);
    auto &set = interface.sets[where.set];
    auto known = std::ranges::find(set, where.binding, &VkDescriptorSetLayoutBinding::binding);
    if (known == set.end())
      set.push_back({where.binding, type, count, VK_SHADER_STAGE_COMPUTE_BIT});
    else if (known->descriptorType != type)
      fail(Fault::InvalidModule, "has two kinds of resource on one binding");
  }

  /// In the largest set, which is the one that is pushed.
  void addStatus() {
    DescriptorBinding where;
    auto largest =
        std::ranges::max_element(interface.sets, {}, [](const auto &set) { return set.size(); });
    if (largest != interface.sets.end()) {
      where.set = largest - interface.sets.begin();
      for (const VkDescriptorSetLayoutBinding &taken : *largest)
        where.binding = std::max(where.binding, taken.binding + 1);
    }
    addDescriptor(where, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER);
    interface.status = where;
  }

  Outcome<KernelInterface> finish() {
    fits(count(VK_DESCRIPTOR_TYPE_STORAGE_BUFFER), limits.maxPerStageDescriptorStorageBuffers,
         "storage buffers");
    fits(count(VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER), limits.maxPerStageDescriptorUniformBuffers,
         "uniform buffers");
    fits(count(VK_DESCRIPTOR_TYPE_SAMPLER), limits.maxPerStageDescriptorSamplers, "samplers");
    fits(count(VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE) + count(VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER),
         limits.maxPerStageDescriptorSampledImages, "images to read");
    fits(count(VK_DESCRIPTOR_TYPE_STORAGE_IMAGE) + count(VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER),
         limits.maxPerStageDescriptorStorageImages, "images to write");
    uint64_t descriptors = 0;
    for (uint32_t set = 0; set < interface.sets.size(); ++set)
      descriptors += interface.descriptorsIn(set);
    fits(descriptors - count(VK_DESCRIPTOR_TYPE_SAMPLER), limits.maxPerStageResources,
         "buffers and images");
    if (failure)
      return *failure;
    return std::move(interface);
  }

private:
  void addValue(DescriptorBinding where, VkDescriptorType type, uint64_t offset, uint64_t size) {
    uint64_t end = roundUp(offset + size, Buffer::padding);
    bool uniform = type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    if (!fits(end, uniform ? limits.maxUniformBufferRange : limits.maxStorageBufferRange,
              "bytes of arguments"))
      return;
    addDescriptor(where, type);
    size_t index = interface.valueBufferAt(where);
    if (index == interface.valueBuffers.size())
      interface.valueBuffers.push_back({where, type});
    interface.valueBuffers[index].size =
        std::max<uint32_t>(interface.valueBuffers[index].size, end);
  }

  uint64_t count(VkDescriptorType type) const {
    uint64_t total = 0;
    for (const auto &set : interface.sets)
      for (const VkDescriptorSetLayoutBinding &binding : set)
        total += binding.descriptorType == type ? binding.descriptorCount : 0;
    return total;
  }

  bool fits(uint64_t needed, uint64_t limit, const char *what) {
    if (needed > limit)
      fail(Fault::Unsupported, "needs " + std::to_string(needed) + " " + what +
                                   ", but the device has " + std::to_string(limit));
    return needed <= limit;
  }

  void fail(Fault fault, const std::string &what) {
    if (!failure)
      failure = Failure{fault, "kernel '" + kernel.name + "' " + what};
  }

  const clast::Kernel &kernel;
  const VkPhysicalDeviceLimits &limits;
  KernelInterface interface;
  std::optional<Failure> failure;
};

} // namespace

size_t KernelInterface::valueBufferAt(DescriptorBinding where) const {
  auto isThere = [&](const ValueBuffer &buffer) {
    return buffer.descriptor.set == where.set && buffer.descriptor.binding == where.binding;
  };
  return std::ranges::find_if(valueBuffers, isThere) - valueBuffers.begin();
}

uint32_t KernelInterface::descriptorsIn(uint32_t set) const {
  uint32_t total = 0;
  for (const VkDescriptorSetLayoutBinding &binding : sets[set])
    total += binding.descriptorCount;
  return total;
}

uint32_t descriptorCountOf(const clast::Kernel &kernel, const Argument &argument) {
  bool hasLevels = argument.kind == ArgumentKind::StorageImage &&
                   takesProperty(kernel, argument.ordinal, ArgumentProperty::ImageMipLevels);
  return hasLevels ? reflection::storageMipLevels : 1;
}

VkDescriptorType descriptorTypeOf(ArgumentKind kind) {
  switch (kind) {
  case ArgumentKind::UniformBuffer:
  case ArgumentKind::PodUniformBuffer:
  case ArgumentKind::PointerUniformBuffer: return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
  case ArgumentKind::SampledImage: return VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
  case ArgumentKind::StorageImage: return VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
  case ArgumentKind::UniformTexelBuffer: return VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
  case ArgumentKind::StorageTexelBuffer: return VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
  case ArgumentKind::Sampler: return VK_DESCRIPTOR_TYPE_SAMPLER;
  default: return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  }
}

VkDescriptorType descriptorTypeOf(ModuleBufferBinding::Kind kind) {
  return kind == ModuleBufferBinding::Kind::UniformBuffer ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                                                          : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

VkDescriptorType flatDescriptorTypeOf(ArgumentKind imageKind) {
  return imageKind == ArgumentKind::StorageImage ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER
                                                 : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
}

Outcome<KernelInterface> describeInterface(const Module &owner, const clast::Kernel &kernel) {
  const Reflection &module = owner.reflection();
  InterfaceBuilder builder(kernel, owner.device().adapter().limits());
  for (const Argument &argument : kernel.arguments)
    builder.addArgument(argument);
  for (const ImplicitArgument &implicit : kernel.implicitArguments)
    builder.addImplicit(implicit);
  for (const PushConstant &constant : module.pushConstants)
    builder.addPushConstant(constant.offset, constant.size);
  for (const LiteralSampler &sampler : module.literalSamplers)
    builder.addDescriptor(sampler.descriptor, VK_DESCRIPTOR_TYPE_SAMPLER);
  if (module.constants)
    builder.addModuleBuffer(module.constants->binding);
  if (module.variables)
    builder.addModuleBuffer(module.variables->binding);
  if (module.printfBuffer)
    builder.addModuleBuffer(module.printfBuffer->binding);
  if (module.privateBuffer && kernel.privateBufferBytes != 0)
    builder.addDescriptor(*module.privateBuffer, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER);
  for (auto buffer : reflection::checkBuffers)
    if (kernel.checks && *kernel.checks.*buffer)
      builder.addDescriptor(*(*kernel.checks.*buffer), VK_DESCRIPTOR_TYPE_STORAGE_BUFFER);
  if (kernel.mayFail || owner.mayLoseLoops())
    builder.addStatus();
  return builder.finish();
}

} // namespace clast::runtime
