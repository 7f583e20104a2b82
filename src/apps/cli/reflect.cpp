#include "apps/cli/commands.h"

#include "apps/library/command/reflect.h"

namespace clast::cli {

Result<void> reflectCommand(Words words, Console &console) {
  using Format = command::ReflectionFormat;
  Format format = Format::Summary;
  target::OptionTable table;
  table.group("Reflection");
  table.action("--json", "Write JSON", [&format] { format = Format::Json; });
  table.action("--map", "Write the descriptor map", [&format] { format = Format::DescriptorMap; });
  return command::showReflection(table,
                                 "Shows how the kernels of a Vulkan module are bound.\n\n"
                                 "Usage: clast reflect [OPTION...] MODULE\n",
                                 words, format, console);
}

} // namespace clast::cli
