#pragma once

#include "clast/compiler.h"

namespace clast::frontend {

/// Whether each lookup would get the answer that it got, so that the compile would too.
bool stillHold(const Dependencies &dependencies);

} // namespace clast::frontend
