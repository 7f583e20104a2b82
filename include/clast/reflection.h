#pragma once

#include "clast/diagnostic.h"
#include "clast/export.h"
#include "clast/result.h"

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace clast {

struct DescriptorBinding {
  uint32_t set = 0;
  uint32_t binding = 0;
};

enum class ArgumentKind {
  StorageBuffer,
  UniformBuffer,
  PodStorageBuffer,
  PodUniformBuffer,
  PodPushConstant,
  /// A buffer's device address, in the push constants or in a uniform buffer.
  PointerPushConstant,
  PointerUniformBuffer,
  SampledImage,
  StorageImage,
  UniformTexelBuffer,
  StorageTexelBuffer,
  Sampler,
  Local,
};

/// What clGetKernelArgInfo returns; the qualifiers hold `CL_KERNEL_ARG_*` values.
struct ArgumentInfo {
  std::string typeName;
  uint32_t addressQualifier = 0;
  uint32_t accessQualifier = 0;
  uint32_t typeQualifier = 0;
  /// The type with its typedefs resolved. For a module of release 0.1, this is `typeName`.
  std::string baseTypeName;
};

struct Argument {
  std::string name;
  uint32_t ordinal = 0;
  ArgumentKind kind = ArgumentKind::StorageBuffer;
  /// For every kind but `Local` and those in the push constants.
  DescriptorBinding descriptor;
  /// For values and addresses: their bytes within the push constants or the buffer.
  uint32_t offset = 0;
  uint32_t size = 0;
  /// For `Local`: the specialization constant that takes the number of elements, and their size.
  uint32_t specId = 0;
  uint32_t elementSize = 0;
  std::optional<ArgumentInfo> info;
};

/// A fact about an argument that the host passes beside it, as a 32-bit value. Modules store these
/// numbers, so new ones go at the end.
enum class ArgumentProperty : uint32_t {
  /// For a buffer whose address the kernel observes: 0 for NULL; otherwise the `defaultValue` of
  /// the first such argument that is given the same buffer.
  BufferIdentity,
  ImageWidth,
  ImageHeight,
  ImageDepth,
  ImageArraySize,
  /// The host binds every level of an image that has this, and only the first of any other.
  ImageMipLevels,
  ImageSampleCount,
  ImageChannelDataType,
  ImageChannelOrder,
  /// The channel order if it is an sRGB one, otherwise 0.
  ImageSrgbChannelOrder,
  SamplerAddressMode,
  SamplerNormalizedCoordinates,
  SamplerNeedsSnap,
  /// The sum of the sampler's `CLK_*` values. The host binds the sampler's normalized twin.
  SamplerMask,
  /// 0, or the channel order of a 2D image that lives in a buffer.
  ImageIsFlat,
  /// Not a value: `descriptor` takes a flat image's texels as a uniform or a storage texel buffer.
  FlatImageBuffer,
  /// These four count texels.
  FlatImageOffset,
  FlatImageWidth,
  FlatImageHeight,
  FlatImagePitch,
  SamplerFilterMode,
  /// The two halves of a buffer's lasting address, which is 0 for NULL.
  BufferAddressLow,
  BufferAddressHigh,
  /// The same for a module with 32-bit pointers: 0x50000000 or more.
  BufferNarrowAddress,
  /// In bytes.
  BufferSize,
  /// For an image of integers that is written: 32 less the bits of a channel. The kernel then
  /// saturates by itself. The default of 0 leaves that to the device.
  ImageUnusedChannelBits,
  /// For checks: the halves of the bytes in all the memory that a buffer or `local` argument points
  /// into, and of how far into it the argument points.
  ExtentSizeLow,
  ExtentSizeHigh,
  ExtentOffsetLow,
  ExtentOffsetHigh,
  /// The channel order of an image that the kernel must filter itself. The default of 0 leaves
  /// that to the device.
  ImageNeedsFilter,
  /// For such an image: the sum of a linear sampler's `CLK_*` values, plus 64 if it blends mip
  /// levels.
  /// 0 for any other sampler.
  SamplerLinearMask,
};

enum class ImplicitStorage : uint32_t { SpecConstant, PushConstant, UniformBuffer, StorageBuffer };

struct ImplicitArgument {
  /// The argument that it describes.
  uint32_t ordinal = 0;
  ArgumentProperty property = ArgumentProperty::BufferIdentity;
  ImplicitStorage storage = ImplicitStorage::SpecConstant;
  /// For the two kinds of buffer, which it may share with the kernel's other arguments.
  DescriptorBinding descriptor;
  uint32_t offset = 0;
  /// For a specialization constant.
  uint32_t specId = 0;
  uint32_t defaultValue = 0;
};

/// A place at which a checked kernel may find a bug. Modules store the numbers of its enumerations.
struct CheckSite {
  enum class Kind : uint32_t { Bounds, Division, Barrier, Race, Uninitialized };
  enum class Access : uint32_t { Read, Write, AtomicRead, AtomicWrite, AtomicUpdate };

  Kind kind = Kind::Bounds;
  Access access = Access::Read;
  /// Of an access; 0 bytes if their number varies.
  uint32_t bytes = 0;
  uint32_t alignment = 1;
  SourceLocation location;
  std::string sourceLine;
};

/// A variable that a report of a checked kernel may name.
struct CheckedVariable {
  std::string name;
  uint32_t size = 0;
};

/// The storage buffers that a kernel needs for its checks, and what its reports refer to.
struct KernelChecks {
  /// Unless there are no sites.
  std::optional<DescriptorBinding> reports;
  /// For a kernel that follows device addresses: where the device's buffers are.
  std::optional<DescriptorBinding> allocations;
  /// For what each work-group keeps about its barriers and its local memory.
  std::optional<DescriptorBinding> shadow;
  /// The width of its pointers.
  uint32_t addressBits = 32;
  /// The bytes of local memory that one cell of the shadow stands for; 0 if it has no cells.
  uint32_t bytesPerCell = 0;
  /// The cells of the kernel's `local` variables, which those of its arguments follow.
  uint32_t variableCells = 0;
  std::vector<CheckSite> sites;
};

struct Kernel {
  std::string name;
  /// As CL_KERNEL_ATTRIBUTES returns them.
  std::string attributes;
  /// Every argument, used or not, by ordinal.
  std::vector<Argument> arguments;
  std::vector<ImplicitArgument> implicitArguments;
  std::optional<std::array<uint32_t, 3>> requiredWorkGroupSize;
  bool usesPrintf = false;
  /// The global size must be a multiple of the work-group size.
  bool uniformWorkGroups = true;
  /// Bytes of `local` variables, and of private memory that is not in registers.
  uint32_t localMemorySize = 0;
  uint32_t privateMemorySize = 0;
  /// The largest buffer argument that the kernel's pointers can address; 0 if Vulkan's limit holds.
  uint32_t maxBufferSize = 0;
  /// It follows device addresses, so it may read and write buffers that are not its arguments.
  bool reachesAnyBuffer = false;
  /// It can trap, lose printed text or meet a pointer that leads nowhere, and notes that in its
  /// status variable.
  bool mayFail = false;
  /// The bytes of `Reflection::privateBuffer` that each work-item of a dispatch takes.
  uint32_t privateBufferBytes = 0;
  /// It cannot tell how its work-items are grouped, and those past the global size do nothing. For
  /// a range within 31 bits, the host may choose any groups that cover it.
  bool ignoresWorkGroups = false;
  /// If not empty, this is a faster form of the kernel of that name. It is right for a launch whose
  /// buffers do not overlap and start at multiples of 16 bytes, and whose range is within 31 bits.
  std::string variantOf;
  /// If it was compiled with checks.
  std::optional<KernelChecks> checks;
};

/// Facts about the range, each three 32-bit values in the push constants of every kernel.
enum class PushConstantKind {
  GlobalOffset,
  EnqueuedLocalSize,
  GlobalSize,
  /// The global ID of the dispatch's first work-item, global offset included.
  RegionOffset,
  NumWorkGroups,
  RegionGroupOffset,
};

struct PushConstant {
  PushConstantKind kind = PushConstantKind::GlobalOffset;
  uint32_t offset = 0;
  uint32_t size = 0;
};

/// Bits 32 to 63 of facts about the range, whose other bits are in the push constants. Modules
/// store these numbers.
enum class HighWord : uint32_t {
  /// Not a fact of its own: 1 if any of the others is not 0, in any dimension.
  Any,
  GlobalOffset,
  GlobalSize,
  NumWorkGroups,
  /// Of the dispatch's first and last work-item, which are less than 2^32 apart.
  FirstGlobalId,
  LastGlobalId,
  FirstGroupId,
  LastGroupId,
};

/// The SpecIds of module-wide specialization constants.
struct SpecConstants {
  std::optional<std::array<uint32_t, 3>> workGroupSize;
  std::optional<std::array<uint32_t, 3>> globalOffset;
  std::optional<uint32_t> workDimensions;
  std::optional<uint32_t> maxSubgroupSize;
  /// Only for a module that runs ranges past 32 bits: the first of three SpecIds, one for each
  /// dimension, for each `HighWord`. All are 0 by default.
  std::optional<uint32_t> rangeHighWords;
};

/// How a buffer that belongs to the module reaches its kernels: by descriptor, or by its 8-byte
/// device address in the push constants.
struct ModuleBufferBinding {
  enum class Kind { StorageBuffer, UniformBuffer, PointerPushConstant };
  Kind kind = Kind::StorageBuffer;
  DescriptorBinding descriptor;
  uint32_t offset = 0;
};

/// A buffer that the host fills once and shares between all kernels of the module.
struct ModuleData {
  ModuleBufferBinding binding;
  std::vector<uint8_t> bytes;
};

/// With lasting addresses: the host stores the address of `objectOffset` within the program-scope
/// variables at `pointerOffset` within them.
struct Relocation {
  uint32_t objectOffset = 0;
  uint32_t pointerOffset = 0;
  uint32_t pointerSize = 0;
};

/// A program-scope variable that the host may read and write, and its bytes among the others'.
struct NamedVariable {
  std::string name;
  uint32_t offset = 0;
  uint32_t size = 0;
};

struct LiteralSampler {
  DescriptorBinding descriptor;
  /// The sum of its `CLK_*` values.
  uint32_t mask = 0;
};

/// A format string, or a string argument, of printf.
struct PrintfString {
  uint32_t id = 0;
  std::string text;
  std::vector<uint32_t> argumentSizes;
};

/// The buffer's first word counts the words after it. Each record is a format string's ID and then
/// the arguments, each padded to whole words.
struct PrintfBuffer {
  ModuleBufferBinding binding;
  uint32_t size = 0;
};

/// All that a host needs to know to run a Vulkan module's kernels.
struct Reflection {
  std::vector<Kernel> kernels;
  SpecConstants specConstants;
  std::vector<PushConstant> pushConstants;
  std::vector<LiteralSampler> literalSamplers;
  std::optional<ModuleData> constants;
  std::optional<ModuleData> variables;
  std::vector<Relocation> relocations;
  std::optional<PrintfBuffer> printfBuffer;
  std::vector<PrintfString> printfStrings;
  /// A storage buffer for large private variables. Its contents do not matter to the host.
  std::optional<DescriptorBinding> privateBuffer;
  std::vector<NamedVariable> namedVariables;
  std::vector<CheckedVariable> checkedVariables;
};

/// Reads the reflection that a Vulkan module carries.
CLAST_API Result<Reflection> reflect(std::span<const uint32_t> module);

} // namespace clast
