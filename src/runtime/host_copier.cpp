#include "runtime/host_copier.h"

#include <algorithm>
#include <cstring>
#include <system_error>

namespace clast::runtime {
namespace {

constexpr uint64_t sliceSize = 512 << 10;
/// Below this, waking the helpers takes longer than they save.
constexpr uint64_t parallelThreshold = 4 * sliceSize;
constexpr unsigned maxHelpers = 11;

} // namespace

HostCopier::~HostCopier() {
  {
    std::lock_guard lock(mutex);
    stopping = true;
  }
  workArrived.notify_all();
  for (std::thread &helper : helpers)
    helper.join();
}

void HostCopier::copy(const HostBox &to, const HostBox &from, const Extent &extent) {
  forEachRun(
      to.pitches, from.pitches, extent, [&](uint64_t toOffset, uint64_t fromOffset, uint64_t size) {
        if (!to.mayBeConstant || std::memcmp(to.data + toOffset, from.data + fromOffset, size) != 0)
          copyBytes(to.data + toOffset, from.data + fromOffset, size);
      });
}

void HostCopier::startHelpers() {
  auto help = [this] {
    std::unique_lock lock(mutex);
    while (!stopping) {
      copySlices(lock);
      workArrived.wait(lock, [&] { return stopping || unclaimed != 0; });
    }
  };
  unsigned wanted = std::min(std::thread::hardware_concurrency() * 3 / 4, maxHelpers);
  try {
    while (helpers.size() < wanted)
      helpers.emplace_back(help);
  } catch (const std::system_error &) {
    return; // The caller's own thread does what is left.
  }
}

void HostCopier::copySlices(std::unique_lock<std::mutex> &lock) {
  while (unclaimed != 0) {
    uint64_t size = std::min(unclaimed, sliceSize);
    std::byte *to = std::exchange(destination, destination + size);
    const std::byte *from = std::exchange(source, source + size);
    unclaimed -= size;
    lock.unlock();
    std::memcpy(to, from, size);
    lock.lock();
    unfinished -= size;
    if (unfinished == 0)
      workDone.notify_one();
  }
}

void HostCopier::copyBytes(std::byte *to, const std::byte *from, uint64_t size) {
  if (to == from)
    return;
  if (size < parallelThreshold) {
    std::memmove(to, from, size);
    return;
  }
  if (helpers.empty())
    startHelpers();
  std::unique_lock lock(mutex);
  destination = to;
  source = from;
  unclaimed = unfinished = size;
  workArrived.notify_all();
  copySlices(lock);
  workDone.wait(lock, [&] { return unfinished == 0; });
}

} // namespace clast::runtime
