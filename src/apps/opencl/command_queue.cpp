#include "apps/opencl/command_queue.h"

#include "apps/opencl/event.h"

#include <algorithm>

namespace clast::opencl {
namespace {

using NewQueue = Checked<std::shared_ptr<CommandQueue>>;

constexpr cl_command_queue_properties hostFlags =
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;
constexpr cl_command_queue_properties deviceFlags = CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT;

NewQueue makeQueue(Context &context, Device &device, cl_command_queue_properties flags,
                   std::vector<cl_queue_properties> properties) {
  CLAST_REQUIRE(std::ranges::count(context.devices, &device), CL_INVALID_DEVICE);
  CLAST_REQUIRE(!(flags & ~(hostFlags | deviceFlags)), CL_INVALID_VALUE);
  CLAST_REQUIRE(!(flags & deviceFlags), CL_INVALID_QUEUE_PROPERTIES);
  return std::make_shared<CommandQueue>(context.shared_from_this(), device, flags,
                                        std::move(properties));
}

NewQueue createQueue(Context &context, Device &device, cl_command_queue_properties flags) {
  CLAST_REQUIRE(!(flags & deviceFlags), CL_INVALID_VALUE);
  return makeQueue(context, device, flags, {});
}

NewQueue createQueueWithProperties(Context &context, Device &device,
                                   const cl_queue_properties *list) {
  cl_command_queue_properties flags = 0;
  bool hasSize = false;
  auto read = [&](cl_queue_properties name, cl_queue_properties value) -> Status {
    CLAST_REQUIRE(name == CL_QUEUE_PROPERTIES || name == CL_QUEUE_SIZE, CL_INVALID_VALUE);
    hasSize |= name == CL_QUEUE_SIZE;
    flags |= name == CL_QUEUE_PROPERTIES ? value : 0;
    return {};
  };
  CLAST_TRY_ASSIGN(auto properties, readProperties(list, CL_INVALID_VALUE, read));
  if (flags & CL_QUEUE_ON_DEVICE)
    CLAST_REQUIRE(flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CL_INVALID_VALUE);
  else
    CLAST_REQUIRE(!hasSize && !(flags & CL_QUEUE_ON_DEVICE_DEFAULT), CL_INVALID_VALUE);
  return makeQueue(context, device, flags, std::move(properties));
}

Checked<Info> getQueueInfo(CommandQueue &queue, cl_command_queue_info name) {
  switch (name) {
  case CL_QUEUE_CONTEXT: return Info::of<cl_context>(queue.context.get());
  case CL_QUEUE_DEVICE: return Info::of<cl_device_id>(queue.device.handle());
  case CL_QUEUE_REFERENCE_COUNT: return Info::of<cl_uint>(queue.referenceCount());
  case CL_QUEUE_PROPERTIES: return Info::of<cl_command_queue_properties>(queue.flags);
  case CL_QUEUE_PROPERTIES_ARRAY: return Info::array(queue.properties);
  case CL_QUEUE_DEVICE_DEFAULT: return Info::of<cl_command_queue>(nullptr);
  case CL_QUEUE_SIZE: return ApiError{CL_INVALID_COMMAND_QUEUE};
  default: return ApiError{CL_INVALID_VALUE};
  }
}

Status flush(CommandQueue &queue) { return queue.scheduler().flush(); }
Status finish(CommandQueue &queue) { return queue.scheduler().finish(*queue.shared_from_this()); }

Status releaseQueue(CommandQueue &queue) {
  if (!isProcessExiting())
    (void)flush(queue);
  return queue.release();
}

Status enqueueMarkerWithWaitList(CommandQueue &queue, Events events) {
  return queue.enqueue({CL_COMMAND_MARKER}, events);
}

Status enqueueBarrierWithWaitList(CommandQueue &queue, Events events) {
  return queue.enqueue({CL_COMMAND_BARRIER}, events);
}

Status enqueueMarker(CommandQueue &queue, cl_event *event) {
  CLAST_REQUIRE(event, CL_INVALID_VALUE);
  return enqueueMarkerWithWaitList(queue, {.result = event});
}

Status enqueueBarrier(CommandQueue &queue) { return enqueueBarrierWithWaitList(queue, {}); }

Status enqueueWaitForEvents(CommandQueue &queue, cl_uint count, const cl_event *events) {
  CLAST_REQUIRE(count != 0 && events, CL_INVALID_VALUE);
  for (cl_event event : std::span(events, count))
    CLAST_REQUIRE(Event::find(event), CL_INVALID_EVENT);
  return enqueueBarrierWithWaitList(queue, {count, events});
}

} // namespace

Status CommandQueue::enqueue(CommandRequest request, const Events &events) {
  if (events.kept) {
    *events.kept = std::move(request);
    return {};
  }
  CLAST_TRY_ASSIGN(auto waitList, readWaitList(events));
  CLAST_TRY(submit(std::move(request), std::move(waitList), events.result));
  return {};
}

Checked<std::vector<std::shared_ptr<Event>>>
CommandQueue::readWaitList(const Events &events) const {
  CLAST_REQUIRE((events.waitCount == 0) == (events.waitList == nullptr),
                CL_INVALID_EVENT_WAIT_LIST);
  std::vector<std::shared_ptr<Event>> waitList;
  for (cl_event handle : std::span(events.waitList, events.waitCount)) {
    Event *awaited = Event::find(handle);
    CLAST_REQUIRE(awaited, CL_INVALID_EVENT_WAIT_LIST);
    CLAST_REQUIRE(awaited->context == context, CL_INVALID_CONTEXT);
    waitList.push_back(awaited->shared_from_this());
  }
  return waitList;
}

Checked<std::shared_ptr<Event>> CommandQueue::submit(CommandRequest request,
                                                     std::vector<std::shared_ptr<Event>> waitList,
                                                     cl_event *result) {
  Command command{.waitList = std::move(waitList),
                  .work = std::move(request.work),
                  .objects = std::move(request.objects),
                  .faults = std::move(request.faults)};
  if (flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) {
    command.holdsLater = request.type == CL_COMMAND_BARRIER;
    command.followsEarlier =
        command.waitList.empty() && (command.holdsLater || request.type == CL_COMMAND_MARKER);
  }

  // Timestamps keep commands from overlapping, so only those that can be asked for are taken.
  bool isTimed = result && flags & CL_QUEUE_PROFILING_ENABLE;
  auto event = std::make_shared<Event>(context, shared_from_this(), request.type, isTimed);
  command.event = event;
  if (Status status = scheduler().enqueue(std::move(command)); !status)
    return context->report(status.error());
  if (request.blocking) {
    cl_int status = scheduler().wait(*event);
    CLAST_REQUIRE(status == CL_COMPLETE, status);
  }
  if (result)
    *result = event->retain();
  return event;
}

void addQueueEntries(cl_icd_dispatch &table) {
  CLAST_ENTRY(clCreateCommandQueue, createQueue);
  CLAST_ENTRY(clCreateCommandQueueWithProperties, createQueueWithProperties);
  CLAST_ENTRY(clRetainCommandQueue, retainObject<CommandQueue>);
  CLAST_ENTRY(clReleaseCommandQueue, releaseQueue);
  CLAST_ENTRY(clGetCommandQueueInfo, getQueueInfo);
  CLAST_ENTRY(clFlush, flush);
  CLAST_ENTRY(clFinish, finish);
  CLAST_ENTRY(clEnqueueMarker, enqueueMarker);
  CLAST_ENTRY(clEnqueueMarkerWithWaitList, enqueueMarkerWithWaitList);
  CLAST_ENTRY(clEnqueueBarrier, enqueueBarrier);
  CLAST_ENTRY(clEnqueueBarrierWithWaitList, enqueueBarrierWithWaitList);
  CLAST_ENTRY(clEnqueueWaitForEvents, enqueueWaitForEvents);
}

} // namespace clast::opencl
