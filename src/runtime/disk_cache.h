#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace clast::runtime {

using Digest = std::array<uint8_t, 16>;

/// A 128-bit hash that is the same on every machine and in every release.
Digest digestOf(std::string_view bytes);

template <class Range> std::string_view bytesOf(const Range &values) {
  return {reinterpret_cast<const char *>(std::data(values)),
          std::size(values) * sizeof *std::data(values)};
}

/// Values by key in a folder that any number of processes share. The entries used longest ago make
/// way for new ones. Trouble with the disk, or a damaged entry, only ever causes a miss.
class DiskCache {
public:
  static constexpr uint64_t defaultCapacity = uint64_t{512} << 20;

  /// With an empty `folder` it stores nothing.
  explicit DiskCache(std::string folder, uint64_t capacity = defaultCapacity)
      : folder(std::move(folder)), capacity(capacity) {}

  /// `clast` in the XDG cache folder; empty if there is none or if CLAST_CACHE is 0.
  static std::string defaultFolder();

  bool isEnabled() const { return !folder.empty(); }
  std::optional<std::string> load(std::string_view key) const;
  void store(std::string_view key, std::string_view value);

private:
  std::string pathOf(std::string_view key) const;
  void trim() const;

  std::string folder;
  uint64_t capacity;
};

} // namespace clast::runtime
