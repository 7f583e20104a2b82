#pragma once

#include "apps/opencl/command_queue.h"

namespace clast::opencl {

/// What an update of a launch can change: all that the extension has.
constexpr cl_mutable_dispatch_fields_khr updatableFields =
    CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR | CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR |
    CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR | CL_MUTABLE_DISPATCH_ARGUMENTS_KHR |
    CL_MUTABLE_DISPATCH_EXEC_INFO_KHR;

/// A command of a command buffer.
struct RecordedCommand {
  using Make = std::function<Checked<CommandRequest>()>;

  /// Null while a kernel lacks arguments.
  std::shared_ptr<const CommandRequest> request;
  /// Makes the request anew for each enqueue. Empty if the same one always serves.
  Make renew;
};

/// cl_khr_command_buffer. Commands run in the order recorded, which meets all sync points; as in a
/// queue, those that touch different memory overlap. Each run of commands that stay on the device
/// becomes one Vulkan command buffer, and the others are issued one by one.
class CommandBuffer
    : public Object<CommandBuffer, _cl_command_buffer_khr, CL_INVALID_COMMAND_BUFFER_KHR> {
public:
  explicit CommandBuffer(std::shared_ptr<CommandQueue> queue) : queue(std::move(queue)) {}

  /// Checks what all recording functions share. Only a launch has properties or a handle.
  Status checkRecording(cl_command_queue given, const SyncPoints &points) const;
  /// Gives the command's position.
  Checked<size_t> add(RecordedCommand command, const SyncPoints &points);
  /// Records a command that is no launch, by a function that would enqueue it. If the command may
  /// change, that function is kept, and called again for each enqueue of the buffer.
  Status record(cl_command_queue given, const cl_properties *list, const SyncPoints &points,
                const std::function<Status(CommandQueue &, Events)> &enqueue, bool mayChange);
  /// Keeps an object alive for as long as itself.
  void keep(std::shared_ptr<const void> object);

  Status finalize();
  cl_command_buffer_state_khr state() const;
  /// For later enqueues.
  void replace(std::map<size_t, RecordedCommand> changed);
  /// All of its commands as one.
  Checked<CommandRequest> request();

  const std::shared_ptr<CommandQueue> queue;
  std::vector<cl_properties> properties;
  bool isMutable = false;
  /// The application has asserted that updates add no work-groups.
  bool keepsGroupCount = false;

private:
  using Steps = std::vector<RecordedCommand>;

  Checked<std::shared_ptr<const Steps>> currentSteps();

  mutable std::mutex mutex;
  bool isFinal = false;
  std::vector<RecordedCommand> commands;
  /// The commands, with a replay in place of each run. Null until they are needed.
  std::shared_ptr<const Steps> steps;
  std::vector<std::shared_ptr<const void>> kept;
};

namespace entry {

template <auto enqueue, class... Arguments> struct Recorder {
  static Status record(CommandBuffer &buffer, cl_command_queue given, const cl_properties *list,
                       Arguments... arguments, SyncPoints points) {
    return buffer.record(
        given, list, points,
        [&](CommandQueue &queue, Events events) { return enqueue(queue, arguments..., events); },
        false);
  }
};

template <auto enqueue, class... Parameters>
constexpr auto recorder(Status (*)(CommandQueue &, Parameters...)) {
  return []<size_t... indices>(std::index_sequence<indices...>) {
    return &Recorder<enqueue, std::tuple_element_t<indices, std::tuple<Parameters...>>...>::record;
  }(std::make_index_sequence<sizeof...(Parameters) - 1>());
}

} // namespace entry

/// The function that records what `enqueue` would enqueue.
template <auto enqueue> constexpr auto recorded = entry::recorder<enqueue>(enqueue);

} // namespace clast::opencl
