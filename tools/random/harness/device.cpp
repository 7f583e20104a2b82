#include "harness/device.h"

#include "support/try.h"

#include <condition_variable>
#include <mutex>
#include <utility>

namespace clast::random {
namespace {

/// What the driver tells the context's callback, from any of its threads.
class DriverMessages {
public:
  void add(const char *message) {
    std::lock_guard lock(mutex);
    text += std::string("\n") + message;
    arrived.notify_all();
  }

  /// Waits this long for the first.
  std::string take(std::chrono::seconds patience) {
    std::unique_lock lock(mutex);
    arrived.wait_for(lock, patience, [&] { return !text.empty(); });
    return std::exchange(text, {});
  }

private:
  std::string text;
  std::mutex mutex;
  std::condition_variable arrived;
} driverMessages;

void noteMessage(const char *message, const void *, size_t, void *) { driverMessages.add(message); }

Result<void> check(cl_int status, const std::string &call) {
  if (status == CL_SUCCESS)
    return {};
  // The cause of a failed launch may be told after its event has failed.
  return Error{call + " gave error " + std::to_string(status) +
               driverMessages.take(std::chrono::seconds(2))};
}

template <class Query, class... Keys> std::string bytesOf(Query query, Keys... keys) {
  size_t size = 0;
  query(keys..., 0, nullptr, &size);
  std::string bytes(size, '\0');
  query(keys..., size, bytes.data(), nullptr);
  return bytes;
}

template <class... Arguments> std::string textOf(Arguments... arguments) {
  return bytesOf(arguments...).c_str();
}

std::string nameOf(cl_device_id device) {
  cl_platform_id platform = nullptr;
  clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, nullptr);
  return textOf(clGetPlatformInfo, platform, CL_PLATFORM_NAME) + ": " +
         textOf(clGetDeviceInfo, device, CL_DEVICE_NAME);
}

} // namespace

Result<Device> Device::open(const std::string &wanted) {
  cl_uint count = 0;
  clGetPlatformIDs(0, nullptr, &count);
  std::vector<cl_platform_id> platforms(count);
  clGetPlatformIDs(count, platforms.data(), nullptr);
  for (cl_platform_id platform : platforms) {
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS)
      continue;
    std::vector<cl_device_id> devices(count);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, devices.data(), nullptr);
    for (cl_device_id id : devices)
      if (nameOf(id).find(wanted) != std::string::npos)
        if (Device device(id); device.queue)
          return device;
  }
  return Error{"no OpenCL device that matches '" + wanted + "' can be opened"};
}

Device::Device(cl_device_id device)
    : device(device), context(clCreateContext(nullptr, 1, &device, noteMessage, nullptr, nullptr),
                              clReleaseContext),
      queue(clCreateCommandQueueWithProperties(context.get(), device, nullptr, nullptr),
            clReleaseCommandQueue) {}

Description Device::describe() const {
  std::string features = bytesOf(clGetDeviceInfo, device, CL_DEVICE_OPENCL_C_FEATURES) +
                         textOf(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS);
  auto has = [&](const char *name) { return features.find(name) != std::string::npos; };
  std::string name = nameOf(device);
  bool isClast = name.starts_with("Clast");
  // No query tells whether Clast's Vulkan device has addresses.
  bool hasAddresses = !isClast || build({.code = "kernel void probe(global int *out) { *out = 0; }",
                                         .options = "-physical-storage-buffers"});
  return {name,
          isClast,
          {.doubles = has("cl_khr_fp64"),
           .genericPointers = has("__opencl_c_generic_address_space"),
           .programScopeVariables = has("__opencl_c_program_scope_global_variables"),
           .c11Atomics = has("__opencl_c_atomic_order_acq_rel"),
           .subgroups = has("cl_khr_subgroup_non_uniform_vote") && has("cl_khr_subgroup_ballot") &&
                        has("cl_khr_subgroup_shuffle") &&
                        has("cl_khr_subgroup_non_uniform_arithmetic"),
           .pointersBeyondArguments = hasAddresses}};
}

Result<Device::Handle<cl_program>> Device::build(const Job &job) const {
  cl_int status = CL_SUCCESS;
  const char *code = job.code.c_str();
  Handle<cl_program> program(
      job.isSpirv ? clCreateProgramWithIL(context.get(), code, job.code.size(), &status)
                  : clCreateProgramWithSource(context.get(), 1, &code, nullptr, &status),
      clReleaseProgram);
  CLAST_TRY(check(status, "creating the program"));
  if (clBuildProgram(program.get(), 1, &device, job.options.c_str(), nullptr, nullptr))
    return Error{"the build failed\n" +
                 textOf(clGetProgramBuildInfo, program.get(), device, CL_PROGRAM_BUILD_LOG)};
  return program;
}

Result<std::vector<Device::Handle<cl_mem>>> Device::makeBuffers(const Workload &workload) {
  using enum Argument::Kind;
  std::vector<Handle<cl_mem>> buffers;
  for (Argument argument : workload.arguments) {
    cl_int status = CL_SUCCESS;
    cl_mem buffer = nullptr;
    cl_buffer_region region = {argument.origin, argument.size};
    if (argument.kind == Buffer || argument.kind == Scratch)
      buffer = clCreateBuffer(context.get(), CL_MEM_COPY_HOST_PTR, argument.bytes.size(),
                              argument.bytes.data(), &status);
    else if (argument.kind == SubBuffer)
      buffer = clCreateSubBuffer(buffers[argument.original].get(), 0, CL_BUFFER_CREATE_TYPE_REGION,
                                 &region, &status);
    buffers.emplace_back(buffer, clReleaseMemObject);
    CLAST_TRY(check(status, "creating a buffer"));
  }
  return buffers;
}

Result<Device::Handle<cl_event>> Device::enqueue(cl_program program, const Launch &launch,
                                                 const Workload &workload,
                                                 const std::vector<Handle<cl_mem>> &buffers) {
  using enum Argument::Kind;
  cl_int status = CL_SUCCESS;
  Handle<cl_kernel> kernel(clCreateKernel(program, launch.kernel.c_str(), &status),
                           clReleaseKernel);
  CLAST_TRY(check(status, "clCreateKernel"));
  for (cl_uint parameter = 0; uint32_t index : launch.arguments) {
    const Argument &argument = workload.arguments[index];
    cl_mem buffer = buffers[argument.kind == Alias ? argument.original : index].get();
    auto set = [&](size_t size, const void *value) {
      return clSetKernelArg(kernel.get(), parameter++, size, value);
    };
    status = argument.kind == Value   ? set(argument.bytes.size(), argument.bytes.data())
             : argument.kind == Local ? set(argument.bytes.size(), nullptr)
                                      : set(sizeof(cl_mem), &buffer);
    CLAST_TRY(check(status, "clSetKernelArg"));
  }
  size_t local = workload.groupSize;
  size_t global = local * workload.groupCount;
  cl_event done = nullptr;
  CLAST_TRY(check(clEnqueueNDRangeKernel(queue.get(), kernel.get(), 1, nullptr, &global, &local, 0,
                                         nullptr, &done),
                  "clEnqueueNDRangeKernel"));
  return Handle<cl_event>(done, clReleaseEvent);
}

Result<Buffers> Device::run(const Job &job) {
  driverMessages.take({});
  Result<Handle<cl_program>> program = build(job);
  if (!program)
    return program.error();
  Result<std::vector<Handle<cl_mem>>> buffers = makeBuffers(job.workload);
  if (!buffers)
    return buffers.error();
  // All are enqueued before the first wait, so the driver has to see how they depend on each other.
  std::vector<Handle<cl_event>> events;
  for (const Launch &launch : job.workload.launches) {
    Result<Handle<cl_event>> event = enqueue(program->get(), launch, job.workload, *buffers);
    if (!event)
      return event.error();
    events.push_back(std::move(*event));
  }
  for (const Handle<cl_event> &event : events) {
    cl_event handle = event.get();
    CLAST_TRY(check(clWaitForEvents(1, &handle), "the launch"));
  }
  Buffers contents(buffers->size());
  for (size_t index = 0; index < contents.size(); ++index) {
    if (job.workload.arguments[index].kind != Argument::Kind::Buffer)
      continue;
    contents[index].resize(job.workload.arguments[index].bytes.size());
    CLAST_TRY(check(clEnqueueReadBuffer(queue.get(), (*buffers)[index].get(), CL_TRUE, 0,
                                        contents[index].size(), contents[index].data(), 0, nullptr,
                                        nullptr),
                    "clEnqueueReadBuffer"));
  }
  return contents;
}

} // namespace clast::random
