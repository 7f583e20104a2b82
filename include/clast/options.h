#pragma once

#include "clast/device.h"
#include "clast/export.h"
#include "clast/result.h"
#include "clast/workarounds.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clast {

/// The environment that consumes the module. `OpenCL` allows every SPIR-V version.
enum class Target { Vulkan1_0, Vulkan1_1, Vulkan1_2, Vulkan1_3, OpenCL, OpenCL1_2, OpenCL2_2 };

/// The width of pointers and of `size_t`.
enum class Arch { Spir, Spir64 };

enum class Standard { CL1_0, CL1_1, CL1_2, CL2_0, CL3_0, CL3_1, Cpp1_0, Cpp2021 };

enum class Optimization { O0, O1, O2, O3, Os, Oz };

/// `Detect` goes by a source's first bytes, then by its name's ending.
enum class InputLanguage { Detect, OpenCLC, LlvmIr, Spirv };

/// The LLVM formats hold the linked inputs before any lowering, ready to be linked again.
enum class OutputFormat { Spirv, SpirvAssembly, CInitializer, LlvmText, LlvmBitcode };

/// How OpenCL C is read.
struct LanguageOptions {
  /// Unset: OpenCL C 1.2, or C++ for OpenCL 2021 for a name that ends in .clcpp.
  std::optional<Standard> standard;
  /// `NAME` or `NAME=VALUE`.
  std::vector<std::string> defines;
  /// Predefined macros that the program does not see, such as `VULKAN`.
  std::vector<std::string> undefines;
  std::vector<std::string> includeDirectories;
  /// Clang's -W options, without the `-W`.
  std::vector<std::string> warnings;
  bool suppressWarnings = false;
  bool warningsAsErrors = false;
  bool singlePrecisionConstants = false;
  /// When set, the only optional OpenCL C 3.0 features (`__opencl_c_*`) that are offered.
  std::optional<std::vector<std::string>> featureMacros;
  /// Diagnostics are checked against `expected-*` comments, and there is no output.
  bool verifyDiagnostics = false;
  /// `__DATE__` and `__TIME__` are those of the compile. Otherwise they are those of 1970.
  bool currentDate = false;
};

/// Liberties with floating point. Each flag stands alone: parsing sets those that an option
/// implies.
struct MathOptions {
  bool madEnable = false;
  bool noSignedZeros = false;
  bool finiteMathOnly = false;
  bool unsafeOptimizations = false;
  bool fastRelaxed = false;
  /// Every function that has a hardware instruction uses it, whatever its accuracy.
  bool native = false;
  bool denormalsAreZero = false;
  bool correctlyRoundedDivideSqrt = false;
  /// Built-ins, by name, that use the hardware's instruction whatever its accuracy.
  std::vector<std::string> nativeBuiltins;
};

/// Where scalar, vector and struct arguments go. `Automatic` takes the first place that they fit.
enum class PodStorage { Automatic, PushConstant, UniformBuffer, StorageBuffer };

enum class GlobalOffset { None, SpecConstant, PushConstant };

enum class ImageQueries { Native, Implicit };

/// What the host says of where its buffers are. With `None`, the address of a buffer argument means
/// something within one dispatch only. `Numbers` are any that last as long as their buffers, and
/// reach the buffers of the launch. `Device` addresses reach every buffer.
enum class BufferAddresses { None, Numbers, Device };

/// How a Vulkan host passes arguments and ranges to kernels.
struct InterfaceOptions {
  PodStorage podStorage = PodStorage::Automatic;
  bool clusterPodArguments = true;
  bool constantArgumentsInUniformBuffers = false;
  bool distinctKernelDescriptorSets = false;
  bool moduleConstantsInStorageBuffer = false;
  /// Global and constant pointers are device addresses. Needs `Arch::Spir64`.
  bool physicalStorageBuffers = false;
  BufferAddresses bufferAddresses = BufferAddresses::None;
  /// A buffer argument may point anywhere into its buffer, which then has at most 2 GiB. Otherwise
  /// a pointer goes at most 256 MiB below its argument.
  bool interiorPointers = false;
  /// Private variables of more bytes live in a buffer that the host gives.
  uint32_t largestPrivateVariable = 256U << 10;
  GlobalOffset globalOffset = GlobalOffset::None;
  /// `get_work_dim` reads a specialization constant. Otherwise it returns 3.
  bool workDimensions = true;
  /// The host may run a range as several dispatches, each described by push constants. That allows
  /// non-uniform work-groups and ranges past Vulkan's limits.
  bool regions = false;
  /// The host chooses between the variants of a kernel at each launch and, with `regions`, regroups
  /// the work-items of one that allows it. See `Kernel::variantOf` and `ignoresWorkGroups`.
  bool variants = false;
  /// With `regions`, work-groups may be non-uniform even before OpenCL C 2.0.
  bool nonUniformWorkGroups = false;
  /// The kernels need uniform work-groups, even where the language allows others.
  bool uniformWorkGroups = false;
  /// Reflection has each argument's type name and qualifiers.
  bool argumentInfo = false;
  /// The host has a buffer for `printf`. Otherwise its calls are left out.
  bool enablePrintf = true;
  uint32_t printfBufferSize = 1U << 20;
  ImageQueries imageQueries = ImageQueries::Native;
  /// A 2D image argument may live in a buffer.
  bool flatImages = false;
  /// Literal samplers in binding order, each the sum of its `CLK_*` values.
  std::vector<uint32_t> samplerMap;
};

/// A SPIR-V version as it stands in a module's header.
constexpr uint32_t spirvVersion(uint32_t major, uint32_t minor) { return major << 16 | minor << 8; }

/// The extended instruction set of an OpenCL module's debug information.
enum class DebugFormat { OpenCL100, NonSemantic100 };

/// Whether an OpenCL module's consumer may fuse products with sums. `AsMarked` goes by the IR.
enum class Contraction { AsMarked, Never, Always };

struct SpirvOptions {
  /// The version of a Vulkan module; the highest allowed for an OpenCL one. 0: the target's own.
  uint32_t version = 0;
  /// Extensions that the module may use, as `+name`, `-name`, `+all` or `-all`, in order.
  std::vector<std::string> extensions;
  /// Bits for the specialization constants of a SPIR-V input, by SpecId.
  std::map<uint32_t, uint64_t> specConstants;
  /// In LLVM output, built-ins keep SPIR-V's names (`__spirv_*`) and do not get OpenCL C's.
  bool spirvBuiltinNames = false;
  /// With those names, built-in variables are variables and not calls.
  bool builtinsAreVariables = false;
  /// An unknown intrinsic whose name has one of these beginnings becomes an imported function.
  std::vector<std::string> importedIntrinsics;
  /// Attributes and metadata that SPIR-V has no place for travel as NonSemantic.AuxData.
  bool keepAuxiliaryData = false;
  DebugFormat debugFormat = DebugFormat::OpenCL100;
  Contraction contraction = Contraction::AsMarked;
  /// A Vulkan module has Vulkan's memory model, even where it could do with GLSL's.
  bool vulkanMemoryModel = false;
  /// Runs the SPIR-V validator on the output.
  bool validate = false;
};

/// The bugs that a Vulkan module's kernels look for in themselves as they run. Only Clast's own
/// hosts can run such a module.
struct Checks {
  /// Accesses that are out of bounds, null or misaligned.
  bool bounds = false;
  /// Integer division by zero.
  bool division = false;
  /// A barrier that only part of a work-group reaches.
  bool barriers = false;
  /// Races in local memory. This and the next include `bounds` and `barriers`.
  bool races = false;
  /// Reads of local memory that nothing wrote.
  bool uninitialized = false;

  bool any() const { return bounds || division || barriers || races || uninitialized; }
};

struct Options {
  Target target = Target::Vulkan1_1;
  /// Unset: that of an IR or SPIR-V input, otherwise `Arch::Spir`.
  std::optional<Arch> arch;
  InputLanguage inputLanguage = InputLanguage::Detect;
  OutputFormat outputFormat = OutputFormat::Spirv;
  Optimization optimization = Optimization::O2;
  bool lineInformation = false;
  /// With `lineInformation`: also functions, types and variables.
  bool variableInformation = false;
  bool zeroPrivateVariables = false;
  Checks checks;
  LanguageOptions language;
  MathOptions math;
  InterfaceOptions interface;
  SpirvOptions spirv;
  DeviceFeatures device;
  Workarounds workarounds;

  /// Passes after which the IR is added to the result's report; `all` names every pass.
  std::vector<std::string> printAfter;
  /// Runs only these passes, on one input of LLVM IR as it stands. The output is the IR after them.
  std::vector<std::string> runPasses;
  bool timeReport = false;
  /// Reports each place that needs a slow general lowering.
  bool remarks = false;
  /// A kernel that cannot be compiled is left out with a warning, as long as another one remains.
  bool skipFailingKernels = false;

  bool targetsVulkan() const { return target <= Target::Vulkan1_3; }
};

/// Applies options, written as on the command line or for clBuildProgram, on top of `defaults`.
CLAST_API Result<Options> parseOptions(std::string_view text, const Options &defaults = {});

} // namespace clast
