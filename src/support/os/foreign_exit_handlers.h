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

} // namespace clast::os
