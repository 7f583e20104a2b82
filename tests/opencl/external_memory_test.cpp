#include "support/extensions.h"

#include <gtest/gtest.h>
#include <vulkan/vulkan.h>

#include <numeric>
#include <unistd.h>

namespace clast::test {
namespace {

using Ints = std::vector<int>;

constexpr size_t side = 64;
constexpr size_t rowSize = side * sizeof(cl_int4);
constexpr size_t size = side * rowSize;

/// A file descriptor for new memory of the Vulkan device that has the OpenCL device's UUID.
int exportMemory() {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = VK_API_VERSION_1_1};
  const VkInstanceCreateInfo start{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, nullptr, 0,
                                   &application};
  VkInstance instance{};
  check(vkCreateInstance(&start, nullptr, &instance));
  std::array<VkPhysicalDevice, 16> all{};
  uint32_t count = all.size();
  check(vkEnumeratePhysicalDevices(instance, &count, all.data()));
  auto uuid =
      info<std::array<uint8_t, VK_UUID_SIZE>>(clGetDeviceInfo, device(), CL_DEVICE_UUID_KHR);
  VkPhysicalDevice physical = *std::ranges::find_if(all, [&](VkPhysicalDevice one) {
    VkPhysicalDeviceIDProperties id{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
    VkPhysicalDeviceProperties2 about{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &id};
    vkGetPhysicalDeviceProperties2(one, &about);
    return std::ranges::equal(id.deviceUUID, uuid);
  });

  const float priority = 1;
  const char *extension = "VK_KHR_external_memory_fd";
  const VkDeviceQueueCreateInfo queues{
      VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &priority};
  const VkDeviceCreateInfo opening{
      VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, nullptr, 0, 1, &queues, 0, nullptr, 1, &extension};
  VkDevice exporter{};
  check(vkCreateDevice(physical, &opening, nullptr, &exporter));

  constexpr auto type = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
  const VkExportMemoryAllocateInfo exported{VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO, nullptr,
                                            type};
  VkMemoryAllocateInfo request{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &exported, size};
  VkPhysicalDeviceMemoryProperties offered{};
  vkGetPhysicalDeviceMemoryProperties(physical, &offered);
  while (!(offered.memoryTypes[request.memoryTypeIndex].propertyFlags &
           VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT))
    ++request.memoryTypeIndex;
  VkMemoryGetFdInfoKHR wanted{VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, nullptr, nullptr, type};
  check(vkAllocateMemory(exporter, &request, nullptr, &wanted.memory));
  int file = -1;
  check(reinterpret_cast<PFN_vkGetMemoryFdKHR>(vkGetDeviceProcAddr(exporter, "vkGetMemoryFdKHR"))(
      exporter, &wanted, &file));
  vkFreeMemory(exporter, wanted.memory, nullptr);
  vkDestroyDevice(exporter, nullptr);
  vkDestroyInstance(instance, nullptr);
  return file;
}

/// Each test writes through one import of the memory, and reads through another.
class ExternalMemory : public testing::Test {
protected:
  void SetUp() override {
    if (!deviceHas("cl_khr_external_memory_opaque_fd"))
      GTEST_SKIP() << "the device imports no memory";
    file = exportMemory();
    std::iota(numbers.begin(), numbers.end(), 0);
  }
  void TearDown() override { close(file); }

  template <class Create, class... Arguments>
  Handle<cl_mem> import(Create function, const Arguments &...arguments) const {
    const cl_mem_properties list[] = {CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR,
                                      cl_mem_properties(dup(file)), 0};
    Handle<cl_mem> memory =
        create(clReleaseMemObject, function, context(), list, 0, arguments..., nullptr);
    cl_mem handle = memory;
    check(KHR(clEnqueueAcquireExternalMemObjects)(queue(), 1, &handle, 0, nullptr, nullptr));
    return memory;
  }
  Handle<cl_mem> importImage(size_t rowPitch) const {
    const cl_image_format format{CL_RGBA, CL_SIGNED_INT32};
    const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, side, side, 0, 0, rowPitch};
    return import(clCreateImageWithProperties, &format, &shape);
  }
  Ints texelsOf(const Handle<cl_mem> &image) const {
    Ints texels(numbers.size());
    program.run("get", {{side, side}}, image, texels);
    return texels;
  }

  int file = -1;
  Ints numbers = Ints(size / sizeof(int));
  Program program{R"(
    kernel void count(global int *v) { v[get_global_id(0)] = get_global_id(0); }
    kernel void put(write_only image2d_t image) {
      int2 at = (int2)(get_global_id(0), get_global_id(1));
      write_imagei(image, at, (at.y * 64 + at.x) * 4 + (int4)(0, 1, 2, 3));
    }
    kernel void get(read_only image2d_t image, global int4 *texels) {
      int2 at = (int2)(get_global_id(0), get_global_id(1));
      texels[at.y * 64 + at.x] = read_imagei(image, at);
    })"};
};

TEST_F(ExternalMemory, ABufferIsSeenAsABufferAndAsALinearImage) {
  Handle<cl_mem> written = import(clCreateBufferWithProperties, size);
  Handle<cl_mem> read = import(clCreateBufferWithProperties, size);
  Handle<cl_mem> image = importImage(rowSize);
  check(Kernel(program, "count").bind(written).enqueue({{numbers.size()}}));
  EXPECT_EQ(texelsOf(image), numbers);
  EXPECT_EQ(readBuffer<int>(read), numbers);
}

TEST_F(ExternalMemory, AnImageIsSeenAsAnImage) {
  Handle<cl_mem> written = importImage(0);
  Handle<cl_mem> read = importImage(0);
  check(Kernel(program, "put").bind(written).enqueue({{side, side}}));
  EXPECT_EQ(texelsOf(read), numbers);
}

TEST_F(ExternalMemory, OtherMemoryCannotBeReleased) {
  Handle<cl_mem> own = makeBuffer(numbers);
  cl_mem handle = own;
  EXPECT_EQ(KHR(clEnqueueReleaseExternalMemObjects)(queue(), 1, &handle, 0, nullptr, nullptr),
            CL_INVALID_MEM_OBJECT);
}

} // namespace
} // namespace clast::test
