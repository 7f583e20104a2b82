#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

namespace clast::os {

/// A range of the process's addresses. Its pages take memory only once they are written.
class Pages {
public:
  enum class Access { None, ReadWrite };

  Pages() = default;
  Pages(Pages &&other) noexcept { *this = std::move(other); }
  Pages &operator=(Pages &&other) noexcept {
    std::swap(start, other.start);
    std::swap(size, other.size);
    return *this;
  }
  ~Pages();

  /// Empty if the process has no such room.
  static Pages anywhere(size_t size);
  /// Empty if any of these addresses is in use; nothing is ever replaced.
  static Pages at(uintptr_t address, size_t size, Access access);

  /// Null if it is empty.
  std::byte *data() const { return start; }
  /// Gives up the first bytes, which someone else has mapped over and will unmap.
  void disown(size_t bytes) {
    start += bytes;
    size -= bytes;
  }

private:
  static Pages map(uintptr_t hint, size_t size, Access access);

  std::byte *start = nullptr;
  size_t size = 0;
};

} // namespace clast::os
