#include "fuzzer.h"

#include "apps/opencl/record.h"
#include "runtime/disk_cache.h"
#include "support/os/files.h"
#include "support/text.h"

#include <filesystem>
#include <fstream>

void clast::fuzz::tryInput(std::string_view bytes) {
  static const std::string folder = std::filesystem::absolute("fuzzed-cache");
  runtime::DiskCache cache(folder);
  std::string path = folder + '/' + toHex(runtime::digestOf("key"));

  // A hit needs the digests of the key and of the value. A fuzzer can learn those, but damage
  // cannot.
  auto checkLoad = [&] {
    if (std::optional<std::string> value = cache.load("key"))
      require(*readFile(path) == std::string(runtime::bytesOf(runtime::digestOf("key")))
                                     .append(runtime::bytesOf(runtime::digestOf(*value)))
                                     .append(*value));
  };
  cache.store("key", "value");
  std::fstream(path, std::ios::in | std::ios::out).seekp(bytes.size() % 40) << bytes;
  checkLoad();
  std::ofstream(path) << bytes;
  checkLoad();

  if (auto fields = opencl::splitFields(bytes))
    require(opencl::joinFields(*fields) == bytes);
}
