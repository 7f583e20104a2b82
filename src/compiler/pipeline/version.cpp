#include "clast/compiler.h"

namespace clast {

const char *version() { return CLAST_VERSION; }

} // namespace clast
