#include "apps/opencl/command_buffer.h"

#include <algorithm>

namespace clast::opencl {
namespace {

bool staysOnDevice(const RecordedCommand &command) { return command.request->staysOnDevice; }

Checked<RecordedCommand> replayOf(runtime::Device &device, std::span<const RecordedCommand> run) {
  CommandRequest request{CL_COMMAND_COMMAND_BUFFER_KHR};
  auto work = [&](runtime::Queue &recorder) -> runtime::Status {
    for (const RecordedCommand &command : run) {
      if (command.request->work)
        CLAST_TRY(command.request->work(recorder));
      request.objects.push_back(command.request);
    }
    return {};
  };
  CLAST_TRY_ASSIGN(auto recording, runtime::Queue::record(device, work));
  request.work = [recording](runtime::Queue &queue) { return queue.replay(recording); };
  return RecordedCommand{std::make_shared<CommandRequest>(std::move(request))};
}

Checked<std::shared_ptr<CommandBuffer>>
createCommandBuffer(cl_uint count, const cl_command_queue *queues, const cl_properties *list) {
  CLAST_REQUIRE(count == 1 && queues, CL_INVALID_VALUE);
  CommandQueue *queue = CommandQueue::find(*queues);
  CLAST_REQUIRE(queue, CL_INVALID_COMMAND_QUEUE);
  auto buffer = std::make_shared<CommandBuffer>(queue->shared_from_this());
  auto read = [&](cl_properties name, cl_properties value) -> Status {
    if (name == CL_COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR) {
      CLAST_REQUIRE(value <= CL_MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR,
                    CL_INVALID_VALUE);
      buffer->keepsGroupCount = value != 0;
      return {};
    }
    constexpr cl_bitfield known =
        CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR | CL_COMMAND_BUFFER_MUTABLE_KHR;
    CLAST_REQUIRE(name == CL_COMMAND_BUFFER_FLAGS_KHR && !(value & ~known), CL_INVALID_VALUE);
    buffer->isMutable = value & CL_COMMAND_BUFFER_MUTABLE_KHR;
    return {};
  };
  CLAST_TRY_ASSIGN(buffer->properties, readProperties(list, CL_INVALID_VALUE, read));
  return buffer;
}

Status finalizeCommandBuffer(CommandBuffer &buffer) { return buffer.finalize(); }

Status enqueueCommandBuffer(cl_uint count, cl_command_queue *queues, CommandBuffer &buffer,
                            Events events) {
  CLAST_REQUIRE(count == (queues ? 1 : 0), CL_INVALID_VALUE);
  CommandQueue *queue = queues ? CommandQueue::find(*queues) : buffer.queue.get();
  CLAST_REQUIRE(queue, CL_INVALID_COMMAND_QUEUE);
  CLAST_REQUIRE(queue->context == buffer.queue->context, CL_INVALID_CONTEXT);
  CLAST_REQUIRE(&queue->device == &buffer.queue->device, CL_INVALID_DEVICE);
  CLAST_TRY_ASSIGN(CommandRequest request, buffer.request());
  return queue->enqueue(std::move(request), events);
}

Status enqueueBarrier(CommandQueue &queue, Events events) {
  return queue.enqueue({.type = CL_COMMAND_BARRIER, .staysOnDevice = true}, events);
}

Checked<Info> getCommandBufferInfo(CommandBuffer &buffer, cl_command_buffer_info_khr name) {
  switch (name) {
  case CL_COMMAND_BUFFER_QUEUES_KHR: return Info::of<cl_command_queue>(buffer.queue.get());
  case CL_COMMAND_BUFFER_NUM_QUEUES_KHR: return Info::of<cl_uint>(1);
  case CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR: return Info::of<cl_uint>(buffer.referenceCount());
  case CL_COMMAND_BUFFER_STATE_KHR: return Info::of<cl_uint>(buffer.state());
  case CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR: return Info::array(buffer.properties);
  case CL_COMMAND_BUFFER_CONTEXT_KHR: return Info::of<cl_context>(buffer.queue->context.get());
  default: return ApiError{CL_INVALID_VALUE};
  }
}

} // namespace

Status CommandBuffer::checkRecording(cl_command_queue given, const SyncPoints &points) const {
  CLAST_REQUIRE(!given, CL_INVALID_COMMAND_QUEUE);
  std::lock_guard lock(mutex);
  CLAST_REQUIRE(!isFinal, CL_INVALID_OPERATION);
  CLAST_REQUIRE((points.waitCount == 0) == (points.waitList == nullptr),
                CL_INVALID_SYNC_POINT_WAIT_LIST_KHR);
  for (cl_sync_point_khr point : std::span(points.waitList, points.waitCount))
    CLAST_REQUIRE(point != 0 && point <= commands.size(), CL_INVALID_SYNC_POINT_WAIT_LIST_KHR);
  return {};
}

Checked<size_t> CommandBuffer::add(RecordedCommand command, const SyncPoints &points) {
  std::lock_guard lock(mutex);
  CLAST_REQUIRE(!isFinal, CL_INVALID_OPERATION);
  commands.push_back(std::move(command));
  if (points.result)
    *points.result = commands.size();
  return commands.size() - 1;
}

Status CommandBuffer::record(cl_command_queue given, const cl_properties *list,
                             const SyncPoints &points,
                             const std::function<Status(CommandQueue &, Events)> &enqueue,
                             bool mayChange) {
  CLAST_TRY(checkRecording(given, points));
  CLAST_REQUIRE((!list || *list == 0) && !points.handle, CL_INVALID_VALUE);
  RecordedCommand::Make make = [enqueue, target = queue]() -> Checked<CommandRequest> {
    CommandRequest made{};
    CLAST_TRY(enqueue(*target, {.kept = &made}));
    return made;
  };
  CLAST_TRY_ASSIGN(CommandRequest first, make());
  CLAST_TRY(add({std::make_shared<CommandRequest>(std::move(first)), mayChange ? make : nullptr},
                points));
  return {};
}

void CommandBuffer::keep(std::shared_ptr<const void> object) {
  std::lock_guard lock(mutex);
  kept.push_back(std::move(object));
}

Status CommandBuffer::finalize() {
  {
    std::lock_guard lock(mutex);
    CLAST_REQUIRE(!std::exchange(isFinal, true), CL_INVALID_OPERATION);
  }
  if (state() == CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR)
    CLAST_TRY(currentSteps());
  return {};
}

cl_command_buffer_state_khr CommandBuffer::state() const {
  std::lock_guard lock(mutex);
  if (!isFinal)
    return CL_COMMAND_BUFFER_STATE_RECORDING_KHR;
  return steps || std::ranges::count(commands, nullptr, &RecordedCommand::request) == 0
             ? CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR
             : CL_COMMAND_BUFFER_STATE_FINALIZED_KHR;
}

void CommandBuffer::replace(std::map<size_t, RecordedCommand> changed) {
  // What is replaced may run the application's destructor callbacks, so it outlives the lock.
  std::shared_ptr<const Steps> stale;
  std::lock_guard lock(mutex);
  for (auto &[position, command] : changed)
    std::swap(commands[position], command);
  std::swap(steps, stale);
}

Checked<std::shared_ptr<const CommandBuffer::Steps>> CommandBuffer::currentSteps() {
  CLAST_REQUIRE(state() == CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR, CL_INVALID_OPERATION);
  std::lock_guard lock(mutex);
  if (steps)
    return steps;
  Steps made;
  for (auto next = commands.begin(); next != commands.end();) {
    auto end = std::find_if_not(next, commands.end(), staysOnDevice);
    if (end == next) {
      made.push_back(*next++);
      continue;
    }
    CLAST_TRY_ASSIGN(made.emplace_back(), replayOf(queue->device.runtime(), {next, end}));
    next = end;
  }
  return steps = std::make_shared<const Steps>(std::move(made));
}

Checked<CommandRequest> CommandBuffer::request() {
  CLAST_TRY_ASSIGN(auto current, currentSteps());
  CommandRequest whole{CL_COMMAND_COMMAND_BUFFER_KHR};
  std::vector<std::shared_ptr<const CommandRequest>> parts;
  parts.reserve(current->size());
  for (const RecordedCommand &step : *current) {
    parts.push_back(step.request);
    if (!step.renew)
      continue;
    CLAST_TRY_ASSIGN(CommandRequest fresh, step.renew());
    whole.faults.insert(whole.faults.end(), fresh.faults.begin(), fresh.faults.end());
    parts.back() = std::make_shared<CommandRequest>(std::move(fresh));
  }
  whole.work = [parts = std::move(parts)](runtime::Queue &device) -> runtime::Status {
    for (const std::shared_ptr<const CommandRequest> &part : parts)
      if (part->work)
        CLAST_TRY(part->work(device));
    return {};
  };
  return whole;
}

void addCommandBufferEntries(ExtensionEntries &entries) {
  CLAST_EXTENSION_ENTRY(clCreateCommandBufferKHR, createCommandBuffer);
  CLAST_EXTENSION_ENTRY(clRetainCommandBufferKHR, retainObject<CommandBuffer>);
  CLAST_EXTENSION_ENTRY(clReleaseCommandBufferKHR, releaseObject<CommandBuffer>);
  CLAST_EXTENSION_ENTRY(clFinalizeCommandBufferKHR, finalizeCommandBuffer);
  CLAST_EXTENSION_ENTRY(clEnqueueCommandBufferKHR, enqueueCommandBuffer);
  CLAST_EXTENSION_ENTRY(clCommandBarrierWithWaitListKHR, recorded<enqueueBarrier>);
  CLAST_EXTENSION_ENTRY(clGetCommandBufferInfoKHR, getCommandBufferInfo);
}

} // namespace clast::opencl
