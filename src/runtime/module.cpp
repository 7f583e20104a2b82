#include "runtime/module.h"

#include "options/workarounds.h"
#include "runtime/declared_formats.h"
#include "runtime/narrow_addresses.h"
#include "runtime/queue.h"
#include "runtime/requirements.h"
#include "spirv/denormals/emulation.h"
#include "spirv/fences.h"
#include "spirv/indirect_buffers.h"
#include "spirv/status_report.h"
#include "spirv/tailor.h"
#include "spirv/usage.h"

#include <algorithm>
#include <cstring>

namespace clast::runtime {
namespace {

/// A launch's arguments are checked against the kernel alone, and a module may be anyone's.
bool takeSameArguments(const clast::Kernel &kernel, const clast::Kernel &variant) {
  return variant.localMemorySize <= kernel.localMemorySize &&
         variant.maxBufferSize == kernel.maxBufferSize &&
         std::ranges::equal(kernel.arguments, variant.arguments,
                            [](const Argument &first, const Argument &second) {
                              return first.kind == second.kind && first.size == second.size &&
                                     first.elementSize == second.elementSize;
                            });
}

} // namespace

Module::Module(Device &device, Reflection reflection)
    : owner(device), interface(std::move(reflection)) {
  auto isVariant = [](const clast::Kernel &kernel) { return !kernel.variantOf.empty(); };
  std::ranges::copy_if(interface.kernels, std::back_inserter(variants), isVariant);
  std::erase_if(interface.kernels, isVariant);
}

Module::~Module() = default;

Outcome<std::shared_ptr<Module>> Module::create(Device &device, std::span<const uint32_t> words,
                                                const ModuleOptions &options) {
  Result<Reflection> reflection = reflect(words);
  if (!reflection)
    return Failure{Fault::InvalidModule, reflection.error().message};
  return create(device, words, std::move(*reflection), options);
}

Outcome<std::shared_ptr<Module>> Module::create(Device &device, std::span<const uint32_t> words,
                                                Reflection reflection,
                                                const ModuleOptions &options) {
  CLAST_TRY(checkRequirements(words, device.adapter()));
  auto module = std::make_shared<Module>(device, std::move(reflection));
  module->code = {words.begin(), words.end()};
  module->codeDigest = digestOf(bytesOf(module->code));
  module->regions =
      options.regions || module->interface.specConstants.rangeHighWords ||
      std::ranges::any_of(module->interface.pushConstants, [](const PushConstant &constant) {
        return constant.kind == PushConstantKind::RegionOffset ||
               constant.kind == PushConstantKind::RegionGroupOffset;
      });
  module->subgroups = module->interface.specConstants.maxSubgroupSize || needsSubgroups(words);
  // The workaround "report-cut-loops".
  if (device.loopCap() != 0)
    if (Result<std::vector<spirv::Instruction>> instructions = spirv::parse(words))
      module->loopsMayBeCut =
          std::ranges::count(*instructions, spv::OpLoopMerge, &spirv::Instruction::opcode) != 0;
  CLAST_TRY(module->uploadData());
  return module;
}

bool Module::observesSubgroups(const clast::Kernel &kernel) {
  std::lock_guard lock(mutex);
  auto [known, isNew] = subgroupObservers.try_emplace(&kernel, subgroups);
  if (isNew && subgroups)
    if (Result<spirv::Words> own = spirv::extractEntryPoint(code, kernel.name))
      known->second =
          spirv::observesSubgroups(*spirv::parse(*own), interface.specConstants.maxSubgroupSize);
  return known->second;
}

Status Module::uploadData() {
  if (interface.constants) {
    const std::vector<uint8_t> &bytes = interface.constants->bytes;
    CLAST_TRY_ASSIGN(constantBuffer, Buffer::create(owner, bytes.size()));
    CLAST_TRY(owner.queue().write(constantBuffer, bytes.data()));
  }
  if (!interface.variables)
    return {};
  std::vector<uint8_t> bytes = interface.variables->bytes;
  CLAST_TRY_ASSIGN(variableBuffer, Buffer::create(owner, bytes.size()));
  for (const Relocation &relocation : interface.relocations) {
    uint64_t address = variableBuffer->address() + relocation.objectOffset;
    if (relocation.pointerSize == sizeof(uint32_t)) {
      Outcome<uint32_t> narrow = owner.narrowAddresses().of(variableBuffer);
      if (!narrow)
        return narrow.error();
      address = *narrow + relocation.objectOffset;
    }
    if (relocation.pointerSize > sizeof address ||
        uint64_t{relocation.pointerOffset} + relocation.pointerSize > bytes.size())
      return Failure{Fault::InvalidModule, "a relocation lies outside the program's variables"};
    std::memcpy(bytes.data() + relocation.pointerOffset, &address, relocation.pointerSize);
  }
  return owner.queue().write(variableBuffer, bytes.data());
}

Outcome<std::shared_ptr<Kernel>> Module::kernel(std::string_view name) {
  auto found = std::ranges::find(interface.kernels, name, &clast::Kernel::name);
  if (found == interface.kernels.end())
    return Failure{Fault::InvalidArgument, "there is no kernel named '" + std::string(name) + "'"};
  std::lock_guard lock(mutex);
  std::unique_ptr<Kernel> &kernel = kernels[found->name];
  if (!kernel) {
    auto variant = std::ranges::find(variants, name, &clast::Kernel::variantOf);
    const bool fits = variant != variants.end() && takeSameArguments(*found, *variant);
    CLAST_TRY_ASSIGN(kernel, Kernel::create(*this, *found, fits ? &*variant : nullptr));
  }
  return std::shared_ptr<Kernel>(shared_from_this(), kernel.get());
}

std::set<std::pair<uint32_t, uint32_t>>
Module::bindingsLoadedBy(std::string_view entryPoint) const {
  Result<spirv::Words> words = spirv::extractEntryPoint(code, entryPoint);
  return spirv::loadedBindings(*spirv::parse(words ? *words : code));
}

Outcome<Owned<VkShaderModule>> Module::shader(const Kernel &kernel, const PipelineKey &key) const {
  Result<spirv::Words> words = spirv::extractEntryPoint(code, kernel.reflection().name);
  if (words && target::applies(owner.adapter().workarounds, "drop-fences"))
    words = spirv::dropFences(*words);
  if (words && owner.emulatesDoubleDenormals())
    words = spirv::emulateDoubleDenormals(*words, owner.features().doublePrecision);
  if (words && key.onlyPlainImages)
    words = spirv::dropTexelBufferWrites(*words);
  if (auto can = formatlessAccessOf(owner.adapter()); words && !(can.read && can.write))
    words = spirv::declareImageFormats(*words, key.imageFormats, can);
  if (words && !key.indirectBuffers.empty())
    words = spirv::makeBuffersIndirect(*words, key.indirectBuffers);
  if (const auto &status = kernel.interface().status; words && status)
    words = spirv::addStatusReport(
        *words,
        {status->set, status->binding, kernel.reflection().mayFail ? statusVariableName : "",
         loopsMayBeCut ? static_cast<uint32_t>(LaunchFault::CutLoop) : 0});
  if (!words)
    return Failure{Fault::InvalidModule, words.error().message};
  VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                .codeSize = words->size() * sizeof(uint32_t),
                                .pCode = words->data()};
  return owner.create(owner.vk().CreateShaderModule, owner.vk().DestroyShaderModule, info,
                      "load a module");
}

} // namespace clast::runtime
