#pragma once

#include "runtime/adapter.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace clast::runtime {

/// The workaround "hold-clock". Vulkan has no call that asks for a GPU's full clock, but the driver
/// grants it for some seconds whenever a `VkDevice` is made. So while the GPU is in use, a spare
/// one is made and destroyed again and again. A helper process does that, as it stalls its own
/// process's submits for 0.1 s each time. Made-up work would hold the clock only at a steady load
/// of about half.
class ClockKeeper {
public:
  struct Pace {
    /// The clock was seen to last 3.4 s at the least.
    std::chrono::milliseconds period{2000};
    /// The periods without use after which the helper ends, and the GPU may save power.
    unsigned idlePeriods = 30;
  };

  /// For a device that has just been opened.
  ClockKeeper(const Adapter &adapter, Pace pace);
  ~ClockKeeper();

  void noteUse() {
    if (!wasUsed.load(std::memory_order_relaxed))
      wake();
  }
  /// The spare devices so far.
  unsigned renewals() const { return renewalCount; }

  /// For the `main` of the executable or shared library with this code, which is the helper too.
  /// It returns unless the process was started as that.
  static void serveIfAsked(int argc, char **argv);

private:
  void wake();
  void run();
  /// Both are false when the thread is to end.
  bool awaitPeriod();
  bool awaitUse();
  /// False if the helper fails.
  bool renewWhileInUse();

  const std::string deviceUuid;
  const Pace pace;
  std::mutex mutex;
  std::condition_variable changed;
  /// Since the last renewal.
  std::atomic<bool> wasUsed = true;
  std::atomic<unsigned> renewalCount = 0;
  bool stopping = false;
  std::thread thread;
};

} // namespace clast::runtime
