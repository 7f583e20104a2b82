#pragma once

#include "apps/opencl/blocked_commands.h"
#include "apps/opencl/callback_thread.h"
#include "apps/opencl/status.h"
#include "support/os/exit_gate.h"

#include <condition_variable>
#include <deque>
#include <list>
#include <mutex>

namespace clast::opencl {

using EventCallback = std::function<void(cl_int status)>;

/// One of the runtime's queues, and the commands that it has been given. Several command queues
/// share a lane if there are more of them than lanes. It belongs to the scheduler, under its lock.
struct Lane {
  Lane(const runtime::Device &owner, runtime::Queue &device) : owner(owner), device(device) {}

  const runtime::Device &owner;
  runtime::Queue &device;
  /// In the order of their tickets.
  std::deque<Command> issued;
  uint64_t completedCount = 0;

  /// Commands up to this ticket have been flushed, so the watcher has to see them complete.
  runtime::Ticket watched = 0;
  bool hasWatcher = false;
  bool watcherIsIdle = false;
  std::condition_variable watcherChanged;
};

/// Feeds the commands of some contexts' command queues to the runtime's queues.
///
/// The runtime keeps the order in which it gets work, so a command is issued as soon as those that
/// it waits for have been issued: at once, by the thread that enqueues it, unless a user event or
/// another device's command is in the way. A thread that waits completes events itself; a watcher
/// thread does so after a flush. The application's callbacks never run under the lock.
class Scheduler {
public:
  /// For a new command queue: the device's lane that the fewest others hold.
  std::shared_ptr<Lane> takeLane(runtime::Device &device);

  Status enqueue(Command command);
  Status flush();
  Status finish(CommandQueue &queue);
  /// Waits for every command that has been issued, of any queue.
  Status drain();
  /// Keeps an object alive until the commands that are enqueued so far have ended.
  void keepForCommands(const std::shared_ptr<const void> &object);
  /// The status that the event ends with.
  cl_int wait(Event &event);
  /// For the application, which thereby learns of a failure.
  cl_int statusOf(Event &event);
  /// For the driver.
  cl_int peekStatus(Event &event);
  Status setUserStatus(Event &event, cl_int status);
  void addCallback(Event &event, cl_int trigger, EventCallback callback);
  /// Lets the device finish, and completes nothing.
  void prepareForExit(os::ExitDeadline deadline, bool mayFlush);

private:
  class Lock;

  /// `wasHeld` says that no call is there to return its failure.
  Status issue(Lock &lock, Command command, bool wasHeld);
  void refresh(Lock &lock, const Event &event);
  void issueUnblocked(Lock &lock);
  void setStatus(Event &event, cl_int status);
  cl_int outcomeOf(const Command &command);
  void completeOldest(Lock &lock, Lane &lane, bool isLost);
  void completeFinished(Lock &lock, Lane &lane);
  void completeFinished(Lock &lock);
  Status waitForTicket(Lock &lock, Lane &lane, runtime::Ticket ticket);
  void waitUntil(Lock &lock, std::condition_variable &changed, const std::function<bool()> &holds);
  void endWait(Lock &lock);
  Status flushAndWatch(Lock &lock);
  Status flushLanes();
  void watchLanes();
  /// Whether something is due as soon as a command completes.
  bool isUrgent() const { return pendingCallbacks != 0 || (spansDevices && !blocked.isEmpty()); }
  void watch(Lane &lane);
  void completeNextFlushed(Lane &lane);

  /// It may grow while a thread that walks it waits.
  std::list<std::shared_ptr<Lane>> lanes;
  bool spansDevices = false;
  CallbackThread callbacks;
  std::mutex mutex;
  BlockedCommands blocked;
  std::condition_variable unblocked;
  /// On commands' events.
  size_t pendingCallbacks = 0;
  uint64_t timesCompleted = 0;
};

} // namespace clast::opencl
