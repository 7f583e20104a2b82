// cl_khr_semaphore, and the extensions that share semaphores with other programs.
//
// Within OpenCL, the n-th wait depends on the event of the n-th signal. A shared semaphore is also
// one of Vulkan's, which orders it with the other holder's work.

#include "apps/opencl/event.h"
#include "apps/opencl/sharing.h"
#include "runtime/external_semaphore.h"

#include <algorithm>

namespace clast::opencl {
namespace {

using runtime::ExternalSemaphore;
using EventPointer = std::shared_ptr<Event>;

class Semaphore : public Object<Semaphore, _cl_semaphore_khr, CL_INVALID_SEMAPHORE_KHR> {
public:
  explicit Semaphore(std::shared_ptr<Context> context) : context(std::move(context)) {}

  /// The event that a new wait depends on; null if only another program can signal.
  EventPointer takeSignal() {
    std::lock_guard lock(mutex);
    ++waitCount;
    lastWait = nullptr;
    if (!signals.empty()) {
      EventPointer signal = std::move(signals.front());
      signals.pop_front();
      return signal;
    }
    if (external)
      return nullptr;
    return gates.emplace_back(makeGate());
  }

  void noteWait(EventPointer wait) {
    std::lock_guard lock(mutex);
    lastWait = std::move(wait);
  }

  void noteSignal(const EventPointer &signal) {
    std::unique_lock lock(mutex);
    lastSignal = signal;
    // Another program may take every signal, and may have given those that were waited for.
    if (external) {
      signals.clear();
      signalCount = waitCount;
    }
    ++signalCount;
    if (gates.empty()) {
      signals.push_back(signal);
      return;
    }
    EventPointer gate = std::move(gates.front());
    gates.pop_front();
    lock.unlock();
    context->scheduler().addCallback(*signal, CL_COMPLETE, [gate](cl_int status) {
      (void)gate->scheduler().setUserStatus(*gate, status);
    });
  }

  /// As far as OpenCL's own commands tell.
  bool isSignaled() const {
    std::unique_lock lock(mutex);
    const EventPointer signal = signalCount >= waitCount ? lastSignal : nullptr;
    const bool isTaken = signalCount == waitCount;
    const EventPointer wait = lastWait;
    lock.unlock();
    Scheduler &scheduler = context->scheduler();
    return signal && scheduler.peekStatus(*signal) == CL_COMPLETE &&
           (!isTaken || (wait && scheduler.peekStatus(*wait) > CL_COMPLETE));
  }

  std::shared_ptr<ExternalSemaphore> shared() const {
    std::lock_guard lock(mutex);
    return external;
  }

  Status import(cl_properties file) {
    auto type = ExternalSemaphore::Type(findHandleType(semaphoreHandleTypes, importedType));
    CLAST_REQUIRE(device->adapter().sharing.importedSemaphores & type, CL_INVALID_DEVICE);
    CLAST_REQUIRE(int(file) >= (importedType == CL_SEMAPHORE_HANDLE_SYNC_FD_KHR ? -1 : 0),
                  CL_INVALID_VALUE);
    auto imported = ExternalSemaphore::import(device->runtime(), type, int(file));
    if (!imported)
      return ApiError{CL_INVALID_VALUE, imported.error().message};
    share(*imported);
    // That stands for a signal which has come already.
    if (int(file) == -1) {
      EventPointer signal = makeGate();
      signal->status = CL_COMPLETE;
      noteSignal(signal);
    }
    return {};
  }

  void share(std::shared_ptr<ExternalSemaphore> semaphore) {
    std::lock_guard lock(mutex);
    external = std::move(semaphore);
  }

  const std::shared_ptr<Context> context;
  Device *device = nullptr;
  std::vector<cl_properties> properties;
  /// 0 for none.
  cl_uint importedType = 0;
  cl_uint exportedType = 0;

private:
  EventPointer makeGate() const {
    return std::make_shared<Event>(context, nullptr, CL_COMMAND_SEMAPHORE_SIGNAL_KHR, false);
  }

  mutable std::mutex mutex;
  std::shared_ptr<ExternalSemaphore> external;
  /// Signals that no wait has taken, and events like a user's for the waits that came before their
  /// signals.
  std::deque<EventPointer> signals;
  std::deque<EventPointer> gates;
  uint64_t signalCount = 0;
  uint64_t waitCount = 0;
  EventPointer lastSignal;
  EventPointer lastWait;
};

Checked<std::shared_ptr<Semaphore>> createSemaphore(Context &context, const cl_properties *list) {
  auto semaphore = std::make_shared<Semaphore>(context.shared_from_this());
  bool hasType = false;
  cl_properties file = 0;
  auto read = [&](cl_properties name, std::span<const cl_properties> values) -> Status {
    if (name == CL_SEMAPHORE_TYPE_KHR) {
      hasType = true;
      CLAST_REQUIRE(values[0] == CL_SEMAPHORE_TYPE_BINARY_KHR, CL_INVALID_PROPERTY);
    } else if (name == CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR) {
      CLAST_REQUIRE(values.size() == 1, CL_INVALID_DEVICE);
      CLAST_TRY_ASSIGN(Devices devices, readDeviceList(context.devices, values));
      semaphore->device = devices.front();
    } else if (name == CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR) {
      CLAST_REQUIRE(values.size() <= 1, CL_INVALID_VALUE);
      CLAST_REQUIRE(values.empty() || findHandleType(semaphoreHandleTypes, values[0]),
                    CL_INVALID_PROPERTY);
      semaphore->exportedType = values.empty() ? 0 : values[0];
    } else {
      CLAST_REQUIRE(findHandleType(semaphoreHandleTypes, name) && !semaphore->importedType,
                    CL_INVALID_PROPERTY);
      semaphore->importedType = name;
      file = values[0];
    }
    return {};
  };
  CLAST_TRY_ASSIGN(semaphore->properties, readListProperties(list, CL_INVALID_PROPERTY,
                                                             {CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR,
                                                              CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR},
                                                             read));
  CLAST_REQUIRE(hasType, CL_INVALID_VALUE);
  CLAST_REQUIRE(semaphore->device || !context.hasSeveralDevices(), CL_INVALID_PROPERTY);
  CLAST_REQUIRE(!semaphore->importedType || !semaphore->exportedType, CL_INVALID_OPERATION);
  if (!semaphore->device)
    semaphore->device = &context.firstDevice();
  if (semaphore->importedType)
    CLAST_TRY(semaphore->import(file));
  if (VkFlags type = findHandleType(semaphoreHandleTypes, semaphore->exportedType)) {
    Device &device = *semaphore->device;
    CLAST_REQUIRE(device.adapter().sharing.exportedSemaphores & type, CL_INVALID_PROPERTY);
    CLAST_TRY_ASSIGN(auto shared, ExternalSemaphore::createForExport(
                                      device.runtime(), ExternalSemaphore::Type(type)));
    semaphore->share(std::move(shared));
  }
  return semaphore;
}

Status importAgain(Semaphore &semaphore, cl_properties *list, int file) {
  CLAST_REQUIRE(semaphore.importedType == CL_SEMAPHORE_HANDLE_SYNC_FD_KHR,
                CL_INVALID_SEMAPHORE_KHR);
  CLAST_REQUIRE(!list || *list == 0, CL_INVALID_PROPERTY);
  return semaphore.import(file);
}

Status exportHandle(Semaphore &semaphore, Device &device, cl_uint type, size_t capacity,
                    void *value, size_t *size) {
  CLAST_REQUIRE(&device == semaphore.device, CL_INVALID_DEVICE);
  CLAST_REQUIRE(type != 0 && type == semaphore.exportedType && (!value || capacity >= sizeof(int)),
                CL_INVALID_VALUE);
  int file = -1;
  if (value && type == CL_SEMAPHORE_HANDLE_SYNC_FD_KHR) {
    EventPointer signal = semaphore.takeSignal();
    if (!signal)
      return ApiError{CL_INVALID_OPERATION, "a sync file needs a signal that has been enqueued"};
    Scheduler &scheduler = signal->scheduler();
    cl_int status = scheduler.statusOf(*signal);
    CLAST_REQUIRE((status == CL_QUEUED ? scheduler.wait(*signal) : status) >= 0,
                  CL_OUT_OF_RESOURCES);
  }
  if (value) {
    CLAST_TRY_ASSIGN(file, semaphore.shared()->exportFile());
  }
  return Info::of<int>(file).deliver(capacity, value, size);
}

template <cl_command_type type>
Status enqueueSemaphores(CommandQueue &queue, cl_uint count, const cl_semaphore_khr *handles,
                         const cl_semaphore_payload_khr *, Events events) {
  constexpr bool waits = type == CL_COMMAND_SEMAPHORE_WAIT_KHR;
  CLAST_REQUIRE(count != 0 && handles, CL_INVALID_VALUE);
  std::vector<std::shared_ptr<Semaphore>> semaphores;
  std::vector<std::shared_ptr<ExternalSemaphore>> shared;
  for (cl_semaphore_khr handle : std::span(handles, count)) {
    Semaphore *semaphore = Semaphore::find(handle);
    CLAST_REQUIRE(semaphore, CL_INVALID_SEMAPHORE_KHR);
    CLAST_REQUIRE(semaphore->device == &queue.device, CL_INVALID_COMMAND_QUEUE);
    CLAST_REQUIRE(semaphore->context == queue.context, CL_INVALID_CONTEXT);
    semaphores.push_back(semaphore->shared_from_this());
    if (std::shared_ptr<ExternalSemaphore> external = semaphore->shared())
      shared.push_back(std::move(external));
  }
  CLAST_TRY_ASSIGN(auto waitList, queue.readWaitList(events));
  for (const EventPointer &awaited : waitList)
    CLAST_REQUIRE(queue.scheduler().statusOf(*awaited) >= 0,
                  CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  for (const std::shared_ptr<Semaphore> &semaphore : semaphores)
    if (EventPointer signal = waits ? semaphore->takeSignal() : nullptr)
      waitList.push_back(std::move(signal));
  auto work = [shared](runtime::Queue &device) -> runtime::Status {
    for (const std::shared_ptr<ExternalSemaphore> &semaphore : shared)
      CLAST_TRY(waits ? device.waitFor(semaphore) : device.signal(semaphore));
    return {};
  };
  CLAST_TRY_ASSIGN(EventPointer event,
                   queue.submit({type, work, {semaphores.begin(), semaphores.end()}},
                                std::move(waitList), events.result));
  for (const std::shared_ptr<Semaphore> &semaphore : semaphores)
    waits ? semaphore->noteWait(event) : semaphore->noteSignal(event);
  return {};
}

Checked<Info> getSemaphoreInfo(Semaphore &semaphore, cl_semaphore_info_khr name) {
  switch (name) {
  case CL_SEMAPHORE_CONTEXT_KHR: return Info::of<cl_context>(semaphore.context.get());
  case CL_SEMAPHORE_REFERENCE_COUNT_KHR: return Info::of<cl_uint>(semaphore.referenceCount());
  case CL_SEMAPHORE_PROPERTIES_KHR: return Info::array(semaphore.properties);
  case CL_SEMAPHORE_TYPE_KHR: return Info::of<cl_uint>(CL_SEMAPHORE_TYPE_BINARY_KHR);
  case CL_SEMAPHORE_PAYLOAD_KHR: return Info::of<cl_ulong>(semaphore.isSignaled());
  case CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR: return Info::of<cl_device_id>(semaphore.device);
  case CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR:
    return semaphore.exportedType != 0 ? Info::of<cl_uint>(semaphore.exportedType) : Info();
  case CL_SEMAPHORE_EXPORTABLE_KHR: return Info::of<cl_bool>(semaphore.exportedType != 0);
  default: return ApiError{CL_INVALID_VALUE};
  }
}

} // namespace

void addSemaphoreEntries(ExtensionEntries &entries) {
  CLAST_EXTENSION_ENTRY(clCreateSemaphoreWithPropertiesKHR, createSemaphore);
  CLAST_EXTENSION_ENTRY(clRetainSemaphoreKHR, retainObject<Semaphore>);
  CLAST_EXTENSION_ENTRY(clReleaseSemaphoreKHR, releaseObject<Semaphore>);
  CLAST_EXTENSION_ENTRY(clEnqueueWaitSemaphoresKHR,
                        enqueueSemaphores<CL_COMMAND_SEMAPHORE_WAIT_KHR>);
  CLAST_EXTENSION_ENTRY(clEnqueueSignalSemaphoresKHR,
                        enqueueSemaphores<CL_COMMAND_SEMAPHORE_SIGNAL_KHR>);
  CLAST_EXTENSION_ENTRY(clGetSemaphoreInfoKHR, getSemaphoreInfo);
  CLAST_EXTENSION_ENTRY(clGetSemaphoreHandleForTypeKHR, exportHandle);
  CLAST_EXTENSION_ENTRY(clReImportSemaphoreSyncFdKHR, importAgain);
}

} // namespace clast::opencl
