// Entry points of features that the device reports as absent.

#include "apps/opencl/entry.h"

namespace clast::opencl {
namespace {

/// The ICD loader has already used the first parameter to find the driver, so it is valid.
template <cl_int code, class Returned, class... Arguments>
void refuse(Returned (*&slot)(Arguments...)) {
  slot = [](Arguments... arguments) -> Returned {
    [[maybe_unused]] auto last = entry::fromEnd<1>(std::tuple(arguments...));
    if constexpr (std::is_same_v<Returned, cl_int>) {
      return code;
    } else {
      if constexpr (std::is_same_v<decltype(last), cl_int *>)
        if (last)
          *last = code;
      return Returned();
    }
  };
}

template <cl_int code, class... Slots> void refuseAll(Slots &...slots) {
  (refuse<code>(slots), ...);
}

} // namespace

void addAbsentEntries(cl_icd_dispatch &table) {
  refuseAll<CL_INVALID_OPERATION>(
      table.clCreatePipe, table.clSetDefaultDeviceCommandQueue, table.clEnqueueNativeKernel,
      table.clSetProgramReleaseCallback, table.clSetCommandQueueProperty,
      table.clGetGLContextInfoKHR, table.clCreateSubDevicesEXT, table.clRetainDeviceEXT,
      table.clReleaseDeviceEXT, table.clCreateFromEGLImageKHR, table.clEnqueueAcquireEGLObjectsKHR,
      table.clEnqueueReleaseEGLObjectsKHR, table.clCreateEventFromEGLSyncKHR);
  refuseAll<CL_INVALID_CONTEXT>(table.clCreateFromGLBuffer, table.clCreateFromGLTexture,
                                table.clCreateFromGLTexture2D, table.clCreateFromGLTexture3D,
                                table.clCreateFromGLRenderbuffer, table.clEnqueueAcquireGLObjects,
                                table.clEnqueueReleaseGLObjects, table.clCreateEventFromGLsyncKHR);
  refuseAll<CL_INVALID_GL_OBJECT>(table.clGetGLObjectInfo, table.clGetGLTextureInfo);
  refuseAll<CL_INVALID_MEM_OBJECT>(table.clGetPipeInfo);
  refuseAll<CL_INVALID_VALUE>(table.clCreateSubDevices, table.clCreateProgramWithBuiltInKernels);
}

} // namespace clast::opencl
