#include "apps/opencl/scheduler.h"

#include "apps/opencl/command_queue.h"
#include "apps/opencl/environment.h"
#include "apps/opencl/event.h"

#include <algorithm>
#include <bit>
#include <map>
#include <thread>

namespace clast::opencl {
namespace {

using namespace std::chrono_literals;

/// Completed commands are collected at least this often, even if the application never waits.
constexpr size_t collectInterval = 64;

bool isReady(const Command &command, const BlockedCount &earlier) {
  if (earlier.holding != 0 || (command.followsEarlier && earlier.all != 0))
    return false;
  return std::ranges::all_of(command.waitList, [](const auto &event) { return event->isIssued(); });
}

void count(BlockedCount &counts, const Command &command, int change) {
  counts.all += change;
  counts.holding += command.holdsLater ? change : 0;
}

/// The event's status, for the application.
cl_int tell(const Event &event) {
  if (event.status < 0 && event.queue && event.ticket >= event.queue->untoldFailure)
    event.queue->untoldFailure.reset();
  return event.status;
}

} // namespace

/// Holds the scheduler's mutex. Commands are destroyed once it is released, since that may run the
/// application's destructor callbacks.
class Scheduler::Lock : public std::unique_lock<std::mutex> {
public:
  explicit Lock(Scheduler &scheduler) : unique_lock(scheduler.mutex) {}
  ~Lock() {
    if (owns_lock())
      unlockAndDestroy();
  }

  void unlockAndDestroy() {
    unlock();
    finished.clear();
  }

  std::vector<Command> finished;
};

void Scheduler::setStatus(Event &event, cl_int status) {
  event.status = status;
  std::erase_if(event.callbacks, [&](Event::Callback &callback) {
    if (status > callback.trigger)
      return false;
    callbacks.post([keptAlive = event.shared_from_this(), function = callback.function,
                    reported = status < 0 ? status : callback.trigger] { function(reported); });
    return true;
  });
}

Status Scheduler::issue(Lock &lock, Command command) {
  Event &event = *command.event;
  auto work = [&] { return command.work ? command.work(device) : runtime::Status(); };
  auto record = [&]() -> Status {
    for (const std::shared_ptr<Event> &awaited : command.waitList)
      CLAST_REQUIRE(awaited->status >= 0, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    try {
      if (event.isTimed) {
        CLAST_TRY_ASSIGN(event.timing, device.timed(work));
      } else {
        CLAST_TRY(work());
      }
    } catch (const std::bad_alloc &) {
      return ApiError{CL_OUT_OF_HOST_MEMORY};
    }
    return {};
  };
  Status status = record();
  if (!status) {
    setStatus(event, status.error().code);
    lock.finished.push_back(std::move(command));
    return status;
  }
  event.ticket = event.queue->lastTicket = device.ticket();
  setStatus(event, CL_SUBMITTED);
  issued.push_back(std::move(command));
  return {};
}

Status Scheduler::enqueue(Command command) {
  Lock lock(*this);
  BlockedCount &counts = command.event->queue->blocked;
  if (!isReady(command, counts)) {
    count(counts, command, 1);
    blocked.push_back(std::move(command));
    return {};
  }
  // A failed dependency is the event's failure, not the call's.
  Status status = issue(lock, std::move(command));
  if (!status && status.error().code != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
    return status;
  if (issued.size() % collectInterval == 0)
    completeFinished(lock);
  CLAST_TRY(device.flushIfWorthwhile());
  return {};
}

/// A command waits only for earlier ones, so one pass finds all that can go.
void Scheduler::issueUnblocked(Lock &lock) {
  std::map<const CommandQueue *, BlockedCount> stillBlocked;
  for (auto command = blocked.begin(); command != blocked.end();) {
    CommandQueue &queue = *command->event->queue;
    if (!isReady(*command, stillBlocked[&queue])) {
      count(stillBlocked[&queue], *command++, 1);
      continue;
    }
    count(queue.blocked, *command, -1);
    if (Status status = issue(lock, std::move(*command)); !status)
      log(LogLevel::Errors, status.error().message);
    command = blocked.erase(command);
  }
  unblocked.notify_all();
}

cl_int Scheduler::outcomeOf(const Command &command) {
  CommandQueue &queue = *command.event->queue;
  if (command.faults && *command.faults) {
    const runtime::LaunchFaults &faults = **command.faults;
    log(LogLevel::Warnings, (faults.spoilResults ? "error: " : "warning: ") + faults.message);
    callbacks.start();
    callbacks.post(
        [context = queue.context, error = ApiError{CL_OUT_OF_RESOURCES, faults.message}] {
          context->report(error);
        });
    if (faults.spoilResults) {
      queue.untoldFailure = command.event->ticket;
      return CL_OUT_OF_RESOURCES;
    }
  }
  if (!queue.untoldFailure &&
      std::ranges::any_of(command.waitList, [](const auto &event) { return event->status < 0; }))
    queue.untoldFailure = command.event->ticket;
  return queue.untoldFailure ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_COMPLETE;
}

void Scheduler::completeFinished(Lock &lock) {
  runtime::Outcome<runtime::Ticket> completed = device.poll();
  if (!completed && !issued.empty())
    log(LogLevel::Warnings, completed.error().message);
  while (!issued.empty() && (!completed || issued.front().event->ticket <= *completed)) {
    setStatus(*issued.front().event, completed ? outcomeOf(issued.front()) : CL_OUT_OF_RESOURCES);
    lock.finished.push_back(std::move(issued.front()));
    issued.pop_front();
    // A driver makes static objects as it meets new kinds of code, mostly early on.
    if (std::has_single_bit(++timesCompleted))
      os::renewExitHandler();
  }
}

Status Scheduler::waitForTicket(Lock &lock, runtime::Ticket ticket) {
  lock.unlockAndDestroy();
  runtime::Status waited = device.wait(ticket);
  lock.lock();
  completeFinished(lock);
  CLAST_TRY(std::move(waited));
  return {};
}

/// For what the application may never bring about, so that an exit does not wait for it.
void Scheduler::waitUntil(Lock &lock, std::condition_variable &changed,
                          const std::function<bool()> &holds) {
  lock.unlockAndDestroy();
  lock.lock();
  while (!holds()) {
    {
      os::ExitGuardPause pause;
      changed.wait(lock, holds);
      lock.unlock();
    }
    lock.lock();
  }
}

void Scheduler::endWait(Lock &lock) {
  lock.unlockAndDestroy();
  callbacks.catchUp();
}

Status Scheduler::finish(CommandQueue &queue) {
  Lock lock(*this);
  if (queue.blocked.all != 0)
    CLAST_TRY(flushAndWatch(lock));
  waitUntil(lock, unblocked, [&] { return queue.blocked.all == 0; });
  Status status = waitForTicket(lock, queue.lastTicket);
  if (std::exchange(queue.untoldFailure, std::nullopt))
    status = ApiError{CL_OUT_OF_RESOURCES, "a kernel failed"};
  endWait(lock);
  return status;
}

Status Scheduler::drain() {
  Lock lock(*this);
  Status status = waitForTicket(lock, device.ticket());
  endWait(lock);
  return status;
}

cl_int Scheduler::wait(Event &event) {
  Lock lock(*this);
  if (!event.isIssued()) {
    // The callback that will set the user event may hang on work that is not flushed yet.
    (void)flushAndWatch(lock);
    waitUntil(lock, unblocked, [&] { return event.isIssued(); });
  }
  if (event.status > CL_COMPLETE && !waitForTicket(lock, event.ticket) &&
      event.status > CL_COMPLETE)
    setStatus(event, CL_OUT_OF_RESOURCES);
  cl_int status = tell(event);
  endWait(lock);
  return status;
}

cl_int Scheduler::statusOf(Event &event) {
  Lock lock(*this);
  if (event.status > CL_COMPLETE && event.queue) {
    (void)device.flush();
    completeFinished(lock);
  }
  return tell(event);
}

Status Scheduler::setUserStatus(Event &event, cl_int status) {
  Lock lock(*this);
  CLAST_REQUIRE(event.status > CL_COMPLETE, CL_INVALID_OPERATION);
  setStatus(event, status);
  issueUnblocked(lock);
  return flushAndWatch(lock);
}

void Scheduler::addCallback(Event &event, cl_int trigger, EventCallback callback) {
  callbacks.start();
  Lock lock(*this);
  event.callbacks.push_back({trigger, std::move(callback)});
  setStatus(event, event.status);
  if (!event.callbacks.empty() && event.queue)
    (void)flushAndWatch(lock);
}

Status Scheduler::flush() {
  Lock lock(*this);
  return flushAndWatch(lock);
}

Status Scheduler::flushAndWatch(Lock &lock) {
  runtime::Status flushed = device.flush();
  completeFinished(lock);
  CLAST_TRY(std::move(flushed));
  if (issued.empty())
    return {};
  watched = issued.back().event->ticket;
  if (!hasWatcher)
    std::thread(&Scheduler::watch, this).detach();
  hasWatcher = true;
  watcherChanged.notify_all();
  return {};
}

void Scheduler::watch() {
  while (true) {
    try {
      completeNextFlushed();
    } catch (const std::bad_alloc &) {
      std::this_thread::sleep_for(10ms);
    }
  }
}

void Scheduler::completeNextFlushed() {
  os::ExitGuard guard;
  Lock lock(*this);
  waitUntil(lock, watcherChanged, [&] {
    return !isProcessExiting() && !issued.empty() && issued.front().event->ticket <= watched;
  });
  runtime::Ticket oldest = issued.front().event->ticket;
  lock.unlock();
  device.settle(oldest, 1s);
  lock.lock();
  // At exit, the memory that reads would fill and the state that callbacks use may be gone.
  if (!isProcessExiting())
    completeFinished(lock);
}

void Scheduler::prepareForExit(os::ExitDeadline deadline, bool mayFlush) {
  auto settle = [&] {
    return device.settle(UINT64_MAX, std::max(deadline - std::chrono::steady_clock::now(), 0ns));
  };
  // A driver may compile a pipeline when it first runs it, which it could not do for a later flush.
  if (settle() && mayFlush && device.flush())
    settle();
  callbacks.catchUp();
}

} // namespace clast::opencl
