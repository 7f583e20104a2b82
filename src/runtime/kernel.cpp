#include "runtime/kernel.h"

#include "runtime/device.h"
#include "runtime/driver_environment.h"
#include "runtime/subgroup_size.h"
#include "support/os/exit_gate.h"
#include "support/text.h"

#include <algorithm>

namespace clast::runtime {

Outcome<std::unique_ptr<Kernel>> Kernel::create(Module &module, const clast::Kernel &reflection,
                                                const clast::Kernel *variant) {
  CLAST_TRY_ASSIGN(KernelInterface interface, describeInterface(module, reflection));
  auto kernel = std::make_unique<Kernel>(module, reflection, std::move(interface));
  CLAST_TRY(kernel->createLayout());
  if (variant) {
    CLAST_TRY_ASSIGN(kernel->faster, create(module, *variant));
  }
  return kernel;
}

Status Kernel::createLayout() {
  Device &device = owner.device();
  const DeviceFunctions &vk = device.vk();
  // Only one set can be pushed; the largest saves the most.
  size_t largest = 0;
  for (uint32_t set = 0; set < resources.sets.size(); ++set) {
    size_t size = resources.descriptorsIn(set);
    // The workaround "bind-descriptor-arrays" leaves out sets that have an array.
    if (size > largest && size == resources.sets[set].size() &&
        size <= device.adapter().maxPushDescriptors) {
      largest = size;
      pushedSet = set;
    }
  }

  std::vector<VkDescriptorSetLayout> handles;
  for (const auto &bindings : resources.sets) {
    VkDescriptorSetLayoutCreateInfo info{.sType =
                                             VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                         .bindingCount = uint32_t(bindings.size()),
                                         .pBindings = bindings.data()};
    if (isPushed(handles.size()))
      info.flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR;
    CLAST_TRY_ASSIGN(Owned<VkDescriptorSetLayout> setLayout,
                     device.create(vk.CreateDescriptorSetLayout, vk.DestroyDescriptorSetLayout,
                                   info, "lay out a kernel"));
    setLayouts.push_back(std::move(setLayout));
    handles.push_back(setLayouts.back());
  }

  VkPushConstantRange range{VK_SHADER_STAGE_COMPUTE_BIT, 0, resources.pushConstantSize};
  VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                  .setLayoutCount = uint32_t(handles.size()),
                                  .pSetLayouts = handles.data(),
                                  .pushConstantRangeCount = range.size != 0,
                                  .pPushConstantRanges = &range};
  CLAST_TRY_ASSIGN(pipelineLayout, device.create(vk.CreatePipelineLayout, vk.DestroyPipelineLayout,
                                                 info, "lay out a kernel"));
  return {};
}

bool Kernel::hasLinearLiteralSampler() const {
  std::call_once(samplersChecked, [&] {
    const auto loaded = owner.bindingsLoadedBy(about.name);
    for (const LiteralSampler &sampler : owner.reflection().literalSamplers)
      filtersLinearly |= (sampler.mask & samplerBits::linear) != 0 &&
                         loaded.contains({sampler.descriptor.set, sampler.descriptor.binding});
  });
  return filtersLinearly;
}

Outcome<Pipeline> Kernel::pipeline(const PipelineKey &key) {
  std::lock_guard lock(mutex);
  if (auto known = pipelines.find(key); known != pipelines.end()) {
    known->second.lastUse = ++uses;
    return known->second.pipeline;
  }
  if (!os::mayCompile())
    return Failure{Fault::Unsupported, "the process is exiting"};
  owner.device().noteUse();
  CLAST_TRY_ASSIGN(Owned<VkPipeline> made, owner.device().cache().isEnabled()
                                               ? createPipelineThroughDisk(key)
                                               : createPipeline(key, VK_NULL_HANDLE));
  if (pipelines.size() == mostPipelines)
    pipelines.erase(std::ranges::min_element(pipelines, {},
                                             [](const auto &kept) { return kept.second.lastUse; }));
  Pipeline pipeline = std::make_shared<Owned<VkPipeline>>(std::move(made));
  pipelines[key] = {pipeline, ++uses};
  return pipeline;
}

/// Each pipeline has an entry of its own, so that processes never have to merge their caches.
Outcome<Owned<VkPipeline>> Kernel::createPipelineThroughDisk(const PipelineKey &key) {
  Device &device = owner.device();
  const DeviceFunctions &vk = device.vk();
  std::string entryKey =
      "pipeline\n" + device.adapter().identity() + toHex(owner.digest()) + about.name + '\n';
  for (auto [id, value] : key.specConstants)
    entryKey += ' ' + std::to_string(id) + '=' + std::to_string(value);
  for (auto [set, binding] : key.indirectBuffers)
    entryKey += " &" + std::to_string(set) + '.' + std::to_string(binding);
  for (auto [where, format] : key.imageFormats)
    entryKey += " #" + std::to_string(where.first) + '.' + std::to_string(where.second) + '=' +
                std::to_string(format);

  std::string stored = device.cache().load(entryKey).value_or("");
  VkPipelineCacheCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                 .initialDataSize = stored.size(),
                                 .pInitialData = stored.data()};
  CLAST_TRY_ASSIGN(Owned<VkPipelineCache> cache,
                   device.create(vk.CreatePipelineCache, vk.DestroyPipelineCache, info,
                                 "create a pipeline cache"));
  CLAST_TRY_ASSIGN(Owned<VkPipeline> pipeline, createPipeline(key, cache));

  size_t size = 0;
  vk.GetPipelineCacheData(device.handle(), cache, &size, nullptr);
  if (size > sizeof(VkPipelineCacheHeaderVersionOne) && size != stored.size()) {
    stored.resize(size);
    if (vk.GetPipelineCacheData(device.handle(), cache, &size, stored.data()) == VK_SUCCESS)
      device.cache().store(entryKey, {stored.data(), size});
  }
  return pipeline;
}

Outcome<Owned<VkPipeline>> Kernel::createPipeline(const PipelineKey &key, VkPipelineCache cache) {
  DriverEnvironment environment;
  Device &device = owner.device();
  std::vector<VkSpecializationMapEntry> entries;
  std::vector<uint32_t> values;
  for (auto [id, value] : key.specConstants) {
    entries.push_back({id, uint32_t(values.size() * sizeof value), sizeof value});
    values.push_back(value);
  }
  VkSpecializationInfo specialization{uint32_t(entries.size()), entries.data(),
                                      values.size() * sizeof(uint32_t), values.data()};
  const SubgroupRequest subgroups = subgroupRequestOf(*this, key);
  VkPipelineShaderStageRequiredSubgroupSizeCreateInfo subgroupSize{
      VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO, nullptr,
      subgroups.size};
  CLAST_TRY_ASSIGN(Owned<VkShaderModule> shader, owner.shader(*this, key));
  VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .pNext = subgroups.size != 0 ? &subgroupSize : nullptr,
                .flags = subgroups.full ? VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT
                                        : 0U,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = shader,
                .pName = about.name.c_str(),
                .pSpecializationInfo = &specialization},
      .layout = pipelineLayout};
  VkPipeline pipeline = VK_NULL_HANDLE;
  CLAST_TRY(check(
      device.vk().CreateComputePipelines(device.handle(), cache, 1, &info, nullptr, &pipeline),
      ("create a pipeline for kernel '" + name() + "'").c_str()));
  return Owned<VkPipeline>(device.handle(), pipeline, device.vk().DestroyPipeline);
}

} // namespace clast::runtime
