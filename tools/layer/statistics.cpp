// Prints a line for each pipeline:   statistics<TAB>ENTRY POINT<TAB>NAME=VALUE<TAB>...

#include "layer.h"

#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

namespace clast::layer {
namespace {

PFN_vkCreateComputePipelines nextCreatePipelines = nullptr;
PFN_vkGetPipelineExecutablePropertiesKHR getExecutables = nullptr;
PFN_vkGetPipelineExecutableStatisticsKHR getStatistics = nullptr;

std::string valueOf(const VkPipelineExecutableStatisticKHR &statistic) {
  switch (statistic.format) {
  case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR:
    return std::to_string(statistic.value.b32);
  case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_FLOAT64_KHR:
    return std::to_string(statistic.value.f64);
  default: return std::to_string(statistic.value.i64);
  }
}

std::vector<VkPipelineExecutableStatisticKHR> statisticsOf(VkDevice device, VkPipeline pipeline) {
  const VkPipelineInfoKHR whole{VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, nullptr, pipeline};
  uint32_t count = 0;
  getExecutables(device, &whole, &count, nullptr);
  // Mali's driver makes no code for a kernel that does nothing.
  if (count == 0)
    return {};
  const VkPipelineExecutableInfoKHR executable{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
                                               nullptr, pipeline, 0};
  getStatistics(device, &executable, &count, nullptr);
  std::vector<VkPipelineExecutableStatisticKHR> statistics(
      count, {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR});
  getStatistics(device, &executable, &count, statistics.data());
  return statistics;
}

void print(VkDevice device, VkPipeline pipeline, const std::string &name) {
  std::string line = "statistics\t" + name;
  for (const VkPipelineExecutableStatisticKHR &statistic : statisticsOf(device, pipeline))
    line += '\t' + std::string(statistic.name) + '=' + valueOf(statistic);
  std::puts(line.c_str());
  std::fflush(stdout);
}

VkResult onCreatePipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                           const VkComputePipelineCreateInfo *given,
                           const VkAllocationCallbacks *allocator, VkPipeline *pipelines) {
  std::vector infos(given, given + count);
  for (VkComputePipelineCreateInfo &info : infos)
    info.flags |= VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;
  const VkResult result =
      nextCreatePipelines(device, cache, count, infos.data(), allocator, pipelines);
  for (uint32_t index = 0; result == VK_SUCCESS && index < count; ++index)
    print(device, pipelines[index], infos[index].stage.pName);
  return result;
}

} // namespace

VkResult createDevice(PFN_vkCreateDevice create, PFN_vkGetDeviceProcAddr lookUp,
                      VkPhysicalDevice adapter, VkDeviceCreateInfo info,
                      const VkAllocationCallbacks *allocator, VkDevice *device) {
  if (!std::getenv("CLAST_PIPELINE_STATISTICS"))
    return create(adapter, &info, allocator, device);
  std::vector<const char *> extensions(info.ppEnabledExtensionNames,
                                       info.ppEnabledExtensionNames + info.enabledExtensionCount);
  extensions.push_back(VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME);
  const VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR feature{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
      const_cast<void *>(info.pNext), VK_TRUE};
  info.pNext = &feature;
  info.enabledExtensionCount = extensions.size();
  info.ppEnabledExtensionNames = extensions.data();
  const VkResult result = create(adapter, &info, allocator, device);
  if (result != VK_SUCCESS)
    return result;
  getExecutables = reinterpret_cast<PFN_vkGetPipelineExecutablePropertiesKHR>(
      lookUp(*device, "vkGetPipelineExecutablePropertiesKHR"));
  getStatistics = reinterpret_cast<PFN_vkGetPipelineExecutableStatisticsKHR>(
      lookUp(*device, "vkGetPipelineExecutableStatisticsKHR"));
  return result;
}

PFN_vkVoidFunction reportStatistics(std::string_view name, PFN_vkVoidFunction next) {
  if (name != "vkCreateComputePipelines" || !getStatistics)
    return next;
  nextCreatePipelines = reinterpret_cast<PFN_vkCreateComputePipelines>(next);
  return reinterpret_cast<PFN_vkVoidFunction>(onCreatePipelines);
}

} // namespace clast::layer
