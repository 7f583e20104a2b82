#pragma once

#include "apps/opencl/process.h"
#include "apps/opencl/status.h"

#include <functional>
#include <memory>
#include <mutex>
#include <vector>

namespace clast::opencl {

const cl_icd_dispatch &dispatchTable();

/// What the ICD loader expects at the address of every handle.
struct Dispatchable {
  const cl_icd_dispatch *dispatch = &dispatchTable();
};

} // namespace clast::opencl

// NOLINTBEGIN(bugprone-reserved-identifier): OpenCL's headers name them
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
// NOLINTEND(bugprone-reserved-identifier)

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

/// Calls `visit(name, value)` for each pair of a list that ends with 0, and returns a copy of the
/// list. A name that is repeated is `repeatCode`.
template <class T, class Visit>
Checked<std::vector<T>> readProperties(const T *list, cl_int repeatCode, const Visit &visit) {
  std::vector<T> copy;
  for (; list && list[0] != 0; list += 2) {
    for (size_t index = 0; index < copy.size(); index += 2)
      CLAST_REQUIRE(copy[index] != list[0], repeatCode);
    CLAST_TRY(visit(list[0], list[1]));
    copy.insert(copy.end(), list, list + 2);
  }
  if (list)
    copy.push_back(0);
  return copy;
}

} // namespace clast::opencl
