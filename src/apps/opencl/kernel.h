#pragma once

#include "apps/opencl/memory.h"
#include "apps/opencl/program.h"
#include "runtime/launch.h"

namespace clast::opencl {

/// What clSetKernelArg left. Memory is not kept alive by being an argument.
struct KernelArgument {
  runtime::ArgumentValue value;
  std::optional<std::weak_ptr<Memory>> memory;
  std::weak_ptr<SharedAllocation> allocation;
  /// Where it points within either of the two.
  uint64_t pointerOffset = 0;
};

class Kernel : public Object<Kernel, _cl_kernel, CL_INVALID_KERNEL> {
public:
  Kernel(std::shared_ptr<Program> program, std::shared_ptr<runtime::Kernel> code);
  ~Kernel();

  const clast::Kernel &reflection() const { return code->reflection(); }
  const Context &context() const { return *program->context; }

  const std::shared_ptr<Program> program;
  const std::shared_ptr<runtime::Kernel> code;
  /// Not guarded: OpenCL leaves it to the application to set arguments from one thread at a time.
  std::vector<KernelArgument> arguments;
};

/// clGetKernelSuggestedLocalWorkSizeKHR, which the ICD loader's table has no place for.
void *suggestedLocalSizeEntry();

} // namespace clast::opencl
