#pragma once

#include "apps/opencl/callback_thread.h"
#include "apps/opencl/status.h"
#include "runtime/queue.h"
#include "support/os/exit_gate.h"

#include <condition_variable>
#include <deque>
#include <functional>
#include <list>
#include <memory>
#include <mutex>

namespace clast::opencl {

class CommandQueue;
class Event;

using Work = std::function<runtime::Status(runtime::Queue &)>;
using EventCallback = std::function<void(cl_int status)>;

/// Empty unless something went wrong in a kernel. It is filled in before the work is complete.
using KernelFaults = std::shared_ptr<std::optional<runtime::LaunchFaults>>;

struct Command {
  std::shared_ptr<Event> event;
  std::vector<std::shared_ptr<Event>> waitList;
  /// May be empty.
  Work work;
  /// What must live until the command is complete.
  std::vector<std::shared_ptr<const void>> objects;
  KernelFaults faults;
  /// It comes after all earlier commands of its queue, and before all later ones.
  bool followsEarlier = true;
  bool holdsLater = true;
};

/// Feeds the commands of all of a device's queues to the runtime's one queue.
///
/// The runtime keeps the order in which it gets work, so a command is issued as soon as those that
/// it waits for have been issued: at once, by the thread that enqueues it, unless a user event is
/// in the way. A thread that waits completes events itself; a watcher thread does so after a flush.
/// The application's callbacks never run under the lock.
class Scheduler {
public:
  explicit Scheduler(runtime::Queue &device) : device(device) {}

  Status enqueue(Command command);
  Status flush();
  Status finish(CommandQueue &queue);
  /// Waits for every command that has been issued, of any queue.
  Status drain();
  /// The status that the event ends with.
  cl_int wait(Event &event);
  cl_int statusOf(Event &event);
  Status setUserStatus(Event &event, cl_int status);
  void addCallback(Event &event, cl_int trigger, EventCallback callback);
  /// Lets the device finish, and completes nothing.
  void prepareForExit(os::ExitDeadline deadline, bool mayFlush);

private:
  class Lock;

  Status issue(Lock &lock, Command command);
  void issueUnblocked(Lock &lock);
  void setStatus(Event &event, cl_int status);
  cl_int outcomeOf(const Command &command);
  void completeFinished(Lock &lock);
  Status waitForTicket(Lock &lock, runtime::Ticket ticket);
  void waitUntil(Lock &lock, std::condition_variable &changed, const std::function<bool()> &holds);
  void endWait(Lock &lock);
  Status flushAndWatch(Lock &lock);
  void watch();
  void completeNextFlushed();

  runtime::Queue &device;
  CallbackThread callbacks;
  std::mutex mutex;
  /// In the order enqueued.
  std::list<Command> blocked;
  std::condition_variable unblocked;
  /// In the order of their tickets.
  std::deque<Command> issued;

  bool hasWatcher = false;
  runtime::Ticket watched = 0;
  uint64_t timesCompleted = 0;
  std::condition_variable watcherChanged;
};

} // namespace clast::opencl
