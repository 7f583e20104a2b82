// A plain Vulkan application that runs saxpy.cl. Every set, binding, offset and SpecId comes from
// the module's reflection. To stay short, it leaves its objects for the end of the process to free.

#include "saxpy.spv.h"

#include <clast/reflection.h>
#include <vulkan/vulkan.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <numeric>

namespace {

constexpr uint32_t count = 1024;
constexpr uint32_t groupSize = 64;

void require(bool condition, const char *what) {
  if (!condition) {
    std::fprintf(stderr, "cannot %s\n", what);
    std::exit(EXIT_FAILURE);
  }
}

void check(VkResult result, const char *what) { require(result >= VK_SUCCESS, what); }

struct Gpu {
  VkPhysicalDevice physical{};
  uint32_t queueFamily = 0;
  VkDevice device{};

  template <class Info, class Handle>
  Handle create(VkResult (*make)(VkDevice, const Info *, const VkAllocationCallbacks *, Handle *),
                const std::type_identity_t<Info> &info) const {
    Handle handle{};
    check(make(device, &info, nullptr, &handle), "create a Vulkan object");
    return handle;
  }
};

Gpu openGpu() {
  VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                   .apiVersion = VK_API_VERSION_1_3};
  VkInstanceCreateInfo instanceInfo = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                       .pApplicationInfo = &application};
  VkInstance instance{};
  check(vkCreateInstance(&instanceInfo, nullptr, &instance), "start Vulkan");
  Gpu gpu;
  uint32_t found = 1;
  check(vkEnumeratePhysicalDevices(instance, &found, &gpu.physical), "list the devices");
  require(found == 1, "find a device");

  std::array<VkQueueFamilyProperties, 16> families{};
  found = families.size();
  vkGetPhysicalDeviceQueueFamilyProperties(gpu.physical, &found, families.data());
  while (!(families.at(gpu.queueFamily).queueFlags & VK_QUEUE_COMPUTE_BIT))
    ++gpu.queueFamily;
  float priority = 1;
  VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                   .queueFamilyIndex = gpu.queueFamily,
                                   .queueCount = 1,
                                   .pQueuePriorities = &priority};
  // Before Vulkan 1.3, a module with reflection needs VK_KHR_shader_non_semantic_info.
  VkDeviceCreateInfo deviceInfo = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                   .queueCreateInfoCount = 1,
                                   .pQueueCreateInfos = &queue};
  check(vkCreateDevice(gpu.physical, &deviceInfo, nullptr, &gpu.device), "open the device");
  return gpu;
}

struct Buffer {
  VkDescriptorBufferInfo descriptor;
  float *values;
};

Buffer createBuffer(const Gpu &gpu) {
  VkBuffer buffer = gpu.create(vkCreateBuffer, {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                                .size = count * sizeof(float),
                                                .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT});
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(gpu.device, buffer, &needs);
  VkPhysicalDeviceMemoryProperties available;
  vkGetPhysicalDeviceMemoryProperties(gpu.physical, &available);
  uint32_t type = 0;
  while (!(needs.memoryTypeBits >> type & 1) ||
         !(available.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT))
    ++type;
  VkDeviceMemory memory =
      gpu.create(vkAllocateMemory, {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                    .allocationSize = needs.size,
                                    .memoryTypeIndex = type});
  check(vkBindBufferMemory(gpu.device, buffer, memory, 0), "bind memory");
  void *mapped = nullptr;
  check(vkMapMemory(gpu.device, memory, 0, VK_WHOLE_SIZE, 0, &mapped), "map memory");
  return {{buffer, 0, VK_WHOLE_SIZE}, static_cast<float *>(mapped)};
}

struct Bindings {
  std::vector<VkDescriptorSetLayoutBinding> layout;
  std::vector<VkWriteDescriptorSet> writes;
  std::vector<char> pushConstants;
};

/// Puts each argument, found by its name, where reflection says.
Bindings bind(const clast::Kernel &kernel, const std::map<std::string, const void *> &values) {
  Bindings bindings;
  for (const clast::Argument &argument : kernel.arguments) {
    const void *value = values.at(argument.name);
    if (argument.kind == clast::ArgumentKind::PodPushConstant) {
      std::vector<char> &bytes = bindings.pushConstants;
      bytes.resize(std::max<size_t>(bytes.size(), (argument.offset + argument.size + 3) / 4 * 4));
      std::memcpy(&bytes[argument.offset], value, argument.size);
      continue;
    }
    require(argument.kind == clast::ArgumentKind::StorageBuffer && argument.descriptor.set == 0,
            "bind anything but values, and buffers in set 0");
    bindings.layout.push_back({argument.descriptor.binding, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                               VK_SHADER_STAGE_COMPUTE_BIT, nullptr});
    bindings.writes.push_back({.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                               .dstBinding = argument.descriptor.binding,
                               .descriptorCount = 1,
                               .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                               .pBufferInfo = static_cast<const VkDescriptorBufferInfo *>(value)});
  }
  return bindings;
}

VkDescriptorSet createSet(const Gpu &gpu, VkDescriptorSetLayout layout,
                          std::vector<VkWriteDescriptorSet> writes) {
  VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, uint32_t(writes.size())};
  VkDescriptorSetAllocateInfo setInfo = {
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
      .descriptorPool = gpu.create(vkCreateDescriptorPool,
                                   {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                    .maxSets = 1,
                                    .poolSizeCount = 1,
                                    .pPoolSizes = &size}),
      .descriptorSetCount = 1,
      .pSetLayouts = &layout};
  VkDescriptorSet set{};
  check(vkAllocateDescriptorSets(gpu.device, &setInfo, &set), "allocate a descriptor set");
  for (VkWriteDescriptorSet &write : writes)
    write.dstSet = set;
  vkUpdateDescriptorSets(gpu.device, writes.size(), writes.data(), 0, nullptr);
  return set;
}

VkPipeline createPipeline(const Gpu &gpu, VkPipelineLayout layout,
                          const clast::Reflection &reflection) {
  // The work-group size is three specialization constants; y and z keep their default of 1.
  VkSpecializationMapEntry width = {reflection.specConstants.workGroupSize.value()[0], 0,
                                    sizeof groupSize};
  VkSpecializationInfo specialization = {1, &width, sizeof groupSize, &groupSize};
  VkShaderModule module =
      gpu.create(vkCreateShaderModule, {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                        .codeSize = sizeof saxpy_spv,
                                        .pCode = saxpy_spv});
  VkComputePipelineCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = module,
                .pName = reflection.kernels[0].name.c_str(),
                .pSpecializationInfo = &specialization},
      .layout = layout};
  VkPipeline pipeline{};
  check(vkCreateComputePipelines(gpu.device, nullptr, 1, &info, nullptr, &pipeline),
        "create the pipeline");
  return pipeline;
}

template <class Record> void submitAndWait(const Gpu &gpu, Record record) {
  VkCommandBufferAllocateInfo allocation = {
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
      .commandPool =
          gpu.create(vkCreateCommandPool, {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                           .queueFamilyIndex = gpu.queueFamily}),
      .commandBufferCount = 1};
  VkCommandBuffer commands{};
  check(vkAllocateCommandBuffers(gpu.device, &allocation, &commands), "allocate commands");
  VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(vkBeginCommandBuffer(commands, &begin), "record commands");
  record(commands);
  VkMemoryBarrier toHost = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_SHADER_WRITE_BIT,
                            VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                       0, 1, &toHost, 0, nullptr, 0, nullptr);
  check(vkEndCommandBuffer(commands), "record commands");

  VkQueue queue{};
  vkGetDeviceQueue(gpu.device, gpu.queueFamily, 0, &queue);
  VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         .commandBufferCount = 1,
                         .pCommandBuffers = &commands};
  check(vkQueueSubmit(queue, 1, &submit, nullptr), "submit");
  check(vkQueueWaitIdle(queue), "run the kernel");
}

void run(const Gpu &gpu, const clast::Reflection &reflection, const Bindings &bindings) {
  VkDescriptorSetLayout setLayout = gpu.create(
      vkCreateDescriptorSetLayout, {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                    .bindingCount = uint32_t(bindings.layout.size()),
                                    .pBindings = bindings.layout.data()});
  VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0,
                               uint32_t(bindings.pushConstants.size())};
  VkPipelineLayout layout =
      gpu.create(vkCreatePipelineLayout, {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                          .setLayoutCount = 1,
                                          .pSetLayouts = &setLayout,
                                          .pushConstantRangeCount = 1,
                                          .pPushConstantRanges = &range});
  VkPipeline pipeline = createPipeline(gpu, layout, reflection);
  VkDescriptorSet set = createSet(gpu, setLayout, bindings.writes);
  submitAndWait(gpu, [&](VkCommandBuffer commands) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0,
                            nullptr);
    vkCmdPushConstants(commands, layout, range.stageFlags, 0, range.size,
                       bindings.pushConstants.data());
    vkCmdDispatch(commands, count / groupSize, 1, 1);
  });
}

} // namespace

int main() {
  clast::Result<clast::Reflection> reflection = clast::reflect(saxpy_spv);
  require(static_cast<bool>(reflection), "read the reflection");

  Gpu gpu = openGpu();
  float a = 2;
  Buffer x = createBuffer(gpu);
  Buffer y = createBuffer(gpu);
  std::iota(x.values, x.values + count, 0.0F);
  std::fill_n(y.values, count, 1.0F);
  run(gpu, *reflection,
      bind(reflection->kernels[0], {{"a", &a}, {"x", &x.descriptor}, {"y", &y.descriptor}}));
  std::printf("y = %g %g %g ... %g\n", y.values[0], y.values[1], y.values[2], y.values[count - 1]);
}
