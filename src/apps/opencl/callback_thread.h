#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace clast::opencl {

/// Runs the application's event callbacks, in order. On one of its own threads, a callback could
/// need a lock that the application holds around its call of the driver. Never destroyed.
class CallbackThread {
public:
  /// Needed before `post`, and may be repeated.
  void start();
  void post(std::function<void()> callback);
  /// Gives the callbacks so far a moment to end. OpenCL does not promise that they have after a
  /// wait, but applications assume it; the wait is short because one may be blocked by the caller.
  void catchUp();

private:
  void run();

  std::mutex mutex;
  std::condition_variable changed;
  std::thread::id runner;
  /// The first one may be running.
  std::deque<std::function<void()>> pending;
  uint64_t ended = 0;
};

} // namespace clast::opencl
