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
  /// For each device that can run it. All take the same arguments.
  using Code = std::map<const Device *, std::shared_ptr<runtime::Kernel>>;

  Kernel(std::shared_ptr<Program> program, Code code);
  ~Kernel();

  /// For what is the same on all devices.
  const clast::Kernel &reflection() const { return code.begin()->second->reflection(); }
  Checked<std::shared_ptr<runtime::Kernel>> codeFor(const Device &device) const;
  std::shared_ptr<Kernel> clone() const;
  const Context &context() const { return *program->context; }

  const std::shared_ptr<Program> program;
  const Code code;
  /// Not guarded: OpenCL leaves it to the application to set arguments from one thread at a time.
  std::vector<KernelArgument> arguments;
};

// As their entry points do.
Status setKernelArgument(Kernel &kernel, cl_uint index, size_t size, const void *value);
Status setPointerArgument(Kernel &kernel, cl_uint index, const void *pointer);
Status setExecutionInfo(Kernel &kernel, cl_kernel_exec_info name, size_t size, const void *value);

Checked<runtime::Range> readRange(const runtime::Adapter &adapter, cl_uint dimensions,
                                  const size_t *offset, const size_t *global, const size_t *local);
/// A launch with the arguments that the kernel has now.
Checked<CommandRequest> requestLaunch(CommandQueue &queue, const Kernel &kernel,
                                      const runtime::Range &range);

} // namespace clast::opencl
