#include "runtime/module.h"

#include "runtime/queue.h"
#include "spirv/parser.h"

#include <algorithm>
#include <cstring>
#include <set>

namespace clast::runtime {
namespace {

/// Drivers have no use for non-semantic instructions, and older ones refuse them.
Outcome<std::vector<uint32_t>> withoutNonSemantics(std::span<const uint32_t> words) {
  Result<std::vector<spirv::Instruction>> instructions = spirv::parse(words);
  if (!instructions)
    return Failure{Fault::InvalidModule, instructions.error().message};
  std::set<spirv::Id> droppedSets;
  auto isDropped = [&](const spirv::Instruction &instruction) {
    std::span<const uint32_t> operands = instruction.operands;
    switch (instruction.opcode) {
    case spv::OpExtension: return spirv::readString(operands) == "SPV_KHR_non_semantic_info";
    case spv::OpExtInstImport:
      return !operands.empty() &&
             spirv::readString(operands.subspan(1)).starts_with("NonSemantic.") &&
             droppedSets.insert(operands[0]).second;
    case spv::OpExtInst: return operands.size() > 2 && droppedSets.contains(operands[2]);
    default: return false;
    }
  };
  std::vector<uint32_t> kept(words.begin(), words.begin() + spirv::headerWords);
  kept.reserve(words.size());
  for (const spirv::Instruction &instruction : *instructions) {
    const uint32_t *operands = instruction.operands.data();
    if (!isDropped(instruction))
      kept.insert(kept.end(), operands - 1, operands + instruction.operands.size());
  }
  return kept;
}

} // namespace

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
  auto module = std::make_shared<Module>(device, std::move(reflection));
  module->code = CLAST_TRY(withoutNonSemantics(words));
  module->codeDigest = digestOf(bytesOf(module->code));
  module->regions =
      options.regions ||
      std::ranges::any_of(module->interface.pushConstants, [](const PushConstant &constant) {
        return constant.kind == PushConstantKind::RegionOffset ||
               constant.kind == PushConstantKind::RegionGroupOffset;
      });
  CLAST_TRY(module->uploadData());
  return module;
}

Status Module::uploadData() {
  if (interface.constants) {
    const std::vector<uint8_t> &bytes = interface.constants->bytes;
    constantBuffer = CLAST_TRY(Buffer::create(owner, bytes.size()));
    CLAST_TRY(owner.queue().write(constantBuffer, bytes.data()));
  }
  if (!interface.variables)
    return {};
  std::vector<uint8_t> bytes = interface.variables->bytes;
  variableBuffer = CLAST_TRY(Buffer::create(owner, bytes.size()));
  for (const Relocation &relocation : interface.relocations) {
    uint64_t address = variableBuffer->address() + relocation.objectOffset;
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
  if (!kernel)
    kernel = CLAST_TRY(Kernel::create(*this, *found));
  return std::shared_ptr<Kernel>(shared_from_this(), kernel.get());
}

Outcome<VkShaderModule> Module::shader(bool /*distinctBuffers*/) {
  std::lock_guard lock(mutex);
  if (!generalShader) {
    VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                  .codeSize = code.size() * sizeof(uint32_t),
                                  .pCode = code.data()};
    generalShader = CLAST_TRY(owner.create(owner.vk().CreateShaderModule,
                                           owner.vk().DestroyShaderModule, info, "load a module"));
  }
  return VkShaderModule(generalShader);
}

} // namespace clast::runtime
