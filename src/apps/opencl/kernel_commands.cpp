#include "apps/opencl/kernel.h"
#include "apps/opencl/mirrors.h"
#include "apps/opencl/sampler.h"
#include "support/os/write_signals.h"

#include <algorithm>
#include <cstdio>
#include <cstring>

namespace clast::opencl {
namespace {

using runtime::ValueClass;

/// A handle as clSetKernelArg gets it: by address, and perhaps unaligned.
template <class Handle> Checked<Handle> readHandle(size_t size, const void *value) {
  Handle handle = nullptr;
  CLAST_REQUIRE(size == sizeof(void *), CL_INVALID_ARG_SIZE);
  if (value)
    std::memcpy(&handle, value, size);
  return handle;
}

Checked<KernelArgument> bufferArgument(const Kernel &kernel, size_t size, const void *value) {
  CLAST_TRY_ASSIGN(cl_mem handle, readHandle<cl_mem>(size, value));
  if (!handle)
    return KernelArgument{runtime::BufferRange()};
  Memory *buffer = Memory::find(handle);
  CLAST_REQUIRE(buffer && buffer->isBuffer() && buffer->context.get() == &kernel.context(),
                CL_INVALID_MEM_OBJECT);
  return KernelArgument{{}, buffer->weak_from_this()};
}

/// A name that is not one of OpenCL C's, such as a typedef's, says nothing against any image.
bool fitsTypeName(std::string_view name, cl_mem_object_type type) {
  static constexpr std::pair<std::string_view, cl_mem_object_type> known[] = {
      {"image1d_t", CL_MEM_OBJECT_IMAGE1D},
      {"image1d_buffer_t", CL_MEM_OBJECT_IMAGE1D_BUFFER},
      {"image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY},
      {"image2d_t", CL_MEM_OBJECT_IMAGE2D},
      {"image2d_depth_t", CL_MEM_OBJECT_IMAGE2D},
      {"image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY},
      {"image2d_array_depth_t", CL_MEM_OBJECT_IMAGE2D_ARRAY},
      {"image3d_t", CL_MEM_OBJECT_IMAGE3D}};
  for (auto [knownName, knownType] : known)
    if (name == knownName)
      return type == knownType;
  return true;
}

Checked<KernelArgument> imageArgument(const Kernel &kernel, const Argument &parameter, size_t size,
                                      const void *value) {
  CLAST_REQUIRE(value, CL_INVALID_ARG_VALUE);
  CLAST_TRY_ASSIGN(cl_mem handle, readHandle<cl_mem>(size, value));
  Memory *image = Memory::find(handle);
  CLAST_REQUIRE(image && image->image && image->context.get() == &kernel.context() &&
                    (!parameter.info || fitsTypeName(parameter.info->typeName, image->type)),
                CL_INVALID_MEM_OBJECT);
  bool written = parameter.kind == ArgumentKind::StorageImage ||
                 parameter.kind == ArgumentKind::StorageTexelBuffer;
  CLAST_REQUIRE(!(image->flags & (written ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY)),
                CL_INVALID_ARG_VALUE);
  return KernelArgument{{}, image->weak_from_this()};
}

Checked<KernelArgument> readArgument(const Kernel &kernel, const Argument &parameter, size_t size,
                                     const void *value) {
  switch (runtime::valueClassOf(parameter.kind)) {
  case ValueClass::Buffer: return bufferArgument(kernel, size, value);
  case ValueClass::Image: return imageArgument(kernel, parameter, size, value);
  case ValueClass::Local:
    CLAST_REQUIRE(!value, CL_INVALID_ARG_VALUE);
    CLAST_REQUIRE(size != 0, CL_INVALID_ARG_SIZE);
    return KernelArgument{runtime::LocalMemory{size}};
  case ValueClass::Sampler: {
    CLAST_TRY_ASSIGN(cl_sampler handle, readHandle<cl_sampler>(size, value));
    Sampler *sampler = Sampler::find(handle);
    CLAST_REQUIRE(sampler, CL_INVALID_SAMPLER);
    return KernelArgument{sampler->state()};
  }
  case ValueClass::Bytes: break;
  }
  CLAST_REQUIRE(value, CL_INVALID_ARG_VALUE);
  CLAST_REQUIRE(size == parameter.size, CL_INVALID_ARG_SIZE);
  const auto *bytes = static_cast<const uint8_t *>(value);
  return KernelArgument{runtime::ValueBytes(bytes, bytes + size)};
}

Status setKernelArgument(Kernel &kernel, cl_uint index, size_t size, const void *value) {
  CLAST_REQUIRE(index < kernel.arguments.size(), CL_INVALID_ARG_INDEX);
  CLAST_TRY_ASSIGN(kernel.arguments[index],
                   readArgument(kernel, kernel.reflection().arguments[index], size, value));
  return {};
}

/// An argument whose memory object has been released counts as unset.
std::vector<runtime::ArgumentValue> currentValues(const Kernel &kernel, CommandRequest &request) {
  std::vector<runtime::ArgumentValue> values;
  values.reserve(kernel.arguments.size());
  for (const KernelArgument &argument : kernel.arguments) {
    std::shared_ptr<Memory> memory = argument.memory ? argument.memory->lock() : nullptr;
    if (std::shared_ptr<SharedAllocation> allocation = argument.allocation.lock())
      values.emplace_back(allocation->asArgument(argument.pointerOffset));
    else if (!memory)
      values.push_back(argument.value);
    else if (memory->image)
      values.emplace_back(memory->image);
    else
      values.emplace_back(memory->asArgument(argument.pointerOffset));
    if (memory)
      request.objects.push_back(std::move(memory));
  }
  return values;
}

Mirrors mirrorsOf(const Kernel &kernel) {
  Mirrors mirrors;
  if (kernel.reflection().reachesAnyBuffer)
    mirrors.reachAnyBuffer(*kernel.program->context);
  for (const Argument &parameter : kernel.reflection().arguments) {
    const KernelArgument &argument = kernel.arguments[parameter.ordinal];
    if (std::shared_ptr<Memory> memory = argument.memory ? argument.memory->lock() : nullptr)
      mirrors.pass(*memory, parameter);
  }
  return mirrors;
}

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

void print(std::string_view text) {
  os::NoWriteSignals quiet;
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

Status enqueueRange(CommandQueue &queue, Kernel &kernel, cl_command_type type,
                    const runtime::Range &range, const Events &events) {
  CLAST_REQUIRE(&kernel.context() == queue.context.get(), CL_INVALID_CONTEXT);
  CommandRequest request{type};
  auto launch = runtime::prepareLaunch(kernel.code, currentValues(kernel, request), range);
  if (!launch)
    return queue.context->report(toApiError(launch.error()));
  launch->onPrint = print;
  if (kernel.code->interface().status) {
    request.faults = std::make_shared<KernelFaults::element_type>();
    launch->onFaults = [kept = request.faults](const runtime::LaunchFaults &faults) {
      *kept = faults;
    };
  }
  request.work = mirrorsOf(kernel).around(
      [prepared = std::move(*launch)](runtime::Queue &device) { return device.launch(prepared); });
  return queue.enqueue(std::move(request), events);
}

Status enqueueKernel(CommandQueue &queue, Kernel &kernel, cl_uint dimensions, const size_t *offset,
                     const size_t *global, const size_t *local, Events events) {
  CLAST_TRY_ASSIGN(runtime::Range range,
                   readRange(queue.context->device.adapter(), dimensions, offset, global, local));
  return enqueueRange(queue, kernel, CL_COMMAND_NDRANGE_KERNEL, range, events);
}

Status enqueueTask(CommandQueue &queue, Kernel &kernel, Events events) {
  return enqueueRange(queue, kernel, CL_COMMAND_TASK, {.localSize = {{1, 1, 1}}}, events);
}

Status suggestLocalSize(CommandQueue &queue, Kernel &kernel, cl_uint dimensions,
                        const size_t *offset, const size_t *global, size_t *local) {
  const runtime::Adapter &adapter = queue.context->device.adapter();
  CLAST_REQUIRE(&kernel.context() == queue.context.get(), CL_INVALID_CONTEXT);
  CLAST_TRY_ASSIGN(runtime::Range range, readRange(adapter, dimensions, offset, global, nullptr));
  CLAST_REQUIRE(std::ranges::count(range.globalSize, 0) == 0, CL_INVALID_GLOBAL_WORK_SIZE);
  CLAST_REQUIRE(local, CL_INVALID_VALUE);
  CLAST_TRY_ASSIGN(runtime::Size3 size,
                   runtime::chooseLocalSize(range, kernel.reflection(), adapter));
  std::copy_n(size.begin(), dimensions, local);
  return {};
}

} // namespace

void *suggestedLocalSizeEntry() {
  struct {
    clGetKernelSuggestedLocalWorkSizeKHR_fn clGetKernelSuggestedLocalWorkSizeKHR = nullptr;
  } table;
  CLAST_ENTRY(clGetKernelSuggestedLocalWorkSizeKHR, suggestLocalSize);
  return reinterpret_cast<void *>(table.clGetKernelSuggestedLocalWorkSizeKHR);
}

void addKernelCommands(cl_icd_dispatch &table) {
  CLAST_ENTRY(clSetKernelArg, setKernelArgument);
  CLAST_ENTRY(clEnqueueNDRangeKernel, enqueueKernel);
  CLAST_ENTRY(clEnqueueTask, enqueueTask);
}

} // namespace clast::opencl
