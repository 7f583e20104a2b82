#pragma once

#include "runtime/launch.h"

namespace clast::runtime {

/// The value that the host passes for an implicit argument. The arguments have been checked.
uint32_t implicitValue(const ImplicitArgument &implicit, const clast::Kernel &kernel,
                       std::span<const ArgumentValue> arguments);

/// Whether the kernel takes that property of the argument.
bool takesProperty(const clast::Kernel &kernel, uint32_t ordinal, ArgumentProperty property);

} // namespace clast::runtime
