#include "apps/library/command/reflect.h"

#include "apps/library/command/job.h"
#include "clast/formats.h"
#include "support/try.h"

namespace clast::command {

Result<void> showReflection(target::OptionTable &table, std::string_view usage, Words words,
                            const ReflectionFormat &format, Console &console) {
  std::string output = "-";
  table.text("-o", "FILE", "Write to a file, and not to standard output", output);
  console.addOptions(table);
  std::vector<std::string> inputs = CLAST_TRY(table.parse(words));
  if (console.answer(usage, table))
    return {};
  if (inputs.size() != 1)
    return Error{"expected one SPIR-V module; --help shows the usage"};
  Files files;
  Result<Reflection> reflection = reflect(CLAST_TRY(readModule(inputs[0], files)));
  if (!reflection)
    return Error{inputs[0] + ": " + reflection.error().message};
  std::string text = format == ReflectionFormat::Json            ? formatJson(*reflection)
                     : format == ReflectionFormat::DescriptorMap ? formatDescriptorMap(*reflection)
                                                                 : formatSummary(*reflection);
  return files.write({{{output, text}}});
}

} // namespace clast::command
