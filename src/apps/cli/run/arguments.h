#pragma once

#include "apps/cli/data/values.h"
#include "apps/cli/devices.h"
#include "apps/command/console.h"
#include "runtime/launch.h"

#include <span>

namespace clast::cli {

/// What the command line gives one parameter of a kernel.
struct BoundArgument {
  std::string name;
  runtime::ArgumentValue value;
  /// The contents of a buffer or an image of its own, before the run and then after it.
  std::optional<Grid> contents;
  ElementType type;
  bool isWritten = false;

  Result<void> upload(runtime::Queue &queue) const;
  Result<void> download(runtime::Queue &queue);
};

/// Makes the arguments, by ordinal, from words of the form `NAME=VALUE` or `NAME:TYPE=VALUE`.
/// An error shows the kernel's signature.
Result<std::vector<BoundArgument>> bindArguments(command::Words assignments, const Kernel &kernel,
                                                 std::span<const uint32_t> module,
                                                 runtime::Device &device,
                                                 const command::Console &console);

/// The kernel's declaration, as far as reflection tells it.
std::string signatureOf(const Kernel &kernel);

} // namespace clast::cli
