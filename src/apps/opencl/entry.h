#pragma once

#include "apps/opencl/object.h"
#include "support/os/exit_gate.h"

#include <map>
#include <new>
#include <tuple>
#include <utility>

/// Turns a plain function into an entry point, so that what all of them share is written once.
///
///   Checked<std::shared_ptr<Kernel>> createKernel(Program &, const char *name)
///     =>   cl_kernel clCreateKernel(cl_program, const char *name, cl_int *error)
///
/// A reference parameter takes a checked handle, and `Events` the three event parameters of a
/// command. An `Info` result answers through the last three parameters, a new object gets its
/// first reference, and an exception becomes an error code.
namespace clast::opencl {

struct CommandRequest;

struct Events {
  cl_uint waitCount = 0;
  const cl_event *waitList = nullptr;
  cl_event *result = nullptr;
  /// If set, the command is checked and left here instead of being enqueued.
  CommandRequest *kept = nullptr;
};

/// What stands in their place when a command is recorded.
struct SyncPoints {
  cl_uint waitCount = 0;
  const cl_sync_point_khr *waitList = nullptr;
  cl_sync_point_khr *result = nullptr;
  cl_mutable_command_khr *handle = nullptr;
};

/// A result that the application gets along with an error code.
template <class T> struct Flawed {
  T value;
  cl_int code;
};

/// Logs a failed call, and returns its code.
cl_int reportFailure(const char *entryPoint, const ApiError &error);

namespace entry {

template <class Parameter, size_t index, class Given> cl_int check(const Given &given) {
  using Type = std::remove_reference_t<Parameter>;
  if constexpr (std::is_reference_v<Parameter>)
    if (!Type::find(std::get<index>(given)))
      return Type::invalidCode;
  return CL_SUCCESS;
}

template <class Parameter, size_t index, class Given> Parameter convert(const Given &given) {
  if constexpr (std::is_reference_v<Parameter>)
    return static_cast<Parameter>(*std::get<index>(given));
  else if constexpr (std::is_same_v<Parameter, Events>)
    return {std::get<index>(given), std::get<index + 1>(given), std::get<index + 2>(given)};
  else if constexpr (std::is_same_v<Parameter, SyncPoints>)
    return {std::get<index>(given), std::get<index + 1>(given), std::get<index + 2>(given),
            std::get<index + 3>(given)};
  else
    return std::get<index>(given);
}

template <class T, class... Parameters, class Given>
Checked<T> call(Checked<T> (*function)(Parameters...), const Given &given, CallKind kind) {
  if (std::optional<ApiError> answer = answerInsteadOfCall(kind))
    return *answer;
  return [&]<size_t... indices>(std::index_sequence<indices...>) -> Checked<T> {
    for (cl_int code : {CL_SUCCESS, check<Parameters, indices>(given)...})
      CLAST_REQUIRE(code == CL_SUCCESS, code);
    try {
      return function(convert<Parameters, indices>(given)...);
    } catch (const std::bad_alloc &) {
      return ApiError{CL_OUT_OF_HOST_MEMORY};
    } catch (const std::exception &exception) {
      return ApiError{CL_OUT_OF_RESOURCES, exception.what()};
    }
  }(std::index_sequence_for<Parameters...>());
}

template <size_t back, class Given> auto fromEnd(const Given &given) {
  return std::get<std::tuple_size_v<Given> - back>(given);
}

template <class Given> cl_int finish(const char *name, const Status &status, const Given &) {
  return status ? CL_SUCCESS : reportFailure(name, status.error());
}

template <class Given>
cl_int finish(const char *name, const Checked<Info> &info, const Given &given) {
  Status status =
      info ? info->deliver(fromEnd<3>(given), fromEnd<2>(given), fromEnd<1>(given)) : info.error();
  return finish(name, status, given);
}

inline void *handOut(void *pointer, cl_int &) { return pointer; }
template <class T> auto *handOut(const std::shared_ptr<T> &object, cl_int &) {
  return object->retain();
}
template <class T> auto *handOut(const Flawed<T> &flawed, cl_int &code) {
  code = flawed.code;
  return handOut(flawed.value, code);
}

template <class T, class Given>
auto *finish(const char *name, const Checked<T> &result, const Given &given) {
  cl_int code = result ? CL_SUCCESS : reportFailure(name, result.error());
  auto *value = result ? handOut(*result, code) : nullptr;
  if constexpr (std::is_same_v<decltype(fromEnd<1>(given)), cl_int *>)
    if (cl_int *error = fromEnd<1>(given))
      *error = code;
  return value;
}

template <auto function, class Name, class Returned, class... Arguments>
void bind(Returned (*&slot)(Arguments...), Name) {
  slot = [](Arguments... arguments) -> Returned {
    constexpr CallKind kind = kindOfCall(Name()());
    os::ExitGuard guard;
    std::tuple given(arguments...);
    return static_cast<Returned>(finish(Name()(), call(function, given, kind), given));
  };
}

template <class Slot, auto function, class Name> void *bindExtension(Name name) {
  Slot slot = nullptr;
  bind<function>(slot, name);
  return reinterpret_cast<void *>(slot);
}

} // namespace entry

/// The functions of extensions, which the ICD loader's table has no place for.
using ExtensionEntries = std::map<std::string_view, void *>;
void addUsmEntries(ExtensionEntries &entries);
void addUsmCommands(ExtensionEntries &entries);
void addVariableCommands(ExtensionEntries &entries);
void addPointerArgumentExtensions(ExtensionEntries &entries);
void addCommandBufferEntries(ExtensionEntries &entries);
void addRecordedBufferCommands(ExtensionEntries &entries);
void addRecordedImageCommands(ExtensionEntries &entries);
void addRecordedSvmCommands(ExtensionEntries &entries);
void addRecordedLaunchEntries(ExtensionEntries &entries);
void addSemaphoreEntries(ExtensionEntries &entries);
void addExternalMemoryEntries(ExtensionEntries &entries);

// Each file of entry points fills in its part of the table.
void addPlatformEntries(cl_icd_dispatch &table);
void addDeviceEntries(cl_icd_dispatch &table);
void addContextEntries(cl_icd_dispatch &table);
void addQueueEntries(cl_icd_dispatch &table);
void addEventEntries(cl_icd_dispatch &table);
void addMemoryEntries(cl_icd_dispatch &table);
void addBufferCommands(cl_icd_dispatch &table);
void addMapCommands(cl_icd_dispatch &table);
void addImageEntries(cl_icd_dispatch &table);
void addImageCommands(cl_icd_dispatch &table);
void addSamplerEntries(cl_icd_dispatch &table);
void addProgramEntries(cl_icd_dispatch &table);
void addBuildEntries(cl_icd_dispatch &table);
void addKernelEntries(cl_icd_dispatch &table);
void addKernelCommands(DispatchTable &table);
void addSvmEntries(cl_icd_dispatch &table);
void addSvmCommands(cl_icd_dispatch &table);
void addPointerArgumentEntries(cl_icd_dispatch &table);
void addAbsentEntries(cl_icd_dispatch &table);

} // namespace clast::opencl

/// Makes `function` the entry point `name` of `table`.
#define CLAST_ENTRY(name, function)                                                                \
  ::clast::opencl::entry::bind<function>(table.name, [] { return #name; })

/// Makes `function` the extension's function `name` among `entries`.
#define CLAST_EXTENSION_ENTRY(name, function)                                                      \
  entries[#name] = ::clast::opencl::entry::bindExtension<name##_fn, function>([] { return #name; })
