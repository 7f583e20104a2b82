#pragma once

#include "clast/reflection.h"

#include <array>
#include <cstdint>
#include <string_view>

// The two non-semantic instruction sets that carry reflection; docs/vulkan-binding.md has both.
namespace clast::reflection {

/// A set is imported under its prefix and then its version.
constexpr std::string_view clspvSetPrefix = "NonSemantic.ClspvReflection.";
constexpr std::string_view clastSetPrefix = "NonSemantic.ClastReflection.";
constexpr uint32_t clspvSetVersion = 5;
constexpr uint32_t clastSetVersion = 1;

/// The numbers of Clast's set lie far past ClspvReflection's, so that a host that ignores which set
/// an instruction belongs to cannot take one for the other.
enum class Op : uint32_t {
  Kernel = 1,
  ArgumentInfo = 2,
  ArgumentStorageBuffer = 3,
  ArgumentUniform = 4,
  ArgumentPodStorageBuffer = 5,
  ArgumentPodUniform = 6,
  ArgumentPodPushConstant = 7,
  ArgumentSampledImage = 8,
  ArgumentStorageImage = 9,
  ArgumentSampler = 10,
  ArgumentWorkgroup = 11,
  SpecConstantWorkgroupSize = 12,
  SpecConstantGlobalOffset = 13,
  SpecConstantWorkDim = 14,
  /// The first of six, in the order of `PushConstantKind`.
  PushConstantGlobalOffset = 15,
  PushConstantRegionGroupOffset = 20,
  ConstantDataStorageBuffer = 21,
  ConstantDataUniform = 22,
  LiteralSampler = 23,
  PropertyRequiredWorkgroupSize = 24,
  SpecConstantSubgroupMaxSize = 25,
  ArgumentPointerPushConstant = 26,
  ArgumentPointerUniform = 27,
  ProgramScopeVariablesStorageBuffer = 28,
  ProgramScopeVariablePointerRelocation = 29,
  ChannelOrderPushConstant = 30,
  ChannelDataTypePushConstant = 31,
  ChannelOrderUniform = 32,
  ChannelDataTypeUniform = 33,
  ArgumentStorageTexelBuffer = 34,
  ArgumentUniformTexelBuffer = 35,
  ConstantDataPointerPushConstant = 36,
  ProgramScopeVariablePointerPushConstant = 37,
  PrintfInfo = 38,
  PrintfBufferStorageBuffer = 39,
  PrintfBufferPointerPushConstant = 40,
  NormalizedSamplerMaskPushConstant = 41,

  KernelProperties = 1001,
  ImplicitArgument = 1002,
  MoreConstantData = 1003,
  MoreVariableData = 1004,
  ArgumentBaseType = 1005,
  PrivateBuffer = 1006,
  NamedVariable = 1007,
  SpecConstantRangeHighWords = 1010,
  KernelVariant = 1011,
  KernelChecks = 1012,
  CheckBuffer = 1013,
  CheckSite = 1014,
  CheckedVariable = 1015,
};

constexpr bool isInClastSet(Op op) { return op >= Op::KernelProperties; }

constexpr uint32_t mayUsePrintfFlag = 1;
constexpr uint32_t nonUniformWorkGroupsFlag = 1;
constexpr uint32_t reachesAnyBufferFlag = 2;
constexpr uint32_t mayFailFlag = 4;
constexpr uint32_t ignoresWorkGroupsFlag = 8;

/// In the order in which `Op::CheckBuffer` numbers them.
constexpr std::array checkBuffers = {&KernelChecks::reports, &KernelChecks::allocations,
                                     &KernelChecks::shadow};

/// The most bytes whose hexadecimal digits fit in one OpString, in whole words.
constexpr size_t maxBytesPerString = 131064;

/// How an argument of one kind is written. Its operands follow from the fields that it has.
struct ArgumentForm {
  Op op;
  /// As descriptor maps and JSON name the kind.
  std::string_view name;
  bool hasDescriptor;
  bool hasRange;
};

/// In the order of `ArgumentKind`.
constexpr std::array<ArgumentForm, 13> argumentForms = {{
    {Op::ArgumentStorageBuffer, "buffer", true, false},
    {Op::ArgumentUniform, "buffer_ubo", true, false},
    {Op::ArgumentPodStorageBuffer, "pod", true, true},
    {Op::ArgumentPodUniform, "pod_ubo", true, true},
    {Op::ArgumentPodPushConstant, "pod_pushconstant", false, true},
    {Op::ArgumentPointerPushConstant, "pointer_pushconstant", false, true},
    {Op::ArgumentPointerUniform, "pointer_ubo", true, true},
    {Op::ArgumentSampledImage, "ro_image", true, false},
    {Op::ArgumentStorageImage, "wo_image", true, false},
    {Op::ArgumentUniformTexelBuffer, "uniform_texel_buffer", true, false},
    {Op::ArgumentStorageTexelBuffer, "storage_texel_buffer", true, false},
    {Op::ArgumentSampler, "sampler", true, false},
    {Op::ArgumentWorkgroup, "local", false, false},
}};
static_assert(argumentForms.size() == static_cast<size_t>(ArgumentKind::Local) + 1);

constexpr const ArgumentForm &formOf(ArgumentKind kind) {
  return argumentForms[static_cast<size_t>(kind)];
}

/// An implicit argument that ClspvReflection has an instruction for.
struct ImplicitForm {
  Op op;
  ArgumentProperty property;
  ImplicitStorage storage;
};

constexpr std::array<ImplicitForm, 5> implicitForms = {{
    {Op::ChannelOrderPushConstant, ArgumentProperty::ImageChannelOrder,
     ImplicitStorage::PushConstant},
    {Op::ChannelDataTypePushConstant, ArgumentProperty::ImageChannelDataType,
     ImplicitStorage::PushConstant},
    {Op::ChannelOrderUniform, ArgumentProperty::ImageChannelOrder, ImplicitStorage::UniformBuffer},
    {Op::ChannelDataTypeUniform, ArgumentProperty::ImageChannelDataType,
     ImplicitStorage::UniformBuffer},
    {Op::NormalizedSamplerMaskPushConstant, ArgumentProperty::SamplerMask,
     ImplicitStorage::PushConstant},
}};

/// The instructions for one of the module's own buffers, in the order of
/// `ModuleBufferBinding::Kind`. A buffer that kernels write is never a uniform buffer.
using BufferOps = std::array<Op, 3>;
constexpr BufferOps constantOps = {Op::ConstantDataStorageBuffer, Op::ConstantDataUniform,
                                   Op::ConstantDataPointerPushConstant};
constexpr BufferOps variableOps = {Op::ProgramScopeVariablesStorageBuffer,
                                   Op::ProgramScopeVariablesStorageBuffer,
                                   Op::ProgramScopeVariablePointerPushConstant};
constexpr BufferOps printfOps = {Op::PrintfBufferStorageBuffer, Op::PrintfBufferStorageBuffer,
                                 Op::PrintfBufferPointerPushConstant};

/// How far a word's SpecId is from `SpecConstants::rangeHighWords`.
constexpr uint32_t indexOf(HighWord word, uint32_t dimension) {
  return 3 * static_cast<uint32_t>(word) + dimension;
}
constexpr uint32_t highWordCount = indexOf(HighWord::LastGroupId, 3);

/// What a variant assumes of the start of each buffer.
constexpr uint32_t variantAlignment = 16;
constexpr uint32_t deviceAddressSize = 8;
/// With 32-bit pointers, lower addresses are those of private and local variables.
constexpr uint32_t firstNarrowAddress = 0x5000'0000;
constexpr uint32_t implicitArgumentSize = 4;
/// The binding of a storage image that takes `ImageMipLevels` is an array of this many descriptors.
constexpr uint32_t storageMipLevels = 16;

} // namespace clast::reflection
