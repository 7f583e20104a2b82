#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace clast::random {

/// What the host passes for a kernel parameter.
struct Argument {
  enum class Kind : uint32_t { Value, Buffer, Scratch, Local, Null, Alias, SubBuffer };

  Kind kind = Kind::Value;
  /// Only the size counts for Scratch and Local, whose contents are undefined and never compared.
  std::vector<uint8_t> bytes;
  /// For an Alias or a SubBuffer, the earlier argument with the same memory.
  uint32_t original = 0;
  /// The bytes of the original that a SubBuffer has.
  uint32_t origin = 0;
  uint32_t size = 0;
};

struct Launch {
  std::string kernel;
  /// For each parameter, an index into the workload's arguments.
  std::vector<uint32_t> arguments;
};

/// What the host does with a program once it is built. The buffers last through all launches.
struct Workload {
  std::vector<Argument> arguments;
  std::vector<Launch> launches;
  uint32_t groupSize = 1;
  uint32_t groupCount = 1;
};

} // namespace clast::random
