#pragma once

#include "clast/reflection.h"
#include "runtime/buffer.h"
#include "runtime/disk_cache.h"

#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <string_view>
#include <vector>

namespace clast::runtime {

class Kernel;
struct PipelineKey;

struct ModuleOptions {
  /// It was compiled with `InterfaceOptions::regions`, which reflection shows only if a kernel
  /// reads one of the values concerned.
  bool regions = false;
};

/// A Vulkan module on a device, with its constant data and program-scope variables.
class Module : public std::enable_shared_from_this<Module> {
public:
  static Outcome<std::shared_ptr<Module>> create(Device &device, std::span<const uint32_t> words,
                                                 const ModuleOptions &options = {});
  /// For a module that does not carry its reflection.
  static Outcome<std::shared_ptr<Module>> create(Device &device, std::span<const uint32_t> words,
                                                 Reflection reflection,
                                                 const ModuleOptions &options);
  Module(Device &device, Reflection reflection);
  ~Module();

  Device &device() const { return owner; }
  /// Without the variants of kernels.
  const Reflection &reflection() const { return interface; }
  /// The result keeps the module alive.
  Outcome<std::shared_ptr<Kernel>> kernel(std::string_view name);

  // For the rest of the runtime.
  bool hasRegions() const { return regions; }
  /// It has loops, and the device cuts long ones.
  bool mayLoseLoops() const { return loopsMayBeCut; }
  bool usesSubgroups() const { return subgroups; }
  bool observesSubgroups(const clast::Kernel &kernel);
  const Digest &digest() const { return codeDigest; }
  const std::shared_ptr<Buffer> &constants() const { return constantBuffer; }
  const std::shared_ptr<Buffer> &variables() const { return variableBuffer; }
  /// The code of one kernel, for one pipeline.
  /// The sets and bindings of the images and samplers that it uses.
  std::set<std::pair<uint32_t, uint32_t>> bindingsLoadedBy(std::string_view entryPoint) const;
  Outcome<Owned<VkShaderModule>> shader(const Kernel &kernel, const PipelineKey &key) const;

private:
  Status uploadData();

  Device &owner;
  Reflection interface;
  std::vector<clast::Kernel> variants;
  bool regions = false;
  bool loopsMayBeCut = false;
  bool subgroups = false;
  std::vector<uint32_t> code;
  Digest codeDigest{};
  std::shared_ptr<Buffer> constantBuffer;
  std::shared_ptr<Buffer> variableBuffer;
  std::mutex mutex;
  std::map<const clast::Kernel *, bool> subgroupObservers;
  std::map<std::string_view, std::unique_ptr<Kernel>> kernels;
};

} // namespace clast::runtime
