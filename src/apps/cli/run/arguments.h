#pragma once

#include "apps/cli/data/grid.h"
#include "apps/cli/devices.h"
#include "apps/library/command/console.h"
#include "apps/library/command/files.h"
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
  /// On the device, each vector of three lanes takes the room of four.
  bool isPadded = false;
  bool isWritten = false;

  Result<void> upload(runtime::Queue &queue) const;
  Result<void> download(runtime::Queue &queue);
};

/// What making a kernel's arguments takes, besides the words.
struct BindContext {
  std::span<const uint32_t> module;
  runtime::Device &device;
  command::Files &files;
  const command::Console &console;
};

/// Makes the arguments, by ordinal, from words of the form `NAME=VALUE` or `NAME:TYPE=VALUE`.
/// An error shows the kernel's signature.
Result<std::vector<BoundArgument>> bindArguments(command::Words assignments, const Kernel &kernel,
                                                 const BindContext &context);

/// The kernel's declaration, as far as reflection tells it.
std::string signatureOf(const Kernel &kernel);

} // namespace clast::cli
