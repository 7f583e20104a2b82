#pragma once

#include "runtime/box.h"

#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

namespace clast::runtime {

/// Copies host memory, on several threads when it is large: one core cannot keep up with the bus.
/// One caller at a time.
class HostCopier {
public:
  ~HostCopier();

  void copy(const HostBox &to, const HostBox &from, const Extent &extent);

private:
  void copyBytes(std::byte *to, const std::byte *from, uint64_t size);
  void startHelpers();
  void copySlices(std::unique_lock<std::mutex> &lock);

  std::vector<std::thread> helpers;
  std::mutex mutex;
  std::condition_variable workArrived;
  std::condition_variable workDone;
  bool stopping = false;

  // What is left of the current copy.
  std::byte *destination = nullptr;
  const std::byte *source = nullptr;
  uint64_t unclaimed = 0;
  uint64_t unfinished = 0;
};

} // namespace clast::runtime
