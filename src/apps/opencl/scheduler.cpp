#include "apps/opencl/scheduler.h"

#include "apps/opencl/command_queue.h"
#include "apps/opencl/environment.h"
#include "apps/opencl/event.h"

#include <algorithm>
#include <bit>
#include <thread>

namespace clast::opencl {
namespace {

using namespace std::chrono_literals;

/// Completed commands are collected at least this often, even if the application never waits.
constexpr size_t collectInterval = 64;
/// A thread that flushes mostly goes on to wait, and completes the commands itself. Unless a
/// callback is due, the watcher steps in only once nothing has been completed for this long.
constexpr auto watcherDelay = 2ms;

/// The event's status, for the application.
cl_int tell(const Event &event) {
  if (event.status < 0 && event.queue && event.ticket >= event.queue->untoldFailure)
    event.queue->untoldFailure.reset();
  return event.status;
}

bool hasFailedUntold(const std::shared_ptr<Event> &event) {
  return event->status < 0 &&
         (event->queue ? event->queue->untoldFailure.has_value() : event->type != CL_COMMAND_USER);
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

std::shared_ptr<Lane> Scheduler::takeLane(runtime::Device &device) {
  Lock lock(*this);
  auto isOther = [&](const std::shared_ptr<Lane> &lane) { return &lane->owner != &device; };
  if (std::ranges::all_of(lanes, isOther)) {
    spansDevices = !lanes.empty();
    for (size_t index = 0; index < device.queueCount(); ++index)
      lanes.push_back(std::make_shared<Lane>(device, device.queue(index)));
  }
  return *std::ranges::min_element(lanes, {}, [&](const std::shared_ptr<Lane> &lane) {
    return std::pair(isOther(lane), lane.use_count());
  });
}

void Scheduler::setStatus(Event &event, cl_int status) {
  event.status = status;
  blocked.noteProgress(event);
  const size_t posted = std::erase_if(event.callbacks, [&](Event::Callback &callback) {
    if (status > callback.trigger)
      return false;
    callbacks.post([keptAlive = event.shared_from_this(), function = callback.function,
                    reported = status < 0 ? status : callback.trigger] { function(reported); });
    return true;
  });
  pendingCallbacks -= event.queue ? posted : 0;
}

Status Scheduler::issue(Lock &lock, Command command, bool wasHeld) {
  Event &event = *command.event;
  Lane &lane = *event.queue->lane;
  runtime::Queue &device = lane.device;
  auto work = [&] { return command.work ? command.work(device) : runtime::Status(); };
  auto record = [&]() -> Status {
    for (const std::shared_ptr<Event> &awaited : command.waitList)
      CLAST_REQUIRE(awaited->status >= 0, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    try {
      for (const std::shared_ptr<Event> &awaited : command.waitList)
        if (awaited->status > CL_COMPLETE)
          CLAST_TRY(device.follow(awaited->queue->lane->device, awaited->ticket));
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
    command.failure = status.error().code;
    // Unless the application learns of it otherwise, the commands after it have to fail too.
    const bool isUntold = command.failure == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
                              ? std::ranges::any_of(command.waitList, hasFailedUntold)
                              : wasHeld;
    if (!isUntold) {
      setStatus(event, command.failure);
      lock.finished.push_back(std::move(command));
      return status;
    }
    log(LogLevel::Warnings, status.error().message);
  }
  event.ticket = device.noticeableTicket();
  event.queue->lastTicket = device.ticket();
  setStatus(event, CL_SUBMITTED);
  lane.issued.push_back(std::move(command));
  return {};
}

Status Scheduler::enqueue(Command command) {
  Lock lock(*this);
  if (blocked.blocks(command)) {
    blocked.add(std::move(command));
    return spansDevices ? flushAndWatch(lock) : Status();
  }
  Lane &lane = *command.event->queue->lane;
  // A failed dependency is the event's failure, not the call's.
  Status status = issue(lock, std::move(command), false);
  if (!status && status.error().code != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
    return status;
  if (lane.issued.size() % collectInterval == 0)
    completeFinished(lock);
  CLAST_TRY(lane.device.flushIfWorthwhile());
  return {};
}

void Scheduler::issueUnblocked(Lock &lock) {
  while (std::optional<Command> command = blocked.takeReady())
    (void)issue(lock, std::move(*command), true);
  unblocked.notify_all();
}

cl_int Scheduler::outcomeOf(const Command &command) {
  CommandQueue &queue = *command.event->queue;
  if (command.failure != CL_SUCCESS) {
    queue.untoldFailure = command.event->ticket;
    return command.failure;
  }
  for (const KernelFaults &found : command.faults) {
    if (!*found)
      continue;
    const runtime::LaunchFaults &faults = **found;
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

void Scheduler::completeOldest(Lock &lock, Lane &lane, bool isLost) {
  Command &command = lane.issued.front();
  // The runtime has completed what this waited for in other lanes, but it may have failed.
  for (const std::shared_ptr<Event> &awaited : command.waitList)
    while (!isLost && command.failure == CL_SUCCESS && awaited->status > CL_COMPLETE)
      completeOldest(lock, *awaited->queue->lane, false);
  setStatus(*command.event, isLost ? CL_OUT_OF_RESOURCES : outcomeOf(command));
  lock.finished.push_back(std::move(command));
  lane.issued.pop_front();
  ++lane.completedCount;
  // A driver makes static objects as it meets new kinds of code, mostly early on.
  if (std::has_single_bit(++timesCompleted))
    os::renewExitHandler();
}

void Scheduler::completeFinished(Lock &lock, Lane &lane) {
  if (lane.issued.empty())
    return;
  runtime::Outcome<runtime::Ticket> completed = lane.device.poll();
  if (!completed)
    log(LogLevel::Warnings, completed.error().message);
  while (!lane.issued.empty() && (!completed || lane.issued.front().event->ticket <= *completed))
    completeOldest(lock, lane, !completed);
}

void Scheduler::completeFinished(Lock &lock) {
  while (true) {
    for (const std::shared_ptr<Lane> &lane : lanes)
      completeFinished(lock, *lane);
    if (!blocked.mayHaveReady())
      return;
    // They waited for another device. A lane that fails tells when it is next polled.
    issueUnblocked(lock);
    (void)flushLanes();
    watchLanes();
  }
}

Status Scheduler::waitForTicket(Lock &lock, Lane &lane, runtime::Ticket ticket) {
  lock.unlockAndDestroy();
  runtime::Status waited = lane.device.wait(ticket);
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
  if (blocked.holdsAnyOf(queue))
    CLAST_TRY(flushAndWatch(lock));
  waitUntil(lock, unblocked, [&] { return !blocked.holdsAnyOf(queue); });
  Status status = waitForTicket(lock, *queue.lane, queue.lastTicket);
  if (std::exchange(queue.untoldFailure, std::nullopt))
    status = ApiError{CL_OUT_OF_RESOURCES, "a kernel failed"};
  endWait(lock);
  return status;
}

void Scheduler::keepForCommands(const std::shared_ptr<const void> &object) {
  Lock lock(*this);
  blocked.keepForAll(object);
  for (const std::shared_ptr<Lane> &lane : lanes)
    if (!lane->issued.empty())
      lane->issued.back().objects.push_back(object);
}

Status Scheduler::drain() {
  Lock lock(*this);
  Status status;
  for (const std::shared_ptr<Lane> &lane : lanes)
    if (Status waited = waitForTicket(lock, *lane, lane->device.ticket()); !waited)
      status = waited;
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
  if (event.status > CL_COMPLETE && !waitForTicket(lock, *event.queue->lane, event.ticket) &&
      event.status > CL_COMPLETE)
    setStatus(event, CL_OUT_OF_RESOURCES);
  cl_int status = tell(event);
  endWait(lock);
  return status;
}

void Scheduler::refresh(Lock &lock, const Event &event) {
  if (event.status > CL_COMPLETE && event.queue) {
    (void)event.queue->lane->device.flush();
    completeFinished(lock);
  }
}

cl_int Scheduler::statusOf(Event &event) {
  Lock lock(*this);
  refresh(lock, event);
  return tell(event);
}

cl_int Scheduler::peekStatus(Event &event) {
  Lock lock(*this);
  refresh(lock, event);
  return event.status;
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
  pendingCallbacks += event.queue ? 1 : 0;
  setStatus(event, event.status);
  if (!event.callbacks.empty() && event.queue)
    (void)flushAndWatch(lock);
}

Status Scheduler::flush() {
  Lock lock(*this);
  return flushAndWatch(lock);
}

Status Scheduler::flushAndWatch(Lock &lock) {
  Status status = flushLanes();
  completeFinished(lock);
  watchLanes();
  return status;
}

Status Scheduler::flushLanes() {
  Status status;
  for (const std::shared_ptr<Lane> &lane : lanes)
    if (runtime::Status flushed = lane->device.flush(); !flushed)
      status = toApiError(flushed.error());
  return status;
}

void Scheduler::watchLanes() {
  for (const std::shared_ptr<Lane> &lane : lanes) {
    if (lane->issued.empty())
      continue;
    lane->watched = lane->issued.back().event->ticket;
    if (!lane->hasWatcher)
      std::thread(&Scheduler::watch, this, std::ref(*lane)).detach();
    lane->hasWatcher = true;
    if (lane->watcherIsIdle || isUrgent())
      lane->watcherChanged.notify_all();
  }
}

void Scheduler::watch(Lane &lane) {
  while (true) {
    try {
      completeNextFlushed(lane);
    } catch (const std::bad_alloc &) {
      std::this_thread::sleep_for(10ms);
    }
  }
}

void Scheduler::completeNextFlushed(Lane &lane) {
  os::ExitGuard guard;
  Lock lock(*this);
  auto hasFlushed = [&] {
    return !isProcessExiting() && !lane.issued.empty() &&
           lane.issued.front().event->ticket <= lane.watched;
  };
  lane.watcherIsIdle = true;
  waitUntil(lock, lane.watcherChanged, hasFlushed);
  lane.watcherIsIdle = false;
  // Meanwhile, a flush need not wake it.
  auto mustStepIn = [&] { return isUrgent() || isProcessExiting(); };
  uint64_t seen = 0;
  do
    seen = lane.completedCount;
  while (!lane.watcherChanged.wait_for(lock, watcherDelay, mustStepIn) &&
         seen != lane.completedCount);
  if (!hasFlushed())
    return;
  runtime::Ticket oldest = lane.issued.front().event->ticket;
  lock.unlock();
  lane.device.settle(oldest, 1s);
  lock.lock();
  // At exit, the memory that reads would fill and the state that callbacks use may be gone.
  if (!isProcessExiting())
    completeFinished(lock);
}

void Scheduler::prepareForExit(os::ExitDeadline deadline, bool mayFlush) {
  auto settle = [&](const std::shared_ptr<Lane> &lane) {
    return lane->device.settle(UINT64_MAX,
                               std::max(deadline - std::chrono::steady_clock::now(), 0ns));
  };
  // A driver may compile a pipeline when it first runs it, which it could not do for a later flush.
  if (std::ranges::all_of(lanes, settle) && mayFlush)
    for (const std::shared_ptr<Lane> &lane : lanes)
      if (lane->device.flush())
        settle(lane);
  callbacks.catchUp();
}

} // namespace clast::opencl
