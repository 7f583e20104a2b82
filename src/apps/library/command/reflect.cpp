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
  CLAST_TRY_ASSIGN(std::vector<std::string> inputs, table.parse(words));
  if (console.answer(usage, table))
    return {};
  if (inputs.size() != 1)
    return Error{"expected one SPIR-V module; --help shows the usage"};
  Files files;
  CLAST_TRY_ASSIGN(std::vector<uint32_t> module, readModule(inputs[0], files));
  Result<Reflection> reflection = reflect(module);
  if (!reflection)
    return Error{inputs[0] + ": " + reflection.error().message};
  std::string text = format == ReflectionFormat::Json            ? formatJson(*reflection)
                     : format == ReflectionFormat::DescriptorMap ? formatDescriptorMap(*reflection)
                                                                 : formatSummary(*reflection);
  return files.write({{{output, text}}});
}

} // namespace clast::command
