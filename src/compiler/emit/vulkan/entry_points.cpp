#include "clast/options.h"
#include "compiler/emit/vulkan/vulkan_writer.h"
#include "compiler/emit/writer.h"
#include "compiler/ir/call_graph.h"
#include "compiler/ir/device_pointers.h"
#include "compiler/ir/matrices.h"
#include "compiler/ir/subgroups.h"
#include "model/encode.h"
#include "options/profile.h"
#include "spirv/denormals/emulation.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace clast::writer {
namespace {

template <class Test> bool hasInstruction(const Module &module, Test test) {
  return any_of(module,
                [&](const Function &function) { return any_of(instructions(function), test); });
}

bool isGroupCoherentPointer(const Instruction &pointer) {
  return isa<IntToPtrInst>(pointer) &&
         ir::deviceAccessOf(pointer) == ir::DeviceAccess::GroupCoherent;
}

} // namespace

VulkanWriter::VulkanWriter(const Module &module, const ir::Structure &structure,
                           const Reflection &reflection, const Options &options,
                           Diagnostics &diagnostics)
    : ModuleWriter(module, options, target::profileOf(options).spirvVersion, diagnostics),
      structure(structure), reflection(reflection),
      hasVulkanModel(hasInstruction(module, isGroupCoherentPointer) ||
                     options.spirv.vulkanMemoryModel || ir::usesMatrices(module)) {}

void VulkanWriter::requireUnlessCore(std::string_view extension, uint32_t coreVersion) {
  if (version < coreVersion)
    builder.requireExtension(extension);
}

Id VulkanWriter::specConstant(uint32_t specId, uint32_t defaultValue) {
  Id &id = specConstants[specId];
  if (id == 0) {
    id =
        builder.addValue(Section::Globals, spv::OpSpecConstant, builder.uintType(), {defaultValue});
    builder.decorate(id, spv::DecorationSpecId, {specId});
  }
  return id;
}

void VulkanWriter::writeFloatControls(Id function) {
  const MathOptions &math = options.math;
  for (uint32_t width : {16, 32, 64}) {
    if ((width == 16 && !builder.hasCapability(spv::CapabilityFloat16)) ||
        (width == 64 && !builder.hasCapability(spv::CapabilityFloat64)))
      continue;
    auto set = [&](spv::ExecutionMode mode, spv::Capability capability) {
      requireUnlessCore("SPV_KHR_float_controls", spirvVersion(1, 4));
      builder.requireCapability(capability);
      builder.add(Section::ExecutionModes, spv::OpExecutionMode, {function, mode, width});
    };
    const FloatFeatures &features = options.device.floatFeatures(width);
    if (features.preserveSpecialsMode && !(math.finiteMathOnly && math.noSignedZeros))
      set(spv::ExecutionModeSignedZeroInfNanPreserve, spv::CapabilitySignedZeroInfNanPreserve);
    // vload_half and vstore_half keep denormals under any option.
    if (features.preserveDenormalsMode && !(math.denormalsAreZero && width == 32))
      set(spv::ExecutionModeDenormPreserve, spv::CapabilityDenormPreserve);
    if (features.roundToNearestMode)
      set(spv::ExecutionModeRoundingModeRTE, spv::CapabilityRoundingModeRTE);
  }
}

void VulkanWriter::writeEntryPoint(Id function, std::string_view name, Operands variables,
                                   std::optional<std::array<uint32_t, 3>> workGroupSize) {
  spirv::Words words = {spv::ExecutionModelGLCompute, function};
  spirv::appendString(words, name);
  words.insert(words.end(), variables.begin(), variables.end());
  builder.add(Section::EntryPoints, spv::OpEntryPoint, words);
  if (workGroupSize) {
    auto [x, y, z] = *workGroupSize;
    builder.add(Section::ExecutionModes, spv::OpExecutionMode,
                {function, spv::ExecutionModeLocalSize, x, y, z});
  }
}

/// A program may have no kernel, but a Vulkan module must have an entry point.
void VulkanWriter::writeEmptyEntryPoint() {
  Id voidType = builder.type(spv::OpTypeVoid);
  Id function = emit(spv::OpFunction, voidType, {0, builder.type(spv::OpTypeFunction, {voidType})});
  add(spv::OpLabel, {builder.newId()});
  add(spv::OpReturn);
  add(spv::OpFunctionEnd);
  writeEntryPoint(function, "main", {}, {{1, 1, 1}});
}

spirv::Words VulkanWriter::write() {
  builder.requireCapability(spv::CapabilityShader);
  spv::AddressingModel addressing = spv::AddressingModelLogical;
  if (options.interface.physicalStorageBuffers || hasInstruction(module, ir::deviceAddressOf)) {
    addressing = spv::AddressingModelPhysicalStorageBuffer64;
    builder.requireCapability(spv::CapabilityPhysicalStorageBufferAddresses);
    requireUnlessCore("SPV_KHR_physical_storage_buffer", spirvVersion(1, 5));
  }
  writeMemoryModel(addressing);

  const auto &sizeIds = reflection.specConstants.workGroupSize;
  const bool isFlat = module.getModuleFlag(ir::flatWorkGroupsFlag) != nullptr;
  if (sizeIds) {
    IdList extents;
    for (uint32_t specId : *sizeIds)
      extents.push_back(specConstant(specId, 1));
    for (unsigned dimension = 1; isFlat && dimension < 3; ++dimension) {
      extents[0] = builder.addValue(Section::Globals, spv::OpSpecConstantOp, builder.uintType(),
                                    {spv::OpIMul, extents[0], extents[dimension]});
      extents[dimension] = builder.uintConstant(1);
    }
    Id size = builder.addValue(Section::Globals, spv::OpSpecConstantComposite,
                               builder.type(spv::OpTypeVector, {builder.uintType(), 3}), extents);
    builder.decorate(size, spv::DecorationBuiltIn, {spv::BuiltInWorkgroupSize});
  }

  std::vector<Function *> kernels;
  kernels.reserve(reflection.kernels.size());
  for (const Kernel &kernel : reflection.kernels)
    kernels.push_back(module.getFunction(kernel.name));
  const std::vector<Function *> functions = ir::calleesFirst(kernels);
  beginDebugInformation(functions);
  for (const Function *function : functions) {
    currentFunction = function;
    writeFunction(*function);
  }

  IdList entryPoints;
  for (auto [kernel, function] : zip(reflection.kernels, kernels)) {
    entryPoints.push_back(idOf(function));
    auto size = sizeIds ? std::nullopt : kernel.requiredWorkGroupSize;
    if (size && isFlat)
      size = {(*size)[0] * (*size)[1] * (*size)[2], 1, 1};
    writeEntryPoint(idOf(function), kernel.name, listedVariables[function].getArrayRef(), size);
    writeFloatControls(idOf(function));
  }
  if (kernels.empty())
    writeEmptyEntryPoint();
  if (options.math.denormalsAreZero && builder.hasCapability(spv::CapabilityFloat64))
    spirv::waiveDoubleDenormals(builder);
  reflection::encode(reflection, entryPoints, builder);
  return finish();
}

spirv::Words writeVulkan(const Module &module, const ir::Structure &structure,
                         const Reflection &reflection, const Options &options,
                         Diagnostics &diagnostics) {
  return VulkanWriter(module, structure, reflection, options, diagnostics).write();
}

} // namespace clast::writer
