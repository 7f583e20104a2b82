#pragma once

#include "driver.h"

#include <cstdint>
#include <string_view>
#include <vector>

namespace bench {

struct Settings {
  bool quick = false;
  uint32_t repeats = 11;
  std::string buildOptions;
};

/// In milliseconds.
struct Times {
  /// The median over the repeats of the time that all launches took on the device.
  double kernel = 0;
  /// From the source text until the launches first finished, on the host's clock.
  double firstResult = 0;
};

template <class T> struct Buffer {
  Shared<cl_mem> memory;
  size_t count = 0;
};

/// Of four 8-bit normalized channels.
struct Image {
  Shared<cl_mem> memory;
  size_t width = 0;
  size_t height = 0;
};

struct LocalBytes {
  size_t size;
};

/// The same numbers on every machine, and fast enough to fill gigabytes.
class Random {
public:
  uint32_t next() {
    state = state * 6364136223846793005 + 1442695040888963407;
    return static_cast<uint32_t>(state >> 32);
  }
  uint32_t below(uint32_t limit) { return static_cast<uint32_t>(uint64_t{next()} * limit >> 32); }
  float between(float low, float high) {
    return low + (high - low) * static_cast<float>(next() >> 8) * 0x1p-24F;
  }
  std::vector<float> floats(size_t count, float low, float high);
  std::vector<uint32_t> words(size_t count);

private:
  uint64_t state = 1;
};

/// One benchmark on one driver. The benchmark makes its data, lists its launches, calls `measure`
/// and checks the results. Its launches must give the same results each time that they run.
class Trial {
public:
  Trial(const Driver &driver, const Settings &settings) : driver(driver), settings(settings) {}

  /// A problem size: for a large GPU, or for a quick check on a CPU.
  size_t size(size_t full, size_t quick) const { return settings.quick ? quick : full; }

  template <class T> Buffer<T> input(const std::vector<T> &values) {
    return {allocate(CL_MEM_READ_ONLY, values.size() * sizeof(T), values.data()), values.size()};
  }
  template <class T> Buffer<T> updated(const std::vector<T> &values) {
    return {allocate(CL_MEM_READ_WRITE, values.size() * sizeof(T), values.data()), values.size()};
  }
  template <class T> Buffer<T> output(size_t count) {
    return {allocate(CL_MEM_READ_WRITE, count * sizeof(T), nullptr), count};
  }
  /// Without `pixels`, it is for writing.
  Image image(size_t width, size_t height, const uint32_t *pixels = nullptr);

  /// With an empty `local`, the driver chooses the work-group size.
  template <class... Arguments>
  void launch(const char *kernel, std::vector<size_t> global, std::vector<size_t> local,
              const Arguments &...arguments) {
    launches.push_back({kernel, std::move(global), std::move(local), {argument(arguments)...}});
  }

  /// Builds the program, and runs the launches many times.
  void measure(std::string_view source);
  const Times &times() const { return measured; }

  template <class T> std::vector<T> read(const Buffer<T> &buffer) {
    std::vector<T> values(buffer.count);
    readBytes(buffer.memory.get(), values.size() * sizeof(T), values.data());
    return values;
  }
  std::vector<uint32_t> read(const Image &image);

  /// Indices below `count` at which to check a result that is too costly to check everywhere.
  /// They include the first and the last.
  std::vector<size_t> samples(size_t count, size_t howMany);

  Random random;

private:
  struct Argument {
    size_t size;
    /// Empty for local memory.
    std::vector<char> bytes;
    Shared<cl_mem> memory;
  };

  struct Launch {
    const char *name;
    std::vector<size_t> global;
    std::vector<size_t> local;
    std::vector<Argument> arguments;
    Shared<cl_kernel> kernel;
  };

  template <class T> static Argument argument(const T &value) {
    if constexpr (std::is_same_v<T, LocalBytes>) {
      return {value.size};
    } else if constexpr (requires { value.memory; }) {
      Argument handle = argument(reinterpret_cast<uintptr_t>(value.memory.get()));
      handle.memory = value.memory;
      return handle;
    } else {
      const char *bytes = reinterpret_cast<const char *>(&value);
      return {sizeof value, {bytes, bytes + sizeof value}};
    }
  }

  Shared<cl_mem> allocate(cl_mem_flags flags, size_t size, const void *contents);
  void readBytes(cl_mem buffer, size_t size, void *to);
  void build(std::string_view source);
  std::vector<Shared<cl_event>> enqueueAll();
  void finish();

  const Driver &driver;
  const Settings &settings;
  std::vector<Launch> launches;
  Times measured;
};

/// Fails unless a result is within `tolerance` of what the host computed.
void expectNear(double result, double expected, double tolerance, size_t index);

template <class T> void expectEqual(const std::vector<T> &results, const std::vector<T> &expected) {
  for (size_t i = 0; i < expected.size(); ++i)
    if (results[i] != expected[i])
      expectNear(results[i], expected[i], 0, i);
}

} // namespace bench
