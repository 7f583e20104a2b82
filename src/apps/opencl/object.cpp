#include "apps/opencl/object.h"

#include "support/os/exit_gate.h"

#include <unordered_map>

namespace clast::opencl {
namespace {

struct Registry {
  std::mutex mutex;
  std::unordered_map<const void *, cl_int> kinds;
};

Registry &registry() {
  static auto *immortal = new Registry;
  return *immortal;
}

} // namespace

void handles::add(const void *handle, cl_int kind) {
  std::lock_guard lock(registry().mutex);
  registry().kinds[handle] = kind;
}

void handles::remove(const void *handle) {
  std::lock_guard lock(registry().mutex);
  registry().kinds.erase(handle);
}

bool handles::contains(const void *handle, cl_int kind) {
  std::lock_guard lock(registry().mutex);
  auto found = registry().kinds.find(handle);
  return found != registry().kinds.end() && found->second == kind;
}

std::mutex &handles::mutex() { return registry().mutex; }

bool References::add(std::shared_ptr<void> object) {
  std::lock_guard lock(mutex);
  ++held;
  owner = std::move(object);
  return !std::exchange(everHeld, true);
}

bool References::remove() {
  std::shared_ptr<void> outlivesLock;
  std::lock_guard lock(mutex);
  if (held == 0)
    return false;
  if (--held == 0 && !isProcessExiting())
    outlivesLock = std::move(owner);
  return true;
}

cl_uint References::count() const {
  std::lock_guard lock(mutex);
  return held;
}

DestructorCallbacks::~DestructorCallbacks() {
  for (; !callbacks.empty(); callbacks.pop_back()) {
    os::ExitGuardPause pause;
    callbacks.back()();
  }
}

void DestructorCallbacks::add(std::function<void()> callback) {
  std::lock_guard lock(mutex);
  callbacks.push_back(std::move(callback));
}

bool DestructorCallbacks::empty() const {
  std::lock_guard lock(mutex);
  return callbacks.empty();
}

} // namespace clast::opencl
