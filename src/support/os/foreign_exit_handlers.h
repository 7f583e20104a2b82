#pragma once

namespace clast::os {

/// Brackets the exit handlers that other libraries register while it lives. In a forked child such
/// a handler may wait for a thread or a lock that only the parent has, as a driver's may. If one
/// blocks or faults there, the exit goes on with the next.
class ForeignExitHandlers {
public:
  ForeignExitHandlers();
  ForeignExitHandlers(const ForeignExitHandlers &) = delete;
  ~ForeignExitHandlers();
};

/// For handlers that must not even start in a forked child, as they would harm its parent. When its
/// exit has run those that are registered from now on, the child flushes its streams and ends.
void endChildrenBeforeOlderHandlers();

} // namespace clast::os
