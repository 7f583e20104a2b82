#pragma once

#include "apps/library/command/compile.h"

// Stand-ins for other projects' programs. Each takes the words after the program's name.
namespace clast::compat {

using command::Console;
using command::Words;

/// The compile command with the defaults of clspv. `usesMaps`: the caller has a sampler map or
/// wants a descriptor map, whatever the options say.
command::Dialect clspvDialect(bool usesMaps = false);

Result<void> clspvReflectionCommand(Words words, Console &console);
Result<void> llvmSpirvCommand(Words words, Console &console);

} // namespace clast::compat
