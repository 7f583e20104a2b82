#pragma once

#include "runtime/image.h"

namespace clast::runtime {

/// Memory that a command reads or writes.
struct Access {
  static Access of(const std::shared_ptr<Buffer> &buffer, uint64_t offset, uint64_t size,
                   bool write) {
    uint64_t begin = buffer->startInMemory() + offset;
    return {buffer,
            nullptr,
            begin,
            begin + size,
            write,
            buffer->memory(),
            buffer->block().mapped != nullptr};
  }
  static Access of(const std::shared_ptr<Image> &image, bool write) {
    return {image, &image->owner(), 0, UINT64_MAX, write, image->owner().memory()};
  }
  static Access ofEverything() { return {nullptr, nullptr, 0, UINT64_MAX, true, nullptr, true}; }

  std::shared_ptr<const void> object;
  Image *image;
  uint64_t begin;
  uint64_t end;
  bool write;
  /// The same for all accesses to the same memory; null for one that may be to any.
  const void *memory;
  bool hostCanReach = false;
};

} // namespace clast::runtime
