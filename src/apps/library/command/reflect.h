#pragma once

#include "apps/library/command/console.h"

namespace clast::command {

enum class ReflectionFormat { Summary, Json, DescriptorMap };

/// Runs a command that writes a module's reflection. The options in `table` may set `format`.
Result<void> showReflection(target::OptionTable &table, std::string_view usage, Words words,
                            const ReflectionFormat &format, Console &console);

} // namespace clast::command
