#pragma once

#include "apps/opencl/process.h"
#include "apps/opencl/status.h"

#include <functional>
#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <vector>

namespace clast::opencl {

/// Debian's headers end the loader's table before the function that OpenCL 3.1 adds.
struct DispatchTable : cl_icd_dispatch {
  clGetKernelSuggestedLocalWorkSizeKHR_fn clGetKernelSuggestedLocalWorkSize;
};
static_assert(sizeof(cl_icd_dispatch) ==
              offsetof(cl_icd_dispatch, clSetContextDestructorCallback) + sizeof(void *));

const DispatchTable &dispatchTable();

/// What the ICD loader expects at the address of every handle.
struct Dispatchable {
  const cl_icd_dispatch *dispatch = &dispatchTable();
};

} // namespace clast::opencl

// NOLINTBEGIN(clang-diagnostic-reserved-identifier): OpenCL's headers name them
struct _cl_platform_id : clast::opencl::Dispatchable {};
struct _cl_device_id : clast::opencl::Dispatchable {};
struct _cl_context : clast::opencl::Dispatchable {};
struct _cl_command_queue : clast::opencl::Dispatchable {};
struct _cl_mem : clast::opencl::Dispatchable {};
struct _cl_sampler : clast::opencl::Dispatchable {};
struct _cl_program : clast::opencl::Dispatchable {};
struct _cl_kernel : clast::opencl::Dispatchable {};
struct _cl_event : clast::opencl::Dispatchable {};
struct _cl_command_buffer_khr : clast::opencl::Dispatchable {};
struct _cl_mutable_command_khr : clast::opencl::Dispatchable {};
struct _cl_semaphore_khr : clast::opencl::Dispatchable {};
// NOLINTEND(clang-diagnostic-reserved-identifier)

namespace clast::opencl {

/// The handles that the application was given, so that any other value is refused without being
/// read. A kind of handle is known by the error code for an invalid one.
namespace handles {
void add(const void *handle, cl_int kind);
void remove(const void *handle);
bool contains(const void *handle, cl_int kind);
/// What these three lock.
std::mutex &mutex();
} // namespace handles

/// The application's references to an object. Together they are one owner among the driver's own.
class References {
public:
  /// Whether this is the first reference ever.
  bool add(std::shared_ptr<void> object);
  /// False if there was none. It may destroy the object, and with it this.
  bool remove();
  cl_uint count() const;
  bool wereEverHeld() const { return everHeld; }

private:
  mutable std::mutex mutex;
  cl_uint held = 0;
  bool everHeld = false;
  std::shared_ptr<void> owner;
};

template <class Self, class Struct, cl_int invalid>
class Object : public Struct, public std::enable_shared_from_this<Self> {
public:
  static constexpr cl_int invalidCode = invalid;

  /// Null unless the handle is a live object of this type.
  static Self *find(Struct *handle) {
    return handles::contains(handle, invalid) ? static_cast<Self *>(handle) : nullptr;
  }

  Struct *handle() { return this; }
  cl_uint referenceCount() const { return references.count(); }

  Struct *retain() {
    if (references.add(this->shared_from_this()))
      handles::add(handle(), invalid);
    return this;
  }
  Status release() {
    CLAST_REQUIRE(references.remove(), invalid);
    return {};
  }

private:
  friend Self;
  Object() = default;
  ~Object() {
    if (references.wereEverHeld())
      handles::remove(handle());
  }

  References references;
};

template <class T> Status retainObject(T &object) {
  object.retain();
  return {};
}
template <class T> Status releaseObject(T &object) { return object.release(); }

/// Functions that run, last first, when their owner is destroyed.
class DestructorCallbacks {
public:
  ~DestructorCallbacks();
  void add(std::function<void()> callback);
  bool empty() const;

private:
  mutable std::mutex mutex;
  std::vector<std::function<void()>> callbacks;
};

/// Calls `visit(name, values)` for each property of a list that ends with 0, and returns a copy of
/// the list. A property has one value, but those in `listNames` have any number and then a 0. A
/// name that is repeated is `repeatCode`.
template <class T, class Visit>
Checked<std::vector<T>> readListProperties(const T *list, cl_int repeatCode,
                                           const std::set<T> &listNames, const Visit &visit) {
  std::set<T> seen;
  const T *next = list;
  while (next && *next != 0) {
    const T name = *next++;
    CLAST_REQUIRE(seen.insert(name).second, repeatCode);
    const bool isList = listNames.contains(name);
    size_t count = isList ? 0 : 1;
    while (isList && next[count] != 0)
      ++count;
    CLAST_TRY(visit(name, std::span(next, count)));
    next += count + isList;
  }
  return std::vector<T>(list, next ? next + 1 : next);
}

/// The same for pairs alone, with `visit(name, value)`.
template <class T, class Visit>
Checked<std::vector<T>> readProperties(const T *list, cl_int repeatCode, const Visit &visit) {
  return readListProperties(list, repeatCode, {},
                            [&](T name, std::span<const T> one) { return visit(name, one[0]); });
}

} // namespace clast::opencl
