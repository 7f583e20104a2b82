#include "runtime/disk_cache.h"

#include "support/os/files.h"
#include "support/os/write_signals.h"
#include "support/text.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <vector>

namespace clast::runtime {
namespace {

namespace fs = std::filesystem;

/// An entry is the key's digest, the value's digest and the value.
constexpr size_t headerSize = 2 * sizeof(Digest);

std::string headerFor(std::string_view key, std::string_view value) {
  return std::string(bytesOf(digestOf(key))).append(bytesOf(digestOf(value)));
}

uint64_t roundedToBlocks(uint64_t size) { return (size / 4096 + 1) * 4096; }

/// Only files with names like ours are ever removed, whatever else the folder holds.
bool isEntryName(const std::string &name) {
  return name.size() == 2 * sizeof(Digest) &&
         name.find_first_not_of("0123456789abcdef") == std::string::npos;
}

} // namespace

Digest digestOf(std::string_view bytes) {
  XXH128_canonical_t canonical;
  XXH128_canonicalFromHash(&canonical, XXH3_128bits(bytes.data(), bytes.size()));
  return std::to_array(canonical.digest);
}

std::string DiskCache::defaultFolder() {
  const char *enabled = std::getenv("CLAST_CACHE");
  if (enabled && enabled == std::string_view("0"))
    return {};
  if (const char *cache = std::getenv("XDG_CACHE_HOME"); cache && cache[0] == '/')
    return std::string(cache) + "/clast";
  if (const char *home = std::getenv("HOME"); home && home[0] == '/')
    return std::string(home) + "/.cache/clast";
  return {};
}

std::string DiskCache::pathOf(std::string_view key) const {
  return folder + '/' + toHex(digestOf(key));
}

std::optional<std::string> DiskCache::load(std::string_view key) const {
  if (!isEnabled())
    return std::nullopt;
  std::string path = pathOf(key);
  Result<std::string> entry = readFile(path);
  if (!entry || entry->size() < headerSize ||
      !entry->starts_with(headerFor(key, std::string_view(*entry).substr(headerSize))))
    return std::nullopt;
  std::error_code ignored;
  fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
  return entry->substr(headerSize);
}

void DiskCache::store(std::string_view key, std::string_view value) {
  if (!isEnabled() || value.size() > capacity / 4)
    return;
  os::NoWriteSignals quiet;
  std::error_code ignored;
  fs::create_directories(folder, ignored);
  std::string entry = headerFor(key, value).append(value);
  OutputFile file{pathOf(key), entry};
  if (!writeFiles({&file, 1}))
    return;

  // A scan is slow, so it happens about once in every thirty-second of the capacity that is stored.
  // The key decides which store pays for it, so that short-lived processes take their share.
  Digest dice = digestOf(key);
  uint64_t roll = dice[0] << 8 | dice[1];
  if (roll * (capacity / 32) < roundedToBlocks(value.size()) << 16)
    trim();
}

void DiskCache::trim() const {
  struct Entry {
    fs::file_time_type used;
    uint64_t size;
    std::string path;
    auto operator<=>(const Entry &) const = default;
  };
  std::vector<Entry> entries;
  uint64_t total = 0;
  std::error_code error;
  for (fs::directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) {
    std::error_code gone;
    uint64_t size = at->file_size(gone);
    if (gone || !isEntryName(at->path().filename()))
      continue;
    entries.push_back({at->last_write_time(gone), roundedToBlocks(size), at->path()});
    total += entries.back().size;
  }
  std::ranges::sort(entries);
  for (const Entry &oldest : entries) {
    if (total <= capacity / 2)
      break;
    fs::remove(oldest.path, error);
    total -= oldest.size;
  }
}

} // namespace clast::runtime
