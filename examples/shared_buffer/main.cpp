// Vulkan fills a buffer, an OpenCL kernel changes it in place, and Vulkan copies out the result.
// Where the device can share a semaphore, that tells Vulkan of the kernel's end; otherwise the host
// waits. To stay short, the program leaves its objects for the end of the process to free.

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_ext.h>
#include <vulkan/vulkan.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#define OPENCL(name)                                                                               \
  reinterpret_cast<name##_fn>(clGetExtensionFunctionAddressForPlatform(platform, #name))
#define VULKAN(name) reinterpret_cast<PFN_##name>(vkGetDeviceProcAddr(device, #name))

namespace {

constexpr size_t count = 1 << 16;
constexpr size_t size = count * sizeof(uint32_t);

/// Both APIs give 0 for success.
void check(int code, const char *what) {
  if (code != 0) {
    std::fprintf(stderr, "cannot %s: error %d\n", what, code);
    std::exit(EXIT_FAILURE);
  }
}

/// Memory can be shared only within one device, which both APIs know by its UUID.
VkPhysicalDevice findDevice(const std::array<uint8_t, VK_UUID_SIZE> &uuid) {
  VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                .apiVersion = VK_API_VERSION_1_1};
  VkInstanceCreateInfo info{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, nullptr, 0, &application};
  VkInstance instance{};
  check(vkCreateInstance(&info, nullptr, &instance), "start Vulkan");
  std::vector<VkPhysicalDevice> all(16);
  uint32_t found = all.size();
  vkEnumeratePhysicalDevices(instance, &found, all.data());
  all.resize(found);
  auto same = std::ranges::find_if(all, [&](VkPhysicalDevice one) {
    VkPhysicalDeviceIDProperties id{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
    VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &id};
    vkGetPhysicalDeviceProperties2(one, &properties);
    return std::ranges::equal(id.deviceUUID, uuid);
  });
  check(same == all.end(), "find OpenCL's device in Vulkan");
  return *same;
}

/// The Vulkan program. It works in queue family 0.
class Producer {
public:
  Producer(VkPhysicalDevice physical, bool sharesSemaphores) : physical(physical) {
    const char *extensions[] = {"VK_KHR_external_memory_fd", "VK_KHR_external_semaphore_fd"};
    const float priority = 1;
    VkDeviceQueueCreateInfo queues{
        VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &priority};
    VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                            .queueCreateInfoCount = 1,
                            .pQueueCreateInfos = &queues,
                            .enabledExtensionCount = sharesSemaphores ? 2U : 1U,
                            .ppEnabledExtensionNames = extensions};
    check(vkCreateDevice(physical, &info, nullptr, &device), "open the device");
    VkCommandPoolCreateInfo poolInfo{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    check(vkCreateCommandPool(device, &poolInfo, nullptr, &pool), "create a command pool");
  }

  /// Gives a file descriptor for a buffer that is filled with the value.
  int exportBuffer(uint32_t value) {
    constexpr auto type = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
    VkExternalMemoryBufferCreateInfo external{VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
                                              nullptr, type};
    VkExportMemoryAllocateInfo exported{VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO, nullptr,
                                        type};
    VkMemoryGetFdInfoKHR request{
        VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, nullptr,
        makeBuffer(shared, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, &external, &exported), type};
    int file = -1;
    check(VULKAN(vkGetMemoryFdKHR)(device, &request, &file), "export memory");
    run([&](VkCommandBuffer commands) {
      vkCmdFillBuffer(commands, shared, 0, size, value);
      handOver(commands, 0, VK_QUEUE_FAMILY_EXTERNAL);
    });
    return file;
  }

  /// Gives a file descriptor for a semaphore that the next work will wait for.
  int exportSemaphore() {
    constexpr auto type = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;
    VkExportSemaphoreCreateInfo exported{VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO, nullptr,
                                         type};
    VkSemaphoreCreateInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &exported};
    check(vkCreateSemaphore(device, &info, nullptr, &awaited), "create a semaphore");
    VkSemaphoreGetFdInfoKHR request{VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR, nullptr, awaited,
                                    type};
    int file = -1;
    check(VULKAN(vkGetSemaphoreFdKHR)(device, &request, &file), "export a semaphore");
    return file;
  }

  const uint32_t *readBuffer() {
    VkBuffer copy{};
    VkDeviceMemory memory = makeBuffer(copy, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                                 VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    run([&](VkCommandBuffer commands) {
      handOver(commands, VK_QUEUE_FAMILY_EXTERNAL, 0);
      VkBufferCopy all{0, 0, size};
      vkCmdCopyBuffer(commands, shared, copy, 1, &all);
      VkMemoryBarrier toHost{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr,
                             VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
      vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0,
                           1, &toHost, 0, nullptr, 0, nullptr);
    });
    void *values = nullptr;
    check(vkMapMemory(device, memory, 0, size, 0, &values), "map memory");
    return static_cast<const uint32_t *>(values);
  }

private:
  VkDeviceMemory makeBuffer(VkBuffer &buffer, VkFlags wanted, const void *forBuffer = nullptr,
                            const void *forMemory = nullptr) const {
    VkBufferCreateInfo info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, forBuffer, 0, size,
                            VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    check(vkCreateBuffer(device, &info, nullptr, &buffer), "create a buffer");
    VkMemoryRequirements needs{};
    vkGetBufferMemoryRequirements(device, buffer, &needs);
    VkPhysicalDeviceMemoryProperties offered{};
    vkGetPhysicalDeviceMemoryProperties(physical, &offered);
    VkMemoryAllocateInfo request{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, forMemory, needs.size};
    for (uint32_t type = offered.memoryTypeCount; type-- != 0;)
      if (needs.memoryTypeBits >> type & 1 && !(wanted & ~offered.memoryTypes[type].propertyFlags))
        request.memoryTypeIndex = type;
    VkDeviceMemory memory{};
    check(vkAllocateMemory(device, &request, nullptr, &memory), "allocate");
    check(vkBindBufferMemory(device, buffer, memory, 0), "bind memory");
    return memory;
  }

  void handOver(VkCommandBuffer commands, uint32_t from, uint32_t to) const {
    VkBufferMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
                                  .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                  .dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT,
                                  .srcQueueFamilyIndex = from,
                                  .dstQueueFamilyIndex = to,
                                  .buffer = shared,
                                  .size = size};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT,
                         0, 0, nullptr, 1, &barrier, 0, nullptr);
  }

  void run(const auto &record) const {
    VkCommandBufferAllocateInfo request{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr,
                                        pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    VkCommandBuffer commands{};
    check(vkAllocateCommandBuffers(device, &request, &commands), "create a command buffer");
    VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check(vkBeginCommandBuffer(commands, &begin), "record");
    record(commands);
    check(vkEndCommandBuffer(commands), "record");
    VkQueue queue{};
    vkGetDeviceQueue(device, 0, 0, &queue);
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkSubmitInfo work{
        VK_STRUCTURE_TYPE_SUBMIT_INFO, nullptr, awaited ? 1U : 0U, &awaited, &stage, 1, &commands};
    check(vkQueueSubmit(queue, 1, &work, VK_NULL_HANDLE), "submit");
    check(vkQueueWaitIdle(queue), "wait");
  }

  VkPhysicalDevice physical;
  VkDevice device{};
  VkCommandPool pool{};
  VkBuffer shared{};
  VkSemaphore awaited{};
};

} // namespace

int main() {
  cl_platform_id platform{};
  cl_device_id device{};
  check(clGetPlatformIDs(1, &platform, nullptr), "find OpenCL");
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 1, &device, nullptr), "find a device");
  std::array<uint8_t, VK_UUID_SIZE> uuid{};
  check(clGetDeviceInfo(device, CL_DEVICE_UUID_KHR, uuid.size(), uuid.data(), nullptr), "ask");
  std::string extensions(1 << 14, '\0');
  check(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, 1 << 14, extensions.data(), nullptr), "ask");
  const bool hasSemaphores = extensions.find("external_semaphore_opaque_fd") != std::string::npos;
  Producer vulkan(findDevice(uuid), hasSemaphores);

  cl_int error = CL_SUCCESS;
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &error);
  check(error, "create a context");
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, nullptr, nullptr);
  const char *source = "kernel void k(global uint *v) { v[get_global_id(0)] *= get_global_id(0); }";
  cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  check(clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr), "build");
  cl_kernel kernel = clCreateKernel(program, "k", nullptr);

  const cl_mem_properties memory[] = {CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR,
                                      cl_mem_properties(vulkan.exportBuffer(3)), 0};
  cl_mem buffer = clCreateBufferWithProperties(context, memory, 0, size, nullptr, &error);
  check(error, "import the buffer");
  check(clSetKernelArg(kernel, 0, sizeof(cl_mem), static_cast<void *>(&buffer)), "pass it");
  check(OPENCL(clEnqueueAcquireExternalMemObjectsKHR)(queue, 1, &buffer, 0, nullptr, nullptr),
        "acquire it");
  check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &count, nullptr, 0, nullptr, nullptr),
        "launch");
  check(OPENCL(clEnqueueReleaseExternalMemObjectsKHR)(queue, 1, &buffer, 0, nullptr, nullptr),
        "release it");
  if (hasSemaphores) {
    const cl_semaphore_properties_khr kind[] = {
        CL_SEMAPHORE_TYPE_KHR, CL_SEMAPHORE_TYPE_BINARY_KHR, CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR,
        cl_semaphore_properties_khr(vulkan.exportSemaphore()), 0};
    cl_semaphore_khr done = OPENCL(clCreateSemaphoreWithPropertiesKHR)(context, kind, &error);
    check(error, "import the semaphore");
    check(OPENCL(clEnqueueSignalSemaphoresKHR)(queue, 1, &done, nullptr, 0, nullptr, nullptr),
          "signal");
  }
  check(hasSemaphores ? clFlush(queue) : clFinish(queue), "run the kernel");

  const uint32_t *values = vulkan.readBuffer();
  for (uint32_t index = 0; index < count; ++index)
    check(values[index] != 3 * index, "find the kernel's values");
  std::printf("Vulkan sees all %zu values of the kernel\n", count);
}
