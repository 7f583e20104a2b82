#pragma once

#include <string>

namespace clast::reader {

/// Refuses an extension that is not read, by its name.
void checkExtension(const std::string &name);

} // namespace clast::reader
