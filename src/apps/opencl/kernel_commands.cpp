#include "apps/opencl/kernel.h"
#include "apps/opencl/memory_uses.h"
#include "support/os/write_signals.h"
#include "support/text.h"

#include <algorithm>
#include <cstdio>

namespace clast::opencl {
namespace {

/// An argument whose memory object has been released counts as unset.
Checked<runtime::ArgumentValue> currentValue(const KernelArgument &argument,
                                             const Argument &parameter, Device &device,
                                             MemoryUses &uses) {
  using Value = runtime::ArgumentValue;
  if (std::shared_ptr<SharedAllocation> allocation = argument.allocation.lock()) {
    if (allocation->home != &device)
      return ApiError{CL_INVALID_OPERATION, "argument " + inQuotes(parameter.name) +
                                                " points into another device's SVM or USM"};
    return Value(allocation->asArgument(argument.pointerOffset));
  }
  std::shared_ptr<Memory> memory = argument.memory ? argument.memory->lock() : nullptr;
  if (!memory)
    return argument.value;
  CLAST_TRY_ASSIGN(const Storage *storage, memory->storageOn(device));
  uses.pass(*memory, *storage, parameter);
  return storage->image ? Value(storage->image)
                        : Value(memory->asArgument(*storage, argument.pointerOffset));
}

Checked<runtime::Launch> prepare(CommandQueue &queue, const Kernel &kernel,
                                 const runtime::Range &range, MemoryUses &uses) {
  Context &context = *queue.context;
  CLAST_TRY_ASSIGN(auto code, kernel.codeFor(queue.device));
  const clast::Kernel &about = code->reflection();
  if (about.reachesAnyBuffer) {
    if (&queue.device != &context.firstDevice() && context.allocations.hasCommon())
      return ApiError{CL_INVALID_OPERATION,
                      "kernel " + inQuotes(about.name) +
                          " may follow a pointer into SVM or host USM, which only the context's "
                          "first device can reach; give this device a context of its own"};
    uses.reachAnyBuffer(context);
  }
  std::vector<runtime::ArgumentValue> values(kernel.arguments.size());
  for (size_t index = 0; index < values.size(); ++index) {
    CLAST_TRY_ASSIGN(values[index], currentValue(kernel.arguments[index], about.arguments[index],
                                                 queue.device, uses));
  }
  CLAST_TRY_ASSIGN(auto launch, runtime::prepareLaunch(std::move(code), std::move(values), range));
  return launch;
}

void print(std::string_view text) {
  os::NoWriteSignals quiet;
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

Status enqueueRange(CommandQueue &queue, Kernel &kernel, cl_command_type type,
                    const runtime::Range &range, const Events &events) {
  CLAST_TRY_ASSIGN(CommandRequest request, requestLaunch(queue, kernel, range));
  request.type = type;
  return queue.enqueue(std::move(request), events);
}

Status enqueueKernel(CommandQueue &queue, Kernel &kernel, cl_uint dimensions, const size_t *offset,
                     const size_t *global, const size_t *local, Events events) {
  CLAST_TRY_ASSIGN(runtime::Range range,
                   readRange(queue.device.adapter(), dimensions, offset, global, local));
  return enqueueRange(queue, kernel, CL_COMMAND_NDRANGE_KERNEL, range, events);
}

Status enqueueTask(CommandQueue &queue, Kernel &kernel, Events events) {
  return enqueueRange(queue, kernel, CL_COMMAND_TASK, {.localSize = {{1, 1, 1}}}, events);
}

Status suggestLocalSize(CommandQueue &queue, Kernel &kernel, cl_uint dimensions,
                        const size_t *offset, const size_t *global, size_t *local) {
  const runtime::Adapter &adapter = queue.device.adapter();
  CLAST_REQUIRE(&kernel.context() == queue.context.get(), CL_INVALID_CONTEXT);
  CLAST_TRY_ASSIGN(runtime::Range range, readRange(adapter, dimensions, offset, global, nullptr));
  CLAST_REQUIRE(std::ranges::count(range.globalSize, 0) == 0, CL_INVALID_GLOBAL_WORK_SIZE);
  CLAST_REQUIRE(local, CL_INVALID_VALUE);
  CLAST_TRY_ASSIGN(auto code, kernel.codeFor(queue.device));
  CLAST_TRY_ASSIGN(runtime::Size3 size,
                   runtime::chooseLocalSize(range, code->reflection(), adapter));
  std::copy_n(size.begin(), dimensions, local);
  return {};
}

} // namespace

Checked<runtime::Range> readRange(const runtime::Adapter &adapter, cl_uint dimensions,
                                  const size_t *offset, const size_t *global, const size_t *local) {
  CLAST_REQUIRE(dimensions >= 1 && dimensions <= 3, CL_INVALID_WORK_DIMENSION);
  runtime::Range range{dimensions};
  if (local)
    range.localSize = {1, 1, 1};
  for (cl_uint axis = 0; axis < dimensions; ++axis) {
    range.globalSize[axis] = global ? global[axis] : 0;
    range.globalOffset[axis] = offset ? offset[axis] : 0;
    CLAST_REQUIRE(range.globalOffset[axis] <= SIZE_MAX - range.globalSize[axis],
                  CL_INVALID_GLOBAL_OFFSET);
    if (local) {
      CLAST_REQUIRE(local[axis] <= adapter.limits().maxComputeWorkGroupSize[axis],
                    CL_INVALID_WORK_ITEM_SIZE);
      (*range.localSize)[axis] = local[axis];
    }
  }
  return range;
}

Checked<CommandRequest> requestLaunch(CommandQueue &queue, const Kernel &kernel,
                                      const runtime::Range &range) {
  const Context &context = *queue.context;
  CLAST_REQUIRE(&kernel.context() == &context, CL_INVALID_CONTEXT);
  MemoryUses uses(queue.device);
  Checked<runtime::Launch> launch = prepare(queue, kernel, range, uses);
  if (!launch)
    return context.report(launch.error());
  launch->onPrint = print;
  std::vector<KernelFaults> faults;
  if (launch->kernel->interface().status) {
    const KernelFaults &kept = faults.emplace_back(std::make_shared<KernelFaults::element_type>());
    launch->onFaults = [kept](const runtime::LaunchFaults &found) { *kept = found; };
  }
  const clast::Kernel &about = launch->kernel->reflection();
  // Such a kernel may later reach a buffer that needs copies.
  const bool mayNeedCopies =
      about.reachesAnyBuffer && (context.hasSeveralDevices() || context.sharesHostMemory());
  // A recording would hold a private buffer of each of its launches for good.
  const bool needsHost =
      !faults.empty() || about.usesPrintf || about.privateBufferBytes != 0 || mayNeedCopies;
  CommandRequest request = std::move(uses).request(
      CL_COMMAND_NDRANGE_KERNEL,
      [prepared = std::move(*launch)](runtime::Queue &device) { return device.launch(prepared); });
  request.faults = std::move(faults);
  request.staysOnDevice &= !needsHost;
  return request;
}

void addKernelCommands(DispatchTable &table) {
  CLAST_ENTRY(clGetKernelSuggestedLocalWorkSize, suggestLocalSize);
  CLAST_ENTRY(clSetKernelArg, setKernelArgument);
  CLAST_ENTRY(clEnqueueNDRangeKernel, enqueueKernel);
  CLAST_ENTRY(clEnqueueTask, enqueueTask);
}

} // namespace clast::opencl
