#include "runtime/module.h"

#include "options/workarounds.h"
#include "runtime/narrow_addresses.h"
#include "runtime/queue.h"
#include "runtime/requirements.h"
#include "spirv/fences.h"
#include "spirv/indirect_buffers.h"
#include "spirv/status_report.h"
#include "spirv/tailor.h"

#include <algorithm>
#include <cstring>

namespace clast::runtime {

Module::Module(Device &device, Reflection reflection)
    : owner(device), interface(std::move(reflection)) {}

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
  // The workaround "report-cut-loops".
  if (device.loopCap() != 0)
    if (Result<std::vector<spirv::Instruction>> instructions = spirv::parse(words))
      module->loopsMayBeCut =
          std::ranges::count(*instructions, spv::OpLoopMerge, &spirv::Instruction::opcode) != 0;
  CLAST_TRY(module->uploadData());
  return module;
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
    CLAST_TRY_ASSIGN(kernel, Kernel::create(*this, *found));
  }
  return std::shared_ptr<Kernel>(shared_from_this(), kernel.get());
}

Outcome<Owned<VkShaderModule>> Module::shader(const Kernel &kernel, const PipelineKey &key) const {
  Result<spirv::Words> words = spirv::extractEntryPoint(code, kernel.reflection().name);
  if (words && target::applies(owner.adapter().workarounds, "drop-fences"))
    words = spirv::dropFences(*words);
  if (words && key.distinctBuffers)
    words = spirv::assumeDistinctBuffers(*words);
  if (words && key.onlyPlainImages)
    words = spirv::dropTexelBufferWrites(*words);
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
