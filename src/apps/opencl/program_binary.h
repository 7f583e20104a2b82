#pragma once

#include "clast/result.h"

#include <CL/cl.h>

#include <string>
#include <string_view>

namespace clast::opencl {

struct ProgramBinary {
  cl_program_binary_type type = CL_PROGRAM_BINARY_TYPE_NONE;
  /// A Vulkan module for an executable, and LLVM bitcode otherwise.
  std::string code;
  /// The options that it was compiled with and that still matter when it is linked.
  std::string linkOptions;
};

/// `device` names the device and driver that the code is for.
std::string encodeBinary(const ProgramBinary &binary, std::string_view device);

/// Refuses bytes that are damaged, of a later format, or for another device.
Result<ProgramBinary> decodeBinary(std::string_view bytes, std::string_view device);

} // namespace clast::opencl
