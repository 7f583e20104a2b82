#pragma once

#include "apps/opencl/command_queue.h"

namespace clast::opencl {

class Event : public Object<Event, _cl_event, CL_INVALID_EVENT> {
public:
  struct Callback {
    cl_int trigger;
    EventCallback function;
  };

  /// A user event has no queue.
  Event(std::shared_ptr<Context> context, std::shared_ptr<CommandQueue> queue, cl_command_type type,
        bool isTimed)
      : context(std::move(context)), queue(std::move(queue)), type(type), isTimed(isTimed),
        queuedTime(isTimed ? runtime::hostTime() : 0),
        status(this->queue ? CL_QUEUED : CL_SUBMITTED) {}

  Scheduler &scheduler() const { return context->scheduler(); }

  const std::shared_ptr<Context> context;
  const std::shared_ptr<CommandQueue> queue;
  const cl_command_type type;
  const bool isTimed;
  const uint64_t queuedTime;

  // The rest belongs to the scheduler, under its lock.
  bool isIssued() const { return status <= (queue ? CL_SUBMITTED : CL_COMPLETE); }
  /// Whether a command that waits for this one can be issued. Only within a device does the
  /// runtime keep their order.
  bool releases(const Command &command) const {
    return queue && &queue->device == &command.event->queue->device ? isIssued()
                                                                    : status <= CL_COMPLETE;
  }

  cl_int status;
  runtime::Ticket ticket = 0;
  std::shared_ptr<const runtime::Timing> timing;
  std::vector<Callback> callbacks;
};

} // namespace clast::opencl
