#pragma once

#include "runtime/device.h"
#include "runtime/image.h"
#include "runtime/kernel.h"
#include "runtime/launch_faults.h"
#include "runtime/range.h"

#include <functional>
#include <string_view>
#include <variant>
#include <vector>

namespace clast::runtime {

/// A scalar, vector or struct, laid out as in OpenCL C.
using ValueBytes = std::vector<uint8_t>;

struct LocalMemory {
  uint64_t size = 0;
};

using ArgumentValue = std::variant<std::monostate, ValueBytes, BufferRange, LocalMemory,
                                   std::shared_ptr<Image>, Sampler>;

/// The member of `ArgumentValue` that an argument takes.
enum class ValueClass { Bytes, Buffer, Local, Image, Sampler };
ValueClass valueClassOf(ArgumentKind kind);

/// One run of a kernel, checked and with its pipelines made. It can be queued any number of times.
struct Launch {
  struct Dispatch {
    Region region;
    Pipeline pipeline;
  };

  std::shared_ptr<Kernel> kernel;
  std::vector<ArgumentValue> arguments;
  Range range;
  Size3 localSize{};
  std::vector<Dispatch> dispatches;
  /// Receives what the kernel printed, when the launch is complete. It must not use the queue.
  std::function<void(std::string_view)> onPrint;
  /// Is called after that if something went wrong in the kernel, under the same rule.
  std::function<void(const LaunchFaults &)> onFaults;
};

/// `arguments` are by ordinal.
Outcome<Launch> prepareLaunch(std::shared_ptr<Kernel> kernel, std::vector<ArgumentValue> arguments,
                              const Range &range);

/// Whether an argument's descriptor gets the buffer's address, as it cannot span the buffer, or
/// start where the argument points.
bool isIndirect(const Adapter &adapter, const Argument &argument, const BufferRange &range);

} // namespace clast::runtime
