#pragma once

#include <cstdint>
#include <list>
#include <mutex>
#include <vector>

namespace clast::runtime {

/// Where a device's buffers are, for checked kernels that follow addresses.
class LiveBuffers {
public:
  struct Span {
    uint64_t address;
    uint64_t size;
  };
  using Entry = std::list<Span>::iterator;

  Entry add(Span span) {
    std::lock_guard lock(mutex);
    return spans.insert(spans.end(), span);
  }
  void remove(Entry entry) {
    std::lock_guard lock(mutex);
    spans.erase(entry);
  }
  std::vector<Span> all() {
    std::lock_guard lock(mutex);
    return {spans.begin(), spans.end()};
  }

private:
  std::mutex mutex;
  std::list<Span> spans;
};

} // namespace clast::runtime
