#include "runtime/copy_kernel.h"

#include "clast/options.h"
#include "options/workarounds.h"
#include "runtime/device.h"
#include "spirv/builder.h"

#include <cstddef>

namespace clast::runtime {
namespace {

using spirv::Id;
using spirv::Section;

constexpr uint32_t groupSize = 64;
/// At twice this, the two ways take the same time.
constexpr uint64_t largestCopy = 256 << 10;

struct Parameters {
  VkDeviceAddress to;
  VkDeviceAddress from;
  uint32_t words;
};

/// if (get_global_id(0) < words) to[get_global_id(0)] = from[get_global_id(0)];
spirv::Words copyShader() {
  constexpr auto addressed = spv::StorageClassPhysicalStorageBuffer;
  spirv::Builder builder;
  builder.requireCapability(spv::CapabilityShader);
  builder.requireCapability(spv::CapabilityPhysicalStorageBufferAddresses);
  builder.requireExtension("SPV_KHR_physical_storage_buffer");
  builder.add(Section::MemoryModel, spv::OpMemoryModel,
              {spv::AddressingModelPhysicalStorageBuffer64, spv::MemoryModelGLSL450});
  auto pointer = [&](spv::StorageClass storage, Id type) {
    return builder.type(spv::OpTypePointer, {storage, type});
  };
  auto variable = [&](spv::StorageClass storage, Id type) {
    return builder.addValue(Section::Globals, spv::OpVariable, pointer(storage, type), {storage});
  };
  auto block = [&](spirv::Operands members, spirv::Operands offsets) {
    const Id type = builder.distinctType(spv::OpTypeStruct, members);
    builder.decorate(type, spv::DecorationBlock);
    for (uint32_t member = 0; member < members.size(); ++member)
      builder.decorateMember(type, member, spv::DecorationOffset, {offsets[member]});
    return type;
  };
  auto add = [&](spv::Op opcode, spirv::Operands operands) {
    builder.add(Section::Functions, opcode, operands);
  };
  auto value = [&](spv::Op opcode, Id type, spirv::Operands operands) {
    return builder.addValue(Section::Functions, opcode, type, operands);
  };

  const Id word = builder.uintType();
  const Id array = builder.distinctType(spv::OpTypeRuntimeArray, {word});
  builder.decorate(array, spv::DecorationArrayStride, {sizeof(uint32_t)});
  const Id buffer = pointer(addressed, block({array}, {0}));
  const Id parameters =
      variable(spv::StorageClassPushConstant,
               block({buffer, buffer, word}, {offsetof(Parameters, to), offsetof(Parameters, from),
                                              offsetof(Parameters, words)}));
  const Id threeWords = builder.type(spv::OpTypeVector, {word, 3});
  const Id globalId = variable(spv::StorageClassInput, threeWords);
  builder.decorate(globalId, spv::DecorationBuiltIn, {spv::BuiltInGlobalInvocationId});

  const Id none = builder.type(spv::OpTypeVoid);
  const Id function =
      value(spv::OpFunction, none,
            {spv::FunctionControlMaskNone, builder.type(spv::OpTypeFunction, {none})});
  spirv::Words entryPoint{spv::ExecutionModelGLCompute, function};
  spirv::appendString(entryPoint, "copy");
  entryPoint.push_back(globalId);
  builder.add(Section::EntryPoints, spv::OpEntryPoint, entryPoint);
  builder.add(Section::ExecutionModes, spv::OpExecutionMode,
              {function, spv::ExecutionModeLocalSize, groupSize, 1, 1});

  add(spv::OpLabel, {builder.newId()});
  const Id index =
      value(spv::OpCompositeExtract, word, {value(spv::OpLoad, threeWords, {globalId}), 0});
  auto parameter = [&](uint32_t member, Id type) {
    return value(spv::OpLoad, type,
                 {value(spv::OpAccessChain, pointer(spv::StorageClassPushConstant, type),
                        {parameters, builder.uintConstant(member)})});
  };
  auto element = [&](uint32_t member) {
    return value(spv::OpAccessChain, pointer(addressed, word),
                 {parameter(member, buffer), builder.uintConstant(0), index});
  };
  const Id isInside =
      value(spv::OpULessThan, builder.type(spv::OpTypeBool), {index, parameter(2, word)});
  const Id inside = builder.newId();
  const Id end = builder.newId();
  add(spv::OpSelectionMerge, {end, spv::SelectionControlMaskNone});
  add(spv::OpBranchConditional, {isInside, inside, end});
  add(spv::OpLabel, {inside});
  const Id copied =
      value(spv::OpLoad, word, {element(1), spv::MemoryAccessAlignedMask, sizeof(uint32_t)});
  add(spv::OpStore, {element(0), copied, spv::MemoryAccessAlignedMask, sizeof(uint32_t)});
  add(spv::OpBranch, {end});
  add(spv::OpLabel, {end});
  add(spv::OpReturn, {});
  add(spv::OpFunctionEnd, {});
  return builder.finish(spirvVersion(1, 3));
}

} // namespace

Outcome<std::unique_ptr<CopyKernel>> CopyKernel::create(const Device &device) {
  if (!target::applies(device.adapter().workarounds, "copy-by-kernel") ||
      !device.adapter().hasDeviceAddresses())
    return std::unique_ptr<CopyKernel>();
  const DeviceFunctions &vk = device.vk();
  auto kernel = std::make_unique<CopyKernel>(device);
  const VkPushConstantRange range{VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(Parameters)};
  const VkPipelineLayoutCreateInfo layout{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                          .pushConstantRangeCount = 1,
                                          .pPushConstantRanges = &range};
  CLAST_TRY_ASSIGN(kernel->layout, device.create(vk.CreatePipelineLayout, vk.DestroyPipelineLayout,
                                                 layout, "lay out a kernel"));
  const spirv::Words words = copyShader();
  const VkShaderModuleCreateInfo code{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = words.size() * sizeof(uint32_t),
                                      .pCode = words.data()};
  CLAST_TRY_ASSIGN(
      Owned<VkShaderModule> shader,
      device.create(vk.CreateShaderModule, vk.DestroyShaderModule, code, "load a module"));
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = shader,
                .pName = "copy"},
      .layout = kernel->layout};
  VkPipeline pipeline = VK_NULL_HANDLE;
  CLAST_TRY(check(
      vk.CreateComputePipelines(device.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
      "create a pipeline for copies"));
  kernel->pipeline = {device.handle(), pipeline, vk.DestroyPipeline};
  return kernel;
}

bool CopyKernel::suits(VkDeviceAddress to, VkDeviceAddress from, uint64_t size) {
  return size <= largestCopy && (to | from | size) % sizeof(uint32_t) == 0;
}

void CopyKernel::record(VkCommandBuffer commands, VkDeviceAddress to, VkDeviceAddress from,
                        uint64_t size) const {
  const DeviceFunctions &vk = device.vk();
  const Parameters parameters{to, from, uint32_t(size / sizeof(uint32_t))};
  vk.CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vk.CmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof parameters,
                      &parameters);
  vk.CmdDispatch(commands, (parameters.words + groupSize - 1) / groupSize, 1, 1);
}

} // namespace clast::runtime
