#include "apps/opencl/event.h"

namespace clast::opencl {
namespace {

Checked<std::shared_ptr<Event>> createUserEvent(Context &context) {
  return std::make_shared<Event>(context.shared_from_this(), nullptr, CL_COMMAND_USER, false);
}

Status setUserEventStatus(Event &event, cl_int status) {
  CLAST_REQUIRE(!event.queue, CL_INVALID_EVENT);
  CLAST_REQUIRE(status <= CL_COMPLETE, CL_INVALID_VALUE);
  return event.scheduler().setUserStatus(*event.shared_from_this(), status);
}

Status waitForEvents(cl_uint count, const cl_event *handles) {
  CLAST_REQUIRE(count != 0 && handles, CL_INVALID_VALUE);
  std::vector<std::shared_ptr<Event>> events;
  for (cl_event handle : std::span(handles, count)) {
    Event *event = Event::find(handle);
    CLAST_REQUIRE(event, CL_INVALID_EVENT);
    events.push_back(event->shared_from_this());
    CLAST_REQUIRE(event->context == events.front()->context, CL_INVALID_CONTEXT);
  }
  bool succeeded = true;
  for (const std::shared_ptr<Event> &event : events)
    succeeded &= event->scheduler().wait(*event) == CL_COMPLETE;
  CLAST_REQUIRE(succeeded, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  return {};
}

Status setEventCallback(Event &event, cl_int trigger, void (*callback)(cl_event, cl_int, void *),
                        void *data) {
  CLAST_REQUIRE(callback && trigger >= CL_COMPLETE && trigger <= CL_SUBMITTED, CL_INVALID_VALUE);
  event.scheduler().addCallback(event, trigger, [=, handle = event.handle()](cl_int status) {
    callback(handle, status, data);
  });
  return {};
}

Checked<Info> getEventInfo(Event &event, cl_event_info name) {
  switch (name) {
  case CL_EVENT_COMMAND_QUEUE: return Info::of<cl_command_queue>(event.queue.get());
  case CL_EVENT_CONTEXT: return Info::of<cl_context>(event.context.get());
  case CL_EVENT_COMMAND_TYPE: return Info::of<cl_command_type>(event.type);
  case CL_EVENT_COMMAND_EXECUTION_STATUS:
    return Info::of<cl_int>(event.scheduler().statusOf(event));
  case CL_EVENT_REFERENCE_COUNT: return Info::of<cl_uint>(event.referenceCount());
  default: return ApiError{CL_INVALID_VALUE};
  }
}

Checked<Info> getProfilingInfo(Event &event, cl_profiling_info name) {
  CLAST_REQUIRE(event.isTimed && event.scheduler().statusOf(event) == CL_COMPLETE,
                CL_PROFILING_INFO_NOT_AVAILABLE);
  switch (name) {
  case CL_PROFILING_COMMAND_QUEUED: return Info::of<cl_ulong>(event.queuedTime);
  case CL_PROFILING_COMMAND_SUBMIT: return Info::of<cl_ulong>(event.timing->submitted);
  case CL_PROFILING_COMMAND_START: return Info::of<cl_ulong>(event.timing->start);
  case CL_PROFILING_COMMAND_END:
  case CL_PROFILING_COMMAND_COMPLETE: return Info::of<cl_ulong>(event.timing->end);
  default: return ApiError{CL_INVALID_VALUE};
  }
}

} // namespace

void addEventEntries(cl_icd_dispatch &table) {
  CLAST_ENTRY(clCreateUserEvent, createUserEvent);
  CLAST_ENTRY(clSetUserEventStatus, setUserEventStatus);
  CLAST_ENTRY(clWaitForEvents, waitForEvents);
  CLAST_ENTRY(clSetEventCallback, setEventCallback);
  CLAST_ENTRY(clGetEventInfo, getEventInfo);
  CLAST_ENTRY(clGetEventProfilingInfo, getProfilingInfo);
  CLAST_ENTRY(clRetainEvent, retainObject<Event>);
  CLAST_ENTRY(clReleaseEvent, releaseObject<Event>);
}

} // namespace clast::opencl
