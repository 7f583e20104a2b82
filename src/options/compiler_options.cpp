#include "options/compiler_options.h"

#include "options/features.h"
#include "options/vendor_options.h"
#include "options/workarounds.h"
#include "support/text.h"
#include "support/try.h"

#include <algorithm>
#include <bit>

namespace clast::target {
namespace {

using Handler = OptionTable::Handler;

Handler appendTo(std::vector<std::string> &items) {
  return [&items](std::string_view item) -> Result<void> {
    if (item.empty())
      return Error{"the value is empty"};
    items.emplace_back(item);
    return {};
  };
}

/// For a list of floating-point widths: turns on features of each.
Handler enableForWidth(DeviceFeatures &device, std::vector<bool FloatFeatures::*> switches) {
  return [&device, switches = std::move(switches)](std::string_view width) -> Result<void> {
    FloatFeatures *features = nullptr;
    Result<void> found = OptionTable::oneOf<FloatFeatures *>(
        features,
        {{"16", &device.half}, {"32", &device.single}, {"64", &device.doublePrecision}})(width);
    if (!found)
      return found;
    for (bool FloatFeatures::*feature : switches)
      features->*feature = true;
    return {};
  };
}

/// Uniform buffers and push constants are always read as whole words, so only `ssbo` matters.
Handler disableStorage(bool &storageBuffers) {
  return [&storageBuffers](std::string_view storage) {
    bool keep = true;
    Result<void> found = OptionTable::oneOf<bool>(
        keep, {{"ssbo", false}, {"ubo", true}, {"pushconstant", true}})(storage);
    storageBuffers &= keep;
    return found;
  };
}

Handler chooseChecks(Checks &checks) {
  return [&checks](std::string_view text) -> Result<void> {
    const bool all = text == "1" || text == "true" || text == "all";
    checks = {all, all, all, all, all};
    if (all || text == "0" || text == "false")
      return {};
    for (std::string_view name : split(text, ", \t")) {
      bool *check = nullptr;
      CLAST_TRY(
          OptionTable::oneOf<bool *>(check, {{"bounds", &checks.bounds},
                                             {"division", &checks.division},
                                             {"barriers", &checks.barriers},
                                             {"races", &checks.races},
                                             {"uninitialized", &checks.uninitialized}})(name));
      *check = true;
    }
    return checks.any() ? Result<void>() : Error{"the value is empty"};
  };
}

std::optional<uint64_t> integerBits(std::string_view text, unsigned width) {
  uint64_t mask = ~uint64_t{0} >> (64 - width);
  if (std::optional<uint64_t> value = parseNumber<uint64_t>(text))
    return *value <= mask ? value : std::nullopt;
  std::optional<int64_t> negative = parseNumber<int64_t>(text);
  if (!negative || static_cast<uint64_t>(~*negative) > mask >> 1)
    return std::nullopt;
  return static_cast<uint64_t>(*negative) & mask;
}

std::optional<uint64_t> floatBits(std::string_view text, unsigned width) {
  if (text.starts_with("0x"))
    return integerBits(text, width);
  std::optional<double> value = parseNumber<double>(text);
  if (!value)
    return std::nullopt;
  if (width == 16)
    return std::bit_cast<uint16_t>(static_cast<_Float16>(*value));
  return width == 32 ? std::bit_cast<uint32_t>(static_cast<float>(*value))
                     : std::bit_cast<uint64_t>(*value);
}

Result<void> addSpecConstant(std::string_view item, SpirvOptions &spirv) {
  std::vector<std::string_view> fields = split(item, ":");
  std::optional<uint32_t> id = fields.size() == 3 ? parseNumber<uint32_t>(fields[0]) : std::nullopt;
  if (!id)
    return Error{inQuotes(item) + " is not ID:TYPE:VALUE"};
  unsigned width = 0;
  Handler findWidth = OptionTable::oneOf<unsigned>(width, {{"i1", 1},
                                                           {"i8", 8},
                                                           {"i16", 16},
                                                           {"i32", 32},
                                                           {"i64", 64},
                                                           {"f16", 16},
                                                           {"f32", 32},
                                                           {"f64", 64}});
  if (Result<void> found = findWidth(fields[1]); !found)
    return found;
  bool isFloat = fields[1][0] == 'f' || fields[1][0] == 'F';
  std::optional<uint64_t> bits = (isFloat ? floatBits : integerBits)(fields[2], width);
  if (!bits)
    return Error{inQuotes(fields[2]) + " is not a value of type " + std::string(fields[1])};
  spirv.specConstants[*id] = *bits;
  return {};
}

void addNeedless(OptionTable &table) {
  table.group("Accepted for clspv and clBuildProgram, and needless");
  for (const char *name : {"-cl-no-subgroup-ifp",
                           "-cl-strict-aliasing",
                           "-decorate-nonuniform",
                           "-enable-link-options",
                           "-enable-load-pre",
                           "-enable-opaque-pointers",
                           "-enable-scalar-pre",
                           "-hack-block-order",
                           "-hack-clamp-width",
                           "-hack-dis",
                           "-hack-initializers",
                           "-hack-logical-ptrtoint",
                           "-inline-entry-points",
                           "-long-vector",
                           "-no-dra",
                           "-no-inline-single",
                           "-no-smsv",
                           "-no-vec3-to-vec4",
                           "-relaxed-ubo-layout",
                           "-replace-physical-pointer-bitcasts",
                           "-rewrite-packed-structs",
                           "-scalar-block-layout",
                           "-std430-ubo-layout",
                           "-untyped-pointers",
                           "-vec3-to-vec4"})
    table.flag(name, "", [](bool) {});
  table.value("-memmove-alloca-limit", "N", "", [](std::string_view) { return Result<void>(); });
}

void addImpliedMath(MathOptions &math) {
  math.fastRelaxed |= math.native;
  math.finiteMathOnly |= math.fastRelaxed;
  math.unsafeOptimizations |= math.fastRelaxed;
  math.madEnable |= math.unsafeOptimizations;
  math.noSignedZeros |= math.unsafeOptimizations;
  math.denormalsAreZero |= math.unsafeOptimizations;
}

/// The first Vulkan version that takes a SPIR-V version without an extension.
Target firstVulkanFor(uint32_t version) {
  if (version > spirvVersion(1, 5))
    return Target::Vulkan1_3;
  if (version > spirvVersion(1, 3))
    return Target::Vulkan1_2;
  return version > spirvVersion(1, 0) ? Target::Vulkan1_1 : Target::Vulkan1_0;
}

} // namespace

Handler spirvVersionHandler(uint32_t &version) {
  return OptionTable::oneOf<uint32_t>(version, {{"1.0", spirvVersion(1, 0)},
                                                {"1.1", spirvVersion(1, 1)},
                                                {"1.2", spirvVersion(1, 2)},
                                                {"1.3", spirvVersion(1, 3)},
                                                {"1.4", spirvVersion(1, 4)},
                                                {"1.5", spirvVersion(1, 5)},
                                                {"1.6", spirvVersion(1, 6)}});
}

void addTranslatorOptions(OptionTable &table, SpirvOptions &spirv) {
  table.list("--spirv-ext", "+NAME,-NAME", "Extensions that an OpenCL module may use; also +all",
             [&spirv](std::string_view item) -> Result<void> {
               if (item.size() < 2 || (item[0] != '+' && item[0] != '-'))
                 return Error{inQuotes(item) + " is not +NAME or -NAME"};
               if (item.substr(1) != "all" && !item.substr(1).starts_with("SPV_"))
                 return Error{inQuotes(item.substr(1)) + " is not the name of a SPIR-V extension"};
               spirv.extensions.emplace_back(item);
               return {};
             });
  table.value("--spirv-debug-info-version", "ocl-100|nonsemantic-shader-100",
              "The instructions of an OpenCL module's debug information",
              OptionTable::oneOf<DebugFormat>(
                  spirv.debugFormat, {{"ocl-100", DebugFormat::OpenCL100},
                                      {"legacy", DebugFormat::OpenCL100},
                                      {"nonsemantic-shader-100", DebugFormat::NonSemantic100},
                                      {"nonsemantic-shader-200", DebugFormat::NonSemantic100}}));
  table.list("--spec-const", "ID:TYPE:VALUE",
             "Set a SPIR-V input's specialization constants, as in 3:f32:0.5",
             [&spirv](std::string_view item) { return addSpecConstant(item, spirv); });
}

CompilerOptions::CompilerOptions(OptionTable &table, Options defaults)
    : options(std::move(defaults)) {
  addLanguage(table);
  addOutput(table);
  addMath(table);
  addInterface(table);
  addDevice(table);
  addWorkaroundOptions(table, options.workarounds);
  addReports(table);
  addNeedless(table);
  addVendorOptions(table);
}

void CompilerOptions::addLanguage(OptionTable &table) {
  LanguageOptions &language = options.language;
  table.group("Language");
  table.joined("-D", "NAME[=VALUE]", "Define a macro", appendTo(language.defines));
  table.joined("-U", "NAME", "Undefine a macro", [&language](std::string_view name) {
    std::erase_if(language.defines, [&](const std::string &define) {
      return define.substr(0, define.find_first_of("=(")) == name;
    });
    return appendTo(language.undefines)(name);
  });
  table.joined("-I", "FOLDER", "Search a folder for #include files",
               appendTo(language.includeDirectories));
  table.value(
      "-x", "cl|ir|spirv", "The language of the inputs; detected by default",
      OptionTable::oneOf<InputLanguage>(options.inputLanguage, {{"cl", InputLanguage::OpenCLC},
                                                                {"ir", InputLanguage::LlvmIr},
                                                                {"spirv", InputLanguage::Spirv}}));
  table.value("-cl-std", "VERSION",
              "CL1.0, CL1.1, CL1.2 (default), CL2.0, CL3.0, CL3.1, CLC++, CLC++2021",
              OptionTable::oneOf<Standard>(language.standard, {{"CL1.0", Standard::CL1_0},
                                                               {"CL1.1", Standard::CL1_1},
                                                               {"CL1.2", Standard::CL1_2},
                                                               {"CL2.0", Standard::CL2_0},
                                                               {"CL3.0", Standard::CL3_0},
                                                               {"CL3.1", Standard::CL3_1},
                                                               {"CLC++", Standard::Cpp1_0},
                                                               {"CLC++1.0", Standard::Cpp1_0},
                                                               {"CLC++2021", Standard::Cpp2021}}));
  table.flag("-w", "Show no warnings", language.suppressWarnings);
  table.joined("-W", "WARNING", "As in Clang: -Werror, -Wall, -Wno-unused and so on",
               [&language](std::string_view warning) {
                 if (warning != "error")
                   return appendTo(language.warnings)(warning);
                 language.warningsAsErrors = true;
                 return Result<void>();
               });
  table.flag("-cl-single-precision-constant", "Floating-point literals are float",
             language.singlePrecisionConstants);
  table.value("-enable-feature-macros", "NAME,...",
              "The __opencl_c_* features, beside types and images",
              [&features = language.featureMacros](std::string_view names) -> Result<void> {
                if (!features)
                  features.emplace();
                for (std::string_view name : split(names, ", ")) {
                  if (!name.starts_with("__opencl_c_"))
                    return Error{inQuotes(name) + " is not an __opencl_c_* feature macro"};
                  features->emplace_back(name);
                }
                return {};
              });
  table.flag("--zero-private", "Private variables start as zero", options.zeroPrivateVariables);
  table.flag("-no-zero-allocas", "The opposite of --zero-private",
             [this](bool on) { options.zeroPrivateVariables = !on; });
  table.flag("-verify", "Check diagnostics against expected-* comments, and write nothing",
             language.verifyDiagnostics);
}

void CompilerOptions::addOutput(OptionTable &table) {
  table.group("Output");
  table.value("--target", "NAME",
              "vulkan1.0 to vulkan1.3 (default 1.1), opencl, opencl1.2 or opencl2.2",
              OptionTable::oneOf<Target>(target, {{"vulkan1.0", Target::Vulkan1_0},
                                                  {"vulkan1.1", Target::Vulkan1_1},
                                                  {"vulkan1.2", Target::Vulkan1_2},
                                                  {"vulkan1.3", Target::Vulkan1_3},
                                                  {"opencl", Target::OpenCL},
                                                  {"opencl1.2", Target::OpenCL1_2},
                                                  {"opencl2.2", Target::OpenCL2_2}}));
  table.value("-arch", "spir|spir64",
              "32-bit (default) or 64-bit pointers and size_t; also spirv32|spirv64",
              OptionTable::oneOf<Arch>(options.arch, {{"spir", Arch::Spir},
                                                      {"spir64", Arch::Spir64},
                                                      {"spirv32", Arch::Spir},
                                                      {"spirv64", Arch::Spir64}}));
  Handler setFormat =
      OptionTable::oneOf<OutputFormat>(options.outputFormat, {{"spv", OutputFormat::Spirv},
                                                              {"bin", OutputFormat::Spirv},
                                                              {"asm", OutputFormat::SpirvAssembly},
                                                              {"c", OutputFormat::CInitializer},
                                                              {"ll", OutputFormat::LlvmText},
                                                              {"bc", OutputFormat::LlvmBitcode}});
  table.value("--output-format", "spv|asm|c|ll|bc",
              "SPIR-V, its assembly, a C initializer, or LLVM IR", setFormat);
  table.value("-mfmt", "c", "The same as --output-format", setFormat);
  table.action("-S", "The same as --output-format=asm",
               [this] { options.outputFormat = OutputFormat::SpirvAssembly; });
  table.action("-create-library", "The same as --output-format=bc",
               [this] { options.outputFormat = OutputFormat::LlvmBitcode; });
  table.joined("-O", "LEVEL", "Optimize: 0, 1, 2 (default), 3, s or z",
               OptionTable::oneOf<Optimization>(options.optimization, {{"0", Optimization::O0},
                                                                       {"1", Optimization::O1},
                                                                       {"2", Optimization::O2},
                                                                       {"3", Optimization::O3},
                                                                       {"4", Optimization::O3},
                                                                       {"5", Optimization::O3},
                                                                       {"s", Optimization::Os},
                                                                       {"z", Optimization::Oz}}));
  table.action("-cl-opt-disable", "The same as -O0",
               [this] { options.optimization = Optimization::O0; });
  table.flag("-g", "Put the source, its lines, types and variables in the module",
             [this](bool on) { options.lineInformation = options.variableInformation = on; });
  table.flag("-gline-tables-only", "Put only source lines in the module", [this](bool on) {
    options.lineInformation = on;
    options.variableInformation = false;
  });
  table.value("-spv-version", "1.0..1.6", "The SPIR-V version of a Vulkan module",
              spirvVersionHandler(version));
  table.value("--spirv-max-version", "1.0..1.6", "The highest SPIR-V version of an OpenCL module",
              spirvVersionHandler(maxVersion));
  addTranslatorOptions(table, options.spirv);
}

void CompilerOptions::addMath(OptionTable &table) {
  MathOptions &math = options.math;
  table.group("Floating point");
  table.flag("-cl-mad-enable", "a * b + c may lose accuracy", math.madEnable);
  table.flag("-cl-no-signed-zeros", "The sign of zero does not matter", math.noSignedZeros);
  table.flag("-cl-no-signed-zeroes", "The same, as clLinkProgram spells it", math.noSignedZeros);
  table.flag("-cl-finite-math-only", "No value is NaN or infinite", math.finiteMathOnly);
  table.flag("-cl-denorms-are-zero", "Denormals may become zero", math.denormalsAreZero);
  table.flag("-cl-unsafe-math-optimizations", "Allow rewrites that break IEEE 754",
             math.unsafeOptimizations);
  table.flag("-cl-fast-relaxed-math", "Unsafe and finite math, with the relaxed accuracy bounds",
             math.fastRelaxed);
  table.flag("-cl-native-math", "Fast relaxed math, and hardware instructions of any accuracy",
             math.native);
  table.list("-use-native-builtins", "NAME", "Use hardware instructions for these built-ins",
             appendTo(math.nativeBuiltins));
  table.flag("-cl-fp32-correctly-rounded-divide-sqrt", "Round float division and sqrt correctly",
             math.correctlyRoundedDivideSqrt);
}

void CompilerOptions::addInterface(OptionTable &table) {
  InterfaceOptions &interface = options.interface;
  table.group("Vulkan interface");
  table.flag("-pod-pushconstant", "Pass values in push constants", podPushConstant);
  table.flag("-pod-ubo", "Pass values in a uniform buffer", podUniformBuffer);
  table.flag("-pod-ssbo", "Pass values in a storage buffer", podStorageBuffer);
  table.flag("-cluster-pod-kernel-args", "With =0, each value has a binding of its own",
             [this](bool on) { clusterPodArguments = on; });
  table.flag("-constant-args-ubo", "Bind constant pointers as uniform buffers",
             interface.constantArgumentsInUniformBuffers);
  table.flag("-distinct-kernel-descriptor-sets", "Give each kernel a descriptor set of its own",
             interface.distinctKernelDescriptorSets);
  table.flag("-module-constants-in-storage-buffer", "The host binds a buffer of constant data",
             interface.moduleConstantsInStorageBuffer);
  table.flag("-physical-storage-buffers", "Pass buffers by device address; implies -arch=spir64",
             [this](bool on) { physicalStorageBuffers = on; });
  table.value("--buffer-addresses", "none|numbers|device",
              "The host passes addresses that outlast a dispatch",
              OptionTable::oneOf<BufferAddresses>(interface.bufferAddresses,
                                                  {{"none", BufferAddresses::None},
                                                   {"numbers", BufferAddresses::Numbers},
                                                   {"device", BufferAddresses::Device}}));
  table.flag("--skip-failing-kernels", "Leave out kernels that cannot be compiled, with a warning",
             options.skipFailingKernels);
  table.flag("--interior-pointers", "Arguments point anywhere into buffers of up to 2 GiB",
             interface.interiorPointers);
  table.flag("--variants", "Add faster forms of kernels, which the host picks at a launch",
             interface.variants);
  table.number("--largest-private-variable", "Larger ones live in a buffer that the host binds",
               interface.largestPrivateVariable);
  table.flag("-global-offset", "Take a global offset in specialization constants",
             [&offset = interface.globalOffset](bool on) {
               offset = on ? std::max(offset, GlobalOffset::SpecConstant) : GlobalOffset::None;
             });
  table.action("-global-offset-push-constant", "Take a global offset in push constants",
               [&interface] { interface.globalOffset = GlobalOffset::PushConstant; });
  table.flag("-work-dim", "With =0, get_work_dim is always 3", interface.workDimensions);
  table.flag("-cl-arm-non-uniform-work-group-size", "A range may be run as several dispatches",
             [&interface](bool on) { interface.regions = interface.nonUniformWorkGroups = on; });
  table.flag("-cl-uniform-work-group-size", "The work-group size divides the global size",
             interface.uniformWorkGroups);
  table.flag("-uniform-workgroup-size", "The same", interface.uniformWorkGroups);
  table.flag("-cl-kernel-arg-info", "Keep each argument's type name and qualifiers",
             interface.argumentInfo);
  table.flag("-enable-printf", "With =0, printf prints nothing", interface.enablePrintf);
  table.number("-printf-buffer-size", "Bytes in printf's buffer", interface.printfBufferSize);
  table.value("--image-queries", "native|implicit", "Ask the device for image sizes, or the host",
              OptionTable::oneOf<ImageQueries>(
                  interface.imageQueries,
                  {{"native", ImageQueries::Native}, {"implicit", ImageQueries::Implicit}}));
  table.flag("-vulkan-memory-model", "Use Vulkan's memory model, and not GLSL's",
             options.spirv.vulkanMemoryModel);
  table.flag("--flat-images", "A 2D image argument may live in a buffer", interface.flatImages);
}

void CompilerOptions::addDevice(OptionTable &table) {
  DeviceFeatures &device = options.device;
  table.group("Device");
  table.list("--features", "+NAME,-NAME,LIMIT=N", "What the device has; see 'clast devices -v'",
             [&device](std::string_view item) { return applyFeature(item, device); });
  table.flag("-fp16", "With =0, the device has no half", device.float16);
  table.flag("-fp64", "With =0, the device has no double", device.float64);
  table.flag("-int8", "With =0, 8-bit arithmetic is emulated", device.int8);
  table.flag("-images", "With =0, the device has no images", device.images);
  table.list("-no-8bit-storage", "ssbo,ubo,pushconstant", "Where there is no 8-bit access",
             disableStorage(device.storage8));
  table.list("-no-16bit-storage", "ssbo,ubo,pushconstant", "Where there is no 16-bit access",
             disableStorage(device.storage16));
  table.flag("-cl-arm-integer-dot-product", "The device has integer dot products",
             device.integerDotProduct);
  table.list("-rounding-mode-rte", "16,32,64", "Widths that can be set to round to nearest",
             enableForWidth(device, {&FloatFeatures::roundToNearestMode}));
  table.list("-spv-khr-fma", "16,32,64", "Widths that have SPV_KHR_fma's instruction",
             enableForWidth(device, {&FloatFeatures::fusedFma, &FloatFeatures::fmaInstruction}));
  table.number("-max-pushconstant-size", "Bytes of push constants", device.maxPushConstantSize);
  table.number("-max-ubo-size", "Bytes in a uniform buffer", device.maxUniformBufferSize);
}

void CompilerOptions::addReports(OptionTable &table) {
  table.group("Reports");
  table.optionalValue("--check", "KIND,...",
                      "Kernels report their own bugs as they run: all, or some of bounds, "
                      "division, barriers, races and uninitialized",
                      chooseChecks(options.checks));
  table.flag("--remarks", "Show each line that needs a slow lowering", options.remarks);
  table.flag("--time-report", "Show the time that each pass takes", options.timeReport);
  table.list("--print-after", "PASS", "Show the IR after these passes, or after 'all'",
             appendTo(options.printAfter));
  for (const auto &[name, stage] :
       {std::pair("-print-after-all", "all"), std::pair("-show-producer-ir", "arrange")})
    table.flag(name, "", [this, stage](bool isOn) {
      if (isOn)
        options.printAfter.emplace_back(stage);
    });
  table.list("--run-pass", "NAME", "Run only these passes or phases on IR, and write the IR",
             appendTo(options.runPasses));
  table.flag("--validate", "Verify the IR after each pass, and the output", options.spirv.validate);
}

Result<void> CompilerOptions::settleTarget(Options &settled) const {
  settled.target = target.value_or(settled.target);
  if (version != 0 || maxVersion != 0)
    settled.spirv.version = version != 0 ? version : maxVersion;
  if (!settled.targetsVulkan())
    return settled.checks.any() ? Error{"--check is for Vulkan targets"} : Result<void>();
  if (maxVersion != 0)
    return Error{"--spirv-max-version is for --target=opencl; for Vulkan, use -spv-version"};
  Target needed = firstVulkanFor(version);
  bool byExtension = version == spirvVersion(1, 4) && target == Target::Vulkan1_1;
  if (target && *target < needed && !byExtension)
    return Error{"-spv-version is higher than the Vulkan version of --target takes"};
  if (!target)
    settled.target = std::max(settled.target, needed);
  return {};
}

Result<void> CompilerOptions::settleInterface(Options &settled) const {
  InterfaceOptions &interface = settled.interface;
  if (podPushConstant + podUniformBuffer + podStorageBuffer > 1)
    return Error{"-pod-pushconstant, -pod-ubo and -pod-ssbo exclude each other"};
  if (podPushConstant && clusterPodArguments == false)
    return Error{"-pod-pushconstant cannot be used with -cluster-pod-kernel-args=0"};
  if (podPushConstant)
    interface.podStorage = PodStorage::PushConstant;
  else if (podUniformBuffer)
    interface.podStorage = PodStorage::UniformBuffer;
  else if (podStorageBuffer)
    interface.podStorage = PodStorage::StorageBuffer;
  interface.clusterPodArguments =
      clusterPodArguments.value_or(interface.clusterPodArguments || podPushConstant);
  // As a default, device addresses give way to options that rule them out.
  interface.physicalStorageBuffers = physicalStorageBuffers.value_or(
      interface.physicalStorageBuffers && settled.arch != Arch::Spir && settled.device.int64);
  if (interface.physicalStorageBuffers) {
    if (settled.arch == Arch::Spir)
      return Error{"-physical-storage-buffers needs -arch=spir64"};
    settled.arch = Arch::Spir64;
  }
  return {};
}

Result<Options> CompilerOptions::finish() const {
  Options settled = options;
  addImpliedMath(settled.math);
  if (!settled.runPasses.empty() && settled.outputFormat != OutputFormat::LlvmBitcode)
    settled.outputFormat = OutputFormat::LlvmText;
  if (Result<void> done = settleTarget(settled); !done)
    return done.error();
  if (Result<void> done = settleInterface(settled); !done)
    return done.error();
  return settled;
}

} // namespace clast::target

namespace clast {

Result<Options> parseOptions(std::string_view text, const Options &defaults) {
  Result<std::vector<std::string>> words = target::splitWords(text);
  if (!words)
    return words.error();
  target::OptionTable table;
  target::CompilerOptions options(table, defaults);
  // Intel's name of the source for a debugger. On a command line it would be a mistyped -S.
  table.value("-s", "FILE", "", [](std::string_view) { return Result<void>(); });
  Result<std::vector<std::string>> operands = table.parse(*words);
  if (!operands)
    return operands.error();
  if (!operands->empty())
    return Error{inQuotes(operands->front()) + " is not an option"};
  return options.finish();
}

} // namespace clast
