#pragma once

#include "apps/opencl/platform.h"

/// The file descriptors through which memory and semaphores are shared with other programs.
namespace clast::opencl {

struct HandleType {
  /// OpenCL's name for it, as a property and in queries.
  cl_uint name;
  VkFlags inVulkan;
  const char *extension;
};

constexpr HandleType memoryHandleTypes[] = {
    {CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR, VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT,
     "cl_khr_external_memory_opaque_fd"},
    {CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR, VK_EXTERNAL_MEMORY_HANDLE_TYPE_DMA_BUF_BIT_EXT,
     "cl_khr_external_memory_dma_buf"}};

constexpr HandleType semaphoreHandleTypes[] = {
    {CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR, VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT,
     "cl_khr_external_semaphore_opaque_fd"},
    {CL_SEMAPHORE_HANDLE_SYNC_FD_KHR, VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_SYNC_FD_BIT,
     "cl_khr_external_semaphore_sync_fd"}};

/// Vulkan's flag for the type with that name; 0 if there is none.
VkFlags findHandleType(std::span<const HandleType> types, cl_properties name);

std::vector<std::string> sharingExtensions(const runtime::Adapter &adapter);

/// Answers a device's or a platform's query, with what all of the devices have.
std::optional<Info> sharingInfo(const Devices &devices, cl_uint name);

/// The devices of a property's list, which must be the context's.
Checked<Devices> readDeviceList(const Devices &among, std::span<const cl_properties> list);

} // namespace clast::opencl
