#include "apps/cli/commands.h"

#include "apps/command/job.h"
#include "clast/formats.h"
#include "support/try.h"

namespace clast::cli {
namespace {

enum class Format { Summary, Json, DescriptorMap };

Result<void> showReflection(target::OptionTable &table, std::string_view usage, Words words,
                            const Format &format, Console &console) {
  std::string output = "-";
  table.text("-o", "FILE", "Write to a file, and not to standard output", output);
  console.addOptions(table);
  std::vector<std::string> inputs = CLAST_TRY(table.parse(words));
  if (console.answer(usage, table))
    return {};
  if (inputs.size() != 1)
    return Error{"expected one SPIR-V module; --help shows the usage"};
  command::Files files;
  Result<Reflection> reflection = reflect(CLAST_TRY(command::readModule(inputs[0], files)));
  if (!reflection)
    return Error{inputs[0] + ": " + reflection.error().message};
  std::string text = format == Format::Json            ? formatJson(*reflection)
                     : format == Format::DescriptorMap ? formatDescriptorMap(*reflection)
                                                       : formatSummary(*reflection);
  return files.write({{{output, text}}});
}

} // namespace

Result<void> reflectCommand(Words words, Console &console) {
  Format format = Format::Summary;
  target::OptionTable table;
  table.group("Reflection");
  table.action("--json", "Write JSON", [&format] { format = Format::Json; });
  table.action("--map", "Write the descriptor map", [&format] { format = Format::DescriptorMap; });
  return showReflection(table,
                        "Shows how the kernels of a Vulkan module are bound.\n\n"
                        "Usage: clast reflect [OPTION...] MODULE\n",
                        words, format, console);
}

Result<void> clspvReflectionCommand(Words words, Console &console) {
  target::OptionTable table;
  table.group("Accepted and needless");
  table.flag("-d", "", [](bool) {});
  table.value("--target-env", "NAME", "", [](std::string_view) { return Result<void>(); });
  table.group("Descriptor map");
  return showReflection(table,
                        "Writes the descriptor map of a Vulkan module.\n\n"
                        "Usage: clspv-reflection [OPTION...] MODULE\n",
                        words, Format::DescriptorMap, console);
}

} // namespace clast::cli
