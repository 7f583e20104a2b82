#pragma once

#include "apps/library/command/console.h"

// Each takes the words after the command's name.
namespace clast::cli {

using command::Console;
using command::Words;

Result<void> runCommand(Words words, Console &console);
Result<void> devicesCommand(Words words, Console &console);
Result<void> workaroundsCommand(Words words, Console &console);
Result<void> reflectCommand(Words words, Console &console);

} // namespace clast::cli
