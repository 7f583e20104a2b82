#pragma once

#include "apps/opencl/context.h"
#include "apps/opencl/entry.h"

namespace clast::opencl {

struct CommandRequest {
  cl_command_type type;
  Work work;
  std::vector<std::shared_ptr<const void>> objects;
  bool blocking = false;
  std::vector<KernelFaults> faults;
  /// The host has no part in the work, so it can be recorded once and replayed.
  bool staysOnDevice = false;
};

class CommandQueue : public Object<CommandQueue, _cl_command_queue, CL_INVALID_COMMAND_QUEUE> {
public:
  CommandQueue(std::shared_ptr<Context> context, Device &device, cl_command_queue_properties flags,
               std::vector<cl_queue_properties> properties)
      : context(std::move(context)), device(device), flags(flags),
        properties(std::move(properties)), lane(scheduler().takeLane(device.runtime())) {}

  Scheduler &scheduler() const { return context->scheduler(); }

  /// Checks the wait list, enqueues the command, and hands out its event if that is wanted.
  Status enqueue(CommandRequest request, const Events &events);
  // Its two steps.
  Checked<std::vector<std::shared_ptr<Event>>> readWaitList(const Events &events) const;
  Checked<std::shared_ptr<Event>>
  submit(CommandRequest request, std::vector<std::shared_ptr<Event>> waitList, cl_event *result);

  const std::shared_ptr<Context> context;
  Device &device;
  const cl_command_queue_properties flags;
  const std::vector<cl_queue_properties> properties;
  const std::shared_ptr<Lane> lane;

  // These belong to the scheduler, under its lock.
  runtime::Ticket lastTicket = 0;
  /// Of the last kernel that failed, if no call has told the application yet. Until one does, the
  /// commands that follow fail too, so that no result of that kernel passes for a good one.
  std::optional<runtime::Ticket> untoldFailure;
};

} // namespace clast::opencl
