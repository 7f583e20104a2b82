// The three symbols that the library exports, and the table behind all other entry points.

#include "apps/opencl/entry.h"
#include "apps/opencl/environment.h"
#include "clast/export.h"

namespace clast::opencl {
namespace {

void *findExtensionFunction(const char *given) {
  const DispatchTable &table = dispatchTable();
  std::string_view name = given ? given : "";
  if (name == "clIcdGetPlatformIDsKHR")
    return reinterpret_cast<void *>(table.clGetPlatformIDs);
  if (name == "clCreateProgramWithILKHR")
    return reinterpret_cast<void *>(table.clCreateProgramWithIL);
  if (name == "clCreateCommandQueueWithPropertiesKHR")
    return reinterpret_cast<void *>(table.clCreateCommandQueueWithProperties);
  if (name == "clGetKernelSubGroupInfoKHR")
    return reinterpret_cast<void *>(table.clGetKernelSubGroupInfo);
  if (name == "clGetKernelSuggestedLocalWorkSizeKHR")
    return reinterpret_cast<void *>(table.clGetKernelSuggestedLocalWorkSize);
  ExtensionEntries entries;
  for (auto add : {addUsmEntries, addUsmCommands, addVariableCommands, addPointerArgumentExtensions,
                   addCommandBufferEntries, addRecordedBufferCommands, addRecordedImageCommands,
                   addRecordedSvmCommands, addRecordedLaunchEntries, addSemaphoreEntries,
                   addExternalMemoryEntries})
    add(entries);
  return entries[name];
}

DispatchTable makeTable() {
  DispatchTable table{};
  addKernelCommands(table);
  for (auto add :
       {addPlatformEntries, addDeviceEntries, addContextEntries, addQueueEntries, addEventEntries,
        addMemoryEntries, addBufferCommands, addMapCommands, addImageEntries, addImageCommands,
        addSamplerEntries, addProgramEntries, addBuildEntries, addKernelEntries, addSvmEntries,
        addSvmCommands, addPointerArgumentEntries, addAbsentEntries})
    add(table);
  table.clGetExtensionFunctionAddress = findExtensionFunction;
  table.clGetExtensionFunctionAddressForPlatform = [](cl_platform_id platform, const char *name) {
    return handles::contains(platform, CL_INVALID_PLATFORM) ? findExtensionFunction(name) : nullptr;
  };
  return table;
}

} // namespace

const DispatchTable &dispatchTable() {
  static const DispatchTable table = makeTable();
  return table;
}

cl_int reportFailure(const char *entryPoint, const ApiError &error) {
  if (error.code != CL_SUCCESS && environment().logLevel >= LogLevel::Errors)
    log(LogLevel::Errors, std::string(entryPoint) + " returns " + std::to_string(error.code) +
                              (error.message.empty() ? "" : ": " + error.message));
  return error.code;
}

} // namespace clast::opencl

extern "C" {

CLAST_API cl_int clIcdGetPlatformIDsKHR(cl_uint capacity, cl_platform_id *platforms,
                                        cl_uint *count) {
  return clast::opencl::dispatchTable().clGetPlatformIDs(capacity, platforms, count);
}

CLAST_API cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t capacity,
                                   void *value, size_t *size) {
  return clast::opencl::dispatchTable().clGetPlatformInfo(platform, name, capacity, value, size);
}

CLAST_API void *clGetExtensionFunctionAddress(const char *name) {
  return clast::opencl::findExtensionFunction(name);
}
}
