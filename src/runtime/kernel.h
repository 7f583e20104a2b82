#pragma once

#include "runtime/module.h"

#include <compare>
#include <map>
#include <mutex>
#include <set>
#include <vector>

namespace clast::runtime {

/// All that tells one of a kernel's pipelines from another.
struct PipelineKey {
  /// Values by SpecId.
  std::map<uint32_t, uint32_t> specConstants;
  /// No two buffer arguments of the launch overlap.
  bool distinctBuffers = false;
  /// The launch has images, and none lives in a buffer. The specialization constants imply this.
  bool onlyPlainImages = false;
  /// The sets and bindings that hold the address of a buffer too large for them.
  std::set<std::pair<uint32_t, uint32_t>> indirectBuffers;

  auto operator<=>(const PipelineKey &) const = default;
};

/// A buffer of argument values that the host makes for each launch.
struct ValueBuffer {
  DescriptorBinding descriptor;
  VkDescriptorType type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
  uint32_t size = 0;
};

/// The Vulkan resources that a kernel's reflection asks for.
struct KernelInterface {
  /// By set number.
  std::vector<std::vector<VkDescriptorSetLayoutBinding>> sets;
  std::vector<ValueBuffer> valueBuffers;
  uint32_t pushConstantSize = 0;
  /// Where the kernel reports its status, if it can fail.
  std::optional<DescriptorBinding> status;

  /// An index into `valueBuffers`, or their number if none is bound there.
  size_t valueBufferAt(DescriptorBinding where) const;
  uint32_t descriptorsIn(uint32_t set) const;
};

/// Fails if the kernel needs more than the device has.
Outcome<KernelInterface> describeInterface(const Module &module, const clast::Kernel &kernel);

VkDescriptorType descriptorTypeOf(ArgumentKind kind);
VkDescriptorType descriptorTypeOf(ModuleBufferBinding::Kind kind);
/// The length of the array at an argument's binding.
uint32_t descriptorCountOf(const clast::Kernel &kernel, const Argument &argument);
/// Of the texel buffer that stands beside an image argument that may be flat.
VkDescriptorType flatDescriptorTypeOf(ArgumentKind imageKind);

/// An entry point of a module, with its layout and the pipelines made so far.
class Kernel {
public:
  static Outcome<std::unique_ptr<Kernel>> create(Module &module, const clast::Kernel &reflection);
  Kernel(Module &module, const clast::Kernel &reflection, KernelInterface interface)
      : owner(module), about(reflection), resources(std::move(interface)) {}

  Module &module() const { return owner; }
  const clast::Kernel &reflection() const { return about; }

  // For the rest of the runtime.
  const KernelInterface &interface() const { return resources; }
  VkPipelineLayout layout() const { return pipelineLayout; }
  VkDescriptorSetLayout setLayout(uint32_t set) const { return setLayouts[set]; }
  bool isPushed(uint32_t set) const { return set == pushedSet; }
  Outcome<VkPipeline> pipeline(const PipelineKey &key);

private:
  Status createLayout();
  Outcome<Owned<VkPipeline>> createPipeline(const PipelineKey &key, VkPipelineCache cache);
  Outcome<Owned<VkPipeline>> createPipelineThroughDisk(const PipelineKey &key);

  Module &owner;
  const clast::Kernel &about;
  KernelInterface resources;
  uint32_t pushedSet = UINT32_MAX;
  std::vector<Owned<VkDescriptorSetLayout>> setLayouts;
  Owned<VkPipelineLayout> pipelineLayout;
  std::mutex mutex;
  std::map<PipelineKey, Owned<VkPipeline>> pipelines;
};

} // namespace clast::runtime
