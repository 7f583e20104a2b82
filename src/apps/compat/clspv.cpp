#include "apps/compat/commands.h"

#include "apps/library/command/reflect.h"
#include "clast/options.h"

namespace clast::compat {
namespace {

constexpr std::string_view usage = R"(Clast, with the defaults of clspv.

Usage: clspv [OPTION...] [FILE...]
)";

void setDefaults(Options &defaults, const command::Job &asked, bool isForDevice, bool usesMaps) {
  defaults.zeroPrivateVariables = true;
  defaults.interface.enablePrintf = false;
  // These ask the host for values that ClspvReflection cannot describe.
  defaults.workarounds["snap-negative-coordinates"] = false;
  defaults.workarounds["filter-in-kernel"] = false;
  defaults.workarounds["saturate-image-writes"] = false;
  if (!isForDevice) {
    defaults.target = asked.options.spirv.vulkanMemoryModel ? Target::Vulkan1_1 : Target::Vulkan1_0;
    defaults.device.maxUniformBufferSize = 65536;
    // clspv never declares the capabilities of narrow storage or of special values, and clvk
    // refuses them. Its hosts enable 64-bit integers only for a source that has them.
    if (asked.options.targetsVulkan())
      defaults.spirv.extensions = {"-SPV_KHR_8bit_storage", "-SPV_KHR_16bit_storage", "-Int64"};
    DeviceFeatures &device = defaults.device;
    for (FloatFeatures *width : {&device.half, &device.single, &device.doublePrecision})
      width->preserveSpecialsMode = false;
  }
  if (usesMaps || !asked.descriptorMap.empty() || !asked.samplerMap.empty()) {
    defaults.interface.podStorage = PodStorage::StorageBuffer;
    defaults.interface.clusterPodArguments = false;
  }
  const Options &options = asked.options;
  defaults.language.defines = {"cl_khr_subgroups"};
  if (options.language.standard == Standard::CL3_0 || options.language.standard == Standard::CL3_1)
    defaults.language.featureMacros.emplace();
  if (options.language.standard >= Standard::CL2_0) {
    defaults.interface.regions = !options.interface.uniformWorkGroups;
    if (options.interface.globalOffset != GlobalOffset::None)
      defaults.interface.globalOffset = GlobalOffset::PushConstant;
  }
}

} // namespace

command::Dialect clspvDialect(bool usesMaps) {
  return {usage,
          [usesMaps](Options &defaults, const command::Job &asked, bool isForDevice) {
            setDefaults(defaults, asked, isForDevice, usesMaps);
          },
          true};
}

Result<void> clspvReflectionCommand(Words words, Console &console) {
  target::OptionTable table;
  table.group("Accepted and needless");
  table.flag("-d", "", [](bool) {});
  table.value("--target-env", "NAME", "", [](std::string_view) { return Result<void>(); });
  table.group("Descriptor map");
  return command::showReflection(table,
                                 "Writes the descriptor map of a Vulkan module.\n\n"
                                 "Usage: clspv-reflection [OPTION...] MODULE\n",
                                 words, command::ReflectionFormat::DescriptorMap, console);
}

} // namespace clast::compat
