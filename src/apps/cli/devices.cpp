#include "apps/cli/devices.h"

#include "apps/cli/commands.h"
#include "clast/options.h"
#include "options/features.h"
#include "options/workarounds.h"
#include "runtime/matrices.h"
#include "support/text.h"

#include <cstdlib>

namespace clast::cli {
namespace {

Result<std::unique_ptr<runtime::Instance>> connect() {
  runtime::InstanceOptions options;
  const char *validate = std::getenv("CLAST_VALIDATE");
  if (validate && *validate && std::string_view(validate) != "0")
    options.onValidationMessage = [](std::string_view message) {
      Console::log("clast: validation: " + std::string(message) + '\n');
    };
  return plain(runtime::Instance::create(options));
}

std::string describe(const runtime::Adapter &adapter, size_t index) {
  uint32_t version = adapter.properties.apiVersion;
  return std::to_string(index) + ": " + adapter.name + " (" + adapter.kind() + ", " +
         adapter.driver + ", Vulkan " + std::to_string(VK_API_VERSION_MAJOR(version)) + '.' +
         std::to_string(VK_API_VERSION_MINOR(version)) + ", " +
         std::to_string(adapter.memorySize >> 20) + " MiB)\n";
}

std::string describeFeatures(const runtime::Instance &instance, const runtime::Adapter &adapter) {
  auto device = runtime::Device::open(instance, adapter);
  if (!device)
    return "   " + device.error().message + '\n';
  uint32_t cap = (*device)->loopCap();
  int minor = static_cast<int>(adapter.target) - static_cast<int>(Target::Vulkan1_0);
  std::string products;
  for (const runtime::MatrixProduct &product : adapter.matrixProducts)
    products += "   matrices: " + runtime::describe(product) + '\n';
  return "   --target=vulkan1." + std::to_string(minor) +
         " --features=" + target::formatFeatures((*device)->features()) +
         target::formatWorkaroundOptions(adapter.workarounds) + '\n' + products +
         (cap == 0 ? ""
                   : "   a launch fails if a work-item's loops take " + std::to_string(cap) +
                         " trips\n");
}

} // namespace

Result<OpenDevice> openDevice(const std::string &selector) {
  const char *fallback = std::getenv("CLAST_DEVICE");
  CLAST_TRY_ASSIGN(auto instance, connect());
  CLAST_TRY_ASSIGN(
      const runtime::Adapter *adapter,
      plain(instance->findAdapter(selector.empty() && fallback ? fallback : selector)));
  CLAST_TRY_ASSIGN(auto device, plain(runtime::Device::open(*instance, *adapter)));
  return OpenDevice{std::move(instance), std::move(device)};
}

Options optionsFor(const runtime::Device &device) {
  Options options;
  options.target = device.adapter().target;
  options.device = device.features();
  options.workarounds = device.adapter().workarounds;
  return options;
}

Result<void> devicesCommand(Words words, Console &console) {
  bool verbose = false;
  target::OptionTable table;
  table.group("Devices");
  table.flag("-v", "Probe each device, and show the options that compile for it", verbose);
  console.addOptions(table);
  CLAST_TRY_ASSIGN(std::vector<std::string> operands, table.parse(words));
  if (console.answer("Lists the Vulkan devices, best first.\n\nUsage: clast devices [-v]\n", table))
    return {};
  if (!operands.empty())
    return Error{"unexpected " + inQuotes(operands[0])};
  CLAST_TRY_ASSIGN(auto instance, connect());
  size_t index = 0;
  for (const runtime::Adapter &adapter : instance->adapters())
    CLAST_TRY(Console::print(describe(adapter, index++) +
                             (verbose ? describeFeatures(*instance, adapter) : "")));
  return {};
}

} // namespace clast::cli
