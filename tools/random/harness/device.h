#pragma once

#include "generator/generator.h"

#include <clast/result.h>

#include <CL/cl.h>

namespace clast::random {

/// All that a device needs to build and run a program.
struct Job {
  /// OpenCL C, or a SPIR-V module.
  std::string code;
  bool isSpirv = false;
  std::string options;
  Workload workload;
};

/// For each argument, what a Buffer holds afterwards; nothing for the other kinds.
using Buffers = std::vector<std::vector<uint8_t>>;

struct Description {
  std::string name;
  bool isClast = false;
  Dialect dialect;
};

class Device {
public:
  /// The first device whose platform's and own name contain `wanted`.
  static Result<Device> open(const std::string &wanted);

  Description describe() const;
  Result<Buffers> run(const Job &job);

private:
  template <class T> using Handle = std::unique_ptr<std::remove_pointer_t<T>, cl_int (*)(T)>;

  explicit Device(cl_device_id device);
  Result<Handle<cl_program>> build(const Job &job) const;
  Result<std::vector<Handle<cl_mem>>> makeBuffers(const Workload &workload);
  Result<Handle<cl_event>> enqueue(cl_program program, const Launch &launch,
                                   const Workload &workload,
                                   const std::vector<Handle<cl_mem>> &buffers);

  cl_device_id device;
  Handle<cl_context> context;
  Handle<cl_command_queue> queue;
};

} // namespace clast::random
