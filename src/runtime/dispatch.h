#pragma once

#include "runtime/launch.h"

namespace clast::runtime {

class Stream;

bool mayWrite(const Argument &argument, const BufferRange &range);

/// Binds a launch's arguments as reflection says, and records its dispatches.
Status recordLaunch(Stream &stream, const Launch &launch);

} // namespace clast::runtime
