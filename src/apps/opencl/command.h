#pragma once

#include "runtime/queue.h"

#include <functional>
#include <memory>

namespace clast::opencl {

class CommandQueue;
class Event;

using Work = std::function<runtime::Status(runtime::Queue &)>;

/// Empty unless something went wrong in a kernel. It is filled in before the work is complete.
using KernelFaults = std::shared_ptr<std::optional<runtime::LaunchFaults>>;

struct Command {
  std::shared_ptr<Event> event;
  std::vector<std::shared_ptr<Event>> waitList;
  /// May be empty.
  Work work;
  /// What must live until the command is complete.
  std::vector<std::shared_ptr<const void>> objects;
  /// One for each of its kernels that can fail.
  std::vector<KernelFaults> faults;
  /// The error that kept it from running, if it still has to fail in its turn.
  int32_t failure = 0;
  /// It comes after all earlier commands of its queue, and before all later ones.
  bool followsEarlier = true;
  bool holdsLater = true;
};

} // namespace clast::opencl
