#pragma once

#include "apps/opencl/context.h"
#include "apps/opencl/program_binary.h"
#include "runtime/module.h"

#include <atomic>
#include <map>

namespace clast::opencl {

/// What the last build, compile or link left.
struct Build {
  cl_build_status status = CL_BUILD_NONE;
  std::string options;
  std::string log;
  /// Source was built with options, and -cl-kernel-arg-info was not among them.
  bool hidesArgumentInfo = false;
  ProgramBinary binary;
  /// For an executable.
  std::shared_ptr<runtime::Module> module;
};

runtime::Outcome<std::shared_ptr<runtime::Module>> loadModule(const Device &device,
                                                              std::string_view code);

class Program : public Object<Program, _cl_program, CL_INVALID_PROGRAM> {
public:
  enum class Origin { Source, Il, Binary, Link };

  using Builds = std::map<const Device *, std::shared_ptr<const Build>>;

  Program(std::shared_ptr<Context> context, Devices devices, Origin origin, std::string input = {});

  /// An empty one, if there was none for that device.
  std::shared_ptr<const Build> build(const Device &device) const;
  /// Marks their builds as in progress, unless one is, or kernels are attached. Gives the last
  /// ones.
  Checked<Builds> beginBuilds(const Devices &chosen);
  void setBuild(const Device &device, Build build);
  /// Of the kernels that any device has.
  Checked<std::vector<std::string>> kernelNames() const;

  std::map<uint32_t, uint64_t> specConstants() const;
  void setSpecConstant(uint32_t id, uint64_t bits);

  const std::shared_ptr<Context> context;
  const Devices devices;
  const Origin origin;
  /// The source or the IL.
  const std::string input;
  std::atomic<unsigned> kernelCount = 0;

private:
  mutable std::mutex mutex;
  Builds builds;
  std::map<uint32_t, uint64_t> specValues;
};

} // namespace clast::opencl
