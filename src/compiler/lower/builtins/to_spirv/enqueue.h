#pragma once

#include "compiler/lower/builtins/forms.h"

/// The bodies of the built-ins of device-side enqueue, as Clang calls them.
namespace clast::builtins {

Body writeRange, writeEnqueueKernel;
/// The row's code is the opcode.
Body writeKernelQuery;

} // namespace clast::builtins
