#pragma once

namespace clast::os {

/// Runs `before` ahead of each `fork`, and one of the others in each process after it.
void addForkHandlers(void (*before)(), void (*inParent)(), void (*inChild)());

} // namespace clast::os
