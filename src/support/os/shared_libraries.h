#pragma once

#include "clast/result.h"

#include <string>

namespace clast::os {

/// Loads a library for the rest of the process's life, and finds one of its functions.
Result<void *> loadFunction(const char *library, const char *name);

/// The file of the program or library that holds this code; empty if that is unknown.
std::string ownLibraryPath();

} // namespace clast::os
