// Launches in command buffers, and cl_khr_command_buffer_mutable_dispatch, which changes them.

#include "apps/opencl/command_buffer.h"
#include "apps/opencl/kernel.h"

#include <algorithm>

namespace clast::opencl {
namespace {

/// All that an update can change. The kernel is a copy that the application never sees.
struct LaunchState {
  std::shared_ptr<Kernel> kernel;
  runtime::Range range;
};

class MutableLaunch
    : public Object<MutableLaunch, _cl_mutable_command_khr, CL_INVALID_MUTABLE_COMMAND_KHR> {
public:
  explicit MutableLaunch(CommandBuffer &buffer) : buffer(buffer) {}

  CommandBuffer &buffer;
  size_t position = 0;
  std::shared_ptr<Kernel> original;
  std::vector<cl_properties> properties;
  cl_mutable_dispatch_fields_khr updatable = updatableFields;
  /// Not guarded: like a kernel's arguments, it is set by one thread at a time.
  LaunchState state;
};

bool lacksArguments(const Kernel &kernel) {
  return std::ranges::any_of(kernel.arguments, [](const KernelArgument &argument) {
    return std::holds_alternative<std::monostate>(argument.value) && !argument.memory &&
           argument.allocation.expired();
  });
}

Checked<RecordedCommand> commandFor(const MutableLaunch &launch, const LaunchState &state) {
  if (launch.buffer.isMutable && launch.updatable & CL_MUTABLE_DISPATCH_ARGUMENTS_KHR &&
      lacksArguments(*state.kernel))
    return RecordedCommand();
  RecordedCommand::Make make = [queue = launch.buffer.queue, state] {
    return requestLaunch(*queue, *state.kernel, state.range);
  };
  CLAST_TRY_ASSIGN(CommandRequest request, make());
  if (request.staysOnDevice) {
    make = nullptr;
  } else {
    // It is never run, and would keep every buffer that the kernel may reach.
    request = {};
    for (const KernelArgument &argument : state.kernel->arguments)
      if (argument.memory)
        request.objects.push_back(argument.memory->lock());
  }
  return RecordedCommand{std::make_shared<CommandRequest>(std::move(request)), std::move(make)};
}

Status recordLaunch(CommandBuffer &buffer, cl_command_queue given, const cl_properties *list,
                    Kernel &kernel, cl_uint dimensions, Sizes offset, Sizes global, Sizes local,
                    SyncPoints points) {
  CLAST_TRY(buffer.checkRecording(given, points));
  CLAST_REQUIRE(&kernel.context() == buffer.queue->context.get(), CL_INVALID_CONTEXT);
  auto launch = std::make_shared<MutableLaunch>(buffer);
  bool keepsGroupCount = buffer.keepsGroupCount;
  auto read = [&](cl_properties name, cl_properties value) -> Status {
    if (name == CL_MUTABLE_DISPATCH_ASSERTS_KHR) {
      CLAST_REQUIRE(value <= CL_MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR,
                    CL_INVALID_VALUE);
      keepsGroupCount |= value != 0;
      return {};
    }
    CLAST_REQUIRE(name == CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR && !(value & ~updatableFields),
                  CL_INVALID_VALUE);
    launch->updatable = value;
    return {};
  };
  CLAST_TRY_ASSIGN(launch->properties, readProperties(list, CL_INVALID_VALUE, read));
  CLAST_REQUIRE(local || !keepsGroupCount, CL_INVALID_VALUE);
  CLAST_TRY_ASSIGN(launch->state.range,
                   readRange(buffer.queue->device.adapter(), dimensions, offset, global, local));
  launch->original = kernel.shared_from_this();
  launch->state.kernel = kernel.clone();
  CLAST_TRY_ASSIGN(RecordedCommand command, commandFor(*launch, launch->state));
  CLAST_TRY_ASSIGN(launch->position, buffer.add(std::move(command), points));
  buffer.keep(launch);
  if (points.handle) {
    // The handle lasts as long as the buffer, which is its only owner.
    *points.handle = launch->retain();
    CLAST_TRY(launch->release());
  }
  return {};
}

Status updateArguments(Kernel &kernel, const DispatchUpdate &update) {
  CLAST_REQUIRE((update.argumentCount == 0) == !update.arguments &&
                    (update.pointerCount == 0) == !update.pointers &&
                    (update.executionInfoCount == 0) == !update.executionInfo,
                CL_INVALID_VALUE);
  for (auto [index, size, value] : std::span(update.arguments, update.argumentCount))
    CLAST_TRY(setKernelArgument(kernel, index, size, value));
  for (auto [index, size, value] : std::span(update.pointers, update.pointerCount))
    CLAST_TRY(setPointerArgument(kernel, index, value));
  for (auto [name, size, value] : std::span(update.executionInfo, update.executionInfoCount))
    CLAST_TRY(setExecutionInfo(kernel, name, size, value));
  return {};
}

using Size3 = std::array<size_t, 3>;

Size3 widened(const auto &sizes) { return {sizes[0], sizes[1], sizes[2]}; }

Status applyUpdate(const MutableLaunch &launch, const DispatchUpdate &update, LaunchState &state) {
  const cl_bitfield changed =
      (update.globalOffset ? CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR : 0) |
      (update.globalSize ? CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR : 0) |
      (update.localSize ? CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR : 0) |
      (update.argumentCount != 0 || update.pointerCount != 0 ? CL_MUTABLE_DISPATCH_ARGUMENTS_KHR
                                                             : 0) |
      (update.executionInfoCount != 0 ? CL_MUTABLE_DISPATCH_EXEC_INFO_KHR : 0);
  const runtime::Range &range = state.range;
  CLAST_REQUIRE(!(changed & ~launch.updatable) &&
                    (update.dimensions == 0 || update.dimensions == range.dimensions),
                CL_INVALID_OPERATION);
  CLAST_TRY(updateArguments(*state.kernel, update));
  const Size3 offset = widened(range.globalOffset);
  const Size3 global = widened(range.globalSize);
  const Size3 local = range.localSize ? widened(*range.localSize) : Size3();
  CLAST_TRY_ASSIGN(state.range, readRange(launch.buffer.queue->device.adapter(), range.dimensions,
                                          update.globalOffset ? update.globalOffset : offset.data(),
                                          update.globalSize ? update.globalSize : global.data(),
                                          update.localSize  ? update.localSize
                                          : range.localSize ? local.data()
                                                            : nullptr));
  return {};
}

/// Either all of the updates hold, or none.
Status updateCommands(CommandBuffer &buffer, cl_uint count, const cl_uint *types,
                      const void **updates) {
  CLAST_REQUIRE(buffer.isMutable && buffer.state() != CL_COMMAND_BUFFER_STATE_RECORDING_KHR,
                CL_INVALID_OPERATION);
  CLAST_REQUIRE((count == 0) == !types && (count == 0) == !updates, CL_INVALID_VALUE);
  std::map<MutableLaunch *, LaunchState> states;
  for (cl_uint index = 0; index < count; ++index) {
    CLAST_REQUIRE(types[index] == DispatchUpdate::type && updates[index], CL_INVALID_VALUE);
    const auto &update = *static_cast<const DispatchUpdate *>(updates[index]);
    MutableLaunch *launch = MutableLaunch::find(update.command);
    CLAST_REQUIRE(launch && &launch->buffer == &buffer, CL_INVALID_MUTABLE_COMMAND_KHR);
    if (!states.contains(launch))
      states[launch] = {launch->state.kernel->clone(), launch->state.range};
    CLAST_TRY(applyUpdate(*launch, update, states[launch]));
  }
  std::map<size_t, RecordedCommand> changed;
  for (const auto &[launch, state] : states) {
    CLAST_TRY_ASSIGN(changed[launch->position], commandFor(*launch, state));
  }
  for (auto &[launch, state] : states)
    launch->state = std::move(state);
  buffer.replace(std::move(changed));
  return {};
}

Checked<Info> getCommandInfo(MutableLaunch &launch, cl_mutable_command_info_khr name) {
  const runtime::Range &range = launch.state.range;
  auto sizes = [&](const auto &all) {
    const Size3 wide = widened(all);
    return Info::array(std::span(wide).first(range.dimensions));
  };
  switch (name) {
  case CL_MUTABLE_COMMAND_COMMAND_QUEUE_KHR:
    return Info::of<cl_command_queue>(launch.buffer.queue.get());
  case CL_MUTABLE_COMMAND_COMMAND_BUFFER_KHR:
    return Info::of<cl_command_buffer_khr>(launch.buffer.handle());
  case CL_MUTABLE_COMMAND_COMMAND_TYPE_KHR:
    return Info::of<cl_command_type>(CL_COMMAND_NDRANGE_KERNEL);
  case CL_MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR: return Info::array(launch.properties);
  case CL_MUTABLE_DISPATCH_KERNEL_KHR: return Info::of<cl_kernel>(launch.original.get());
  case CL_MUTABLE_DISPATCH_DIMENSIONS_KHR: return Info::of<cl_uint>(range.dimensions);
  case CL_MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR: return sizes(range.globalOffset);
  case CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR: return sizes(range.globalSize);
  case CL_MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR:
    return sizes(range.localSize.value_or(runtime::Size3()));
  default: return ApiError{CL_INVALID_VALUE};
  }
}

} // namespace

void addRecordedLaunchEntries(ExtensionEntries &entries) {
  CLAST_EXTENSION_ENTRY(clCommandNDRangeKernelKHR, recordLaunch);
  CLAST_EXTENSION_ENTRY(clUpdateMutableCommandsKHR, updateCommands);
  CLAST_EXTENSION_ENTRY(clGetMutableCommandInfoKHR, getCommandInfo);
}

} // namespace clast::opencl
