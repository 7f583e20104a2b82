#include "apps/opencl/sharing.h"

#include "apps/opencl/context.h"

#include <algorithm>

namespace clast::opencl {

VkFlags findHandleType(std::span<const HandleType> types, cl_properties name) {
  auto found = std::ranges::find(types, name, &HandleType::name);
  return found == types.end() ? 0 : found->inVulkan;
}

std::vector<std::string> sharingExtensions(const runtime::Adapter &adapter) {
  std::vector<std::string> names{"cl_khr_semaphore"};
  auto add = [&](std::span<const HandleType> types, VkFlags offered, const char *base) {
    for (const HandleType &type : types)
      if (offered & type.inVulkan)
        names.insert(names.end(), {base, type.extension});
  };
  add(memoryHandleTypes, adapter.sharing.importedMemory, "cl_khr_external_memory");
  add(semaphoreHandleTypes, adapter.sharing.importedSemaphores, "cl_khr_external_semaphore");
  return names;
}

std::optional<Info> sharingInfo(const Devices &devices, cl_uint name) {
  using Types = runtime::SharingTypes;
  auto common = [&](std::span<const HandleType> types, VkFlags Types::*use) {
    std::vector<cl_uint> names;
    for (const HandleType &type : types)
      if (std::ranges::all_of(
              devices, [&](Device *one) { return one->adapter().sharing.*use & type.inVulkan; }))
        names.push_back(type.name);
    return Info::array(names);
  };
  switch (name) {
  case CL_PLATFORM_SEMAPHORE_TYPES_KHR:
  case CL_DEVICE_SEMAPHORE_TYPES_KHR: return Info::of<cl_uint>(CL_SEMAPHORE_TYPE_BINARY_KHR);
  case CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR:
  case CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR:
    return common(semaphoreHandleTypes, &Types::importedSemaphores);
  case CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR:
  case CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR:
    return common(semaphoreHandleTypes, &Types::exportedSemaphores);
  case CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR:
  case CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR:
    return common(memoryHandleTypes, &Types::importedMemory);
  case CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR:
    return common(std::span(memoryHandleTypes).last(1), &Types::importedMemory);
  default: return std::nullopt;
  }
}

Checked<Devices> readDeviceList(const Devices &among, std::span<const cl_properties> list) {
  CLAST_REQUIRE(!list.empty(), CL_INVALID_DEVICE);
  std::vector<cl_device_id> handles;
  for (cl_properties value : list)
    handles.push_back(reinterpret_cast<cl_device_id>(value));
  return chooseDevices(among, handles.size(), handles.data());
}

} // namespace clast::opencl
