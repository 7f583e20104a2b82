#pragma once

#include "apps/opencl/platform.h"

namespace clast::opencl {

/// Answers the queries of what a program from SPIR-V may use on the device.
std::optional<Info> spirvInfo(Device &device, cl_device_info name);

} // namespace clast::opencl
