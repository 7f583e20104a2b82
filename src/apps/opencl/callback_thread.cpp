#include "apps/opencl/callback_thread.h"

#include <chrono>
#include <utility>

namespace clast::opencl {

void CallbackThread::start() {
  std::lock_guard lock(mutex);
  if (runner != std::thread::id())
    return;
  std::thread thread(&CallbackThread::run, this);
  runner = thread.get_id();
  thread.detach();
}

void CallbackThread::post(std::function<void()> callback) {
  std::lock_guard lock(mutex);
  pending.push_back(std::move(callback));
  changed.notify_all();
}

void CallbackThread::catchUp() {
  constexpr std::chrono::milliseconds patience(50);
  std::unique_lock lock(mutex);
  uint64_t posted = ended + pending.size();
  if (!pending.empty() && std::this_thread::get_id() != runner)
    changed.wait_for(lock, patience, [&] { return ended >= posted; });
}

void CallbackThread::run() {
  std::unique_lock lock(mutex);
  while (true) {
    changed.wait(lock, [&] { return !pending.empty(); });
    std::function<void()> &next = pending.front();
    lock.unlock();
    std::exchange(next, nullptr)();
    lock.lock();
    pending.pop_front();
    ++ended;
    changed.notify_all();
  }
}

} // namespace clast::opencl
