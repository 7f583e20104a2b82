#pragma once

#include "runtime/module.h"
#include "spirv/image_formats.h"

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
  /// The launch has images, and none lives in a buffer. The specialization constants imply this.
  bool onlyPlainImages = false;
  /// The sets and bindings that hold the address of a buffer too large for them.
  std::set<std::pair<uint32_t, uint32_t>> indirectBuffers;
  spirv::ImageFormats imageFormats;

  auto operator<=>(const PipelineKey &) const = default;
};

/// It lives for as long as a launch uses it, though its kernel may have dropped it.
using Pipeline = std::shared_ptr<const Owned<VkPipeline>>;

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

/// An entry point of a module, with its layout and the pipelines that it used last.
class Kernel {
public:
  /// `variant` is the kernel's faster form, if it has one.
  static Outcome<std::unique_ptr<Kernel>> create(Module &module, const clast::Kernel &reflection,
                                                 const clast::Kernel *variant = nullptr);
  Kernel(Module &module, const clast::Kernel &reflection, KernelInterface interface)
      : owner(module), about(reflection), resources(std::move(interface)) {}

  Module &module() const { return owner; }
  const clast::Kernel &reflection() const { return about; }

  /// The name that its source gave it, which a variant shares.
  const std::string &name() const { return about.variantOf.empty() ? about.name : about.variantOf; }

  // For the rest of the runtime.
  Kernel *variant() const { return faster.get(); }
  const KernelInterface &interface() const { return resources; }
  VkPipelineLayout layout() const { return pipelineLayout; }
  VkDescriptorSetLayout setLayout(uint32_t set) const { return setLayouts[set]; }
  bool isPushed(uint32_t set) const { return set == pushedSet; }
  bool hasLinearLiteralSampler() const;
  Outcome<Pipeline> pipeline(const PipelineKey &key);

  static constexpr size_t mostPipelines = 64;

private:
  struct KeptPipeline {
    Pipeline pipeline;
    uint64_t lastUse = 0;
  };

  Status createLayout();
  Outcome<Owned<VkPipeline>> createPipeline(const PipelineKey &key, VkPipelineCache cache);
  Outcome<Owned<VkPipeline>> createPipelineThroughDisk(const PipelineKey &key);

  Module &owner;
  const clast::Kernel &about;
  KernelInterface resources;
  std::unique_ptr<Kernel> faster;
  uint32_t pushedSet = UINT32_MAX;
  std::vector<Owned<VkDescriptorSetLayout>> setLayouts;
  Owned<VkPipelineLayout> pipelineLayout;
  mutable std::once_flag samplersChecked;
  mutable bool filtersLinearly = false;
  std::mutex mutex;
  std::map<PipelineKey, KeptPipeline> pipelines;
  uint64_t uses = 0;
};

} // namespace clast::runtime
