#include "runtime/local_sizes.h"

#include <algorithm>
#include <bit>

namespace clast::runtime {
namespace {

/// The widest element in which a kernel keeps an array.
constexpr uint64_t widestElement = 16;

uint64_t elementSizeOf(const Argument &argument) { return std::max(argument.elementSize, 1U); }

uint64_t bytesOf(const Argument &argument, const LocalMemory &memory) {
  return roundUp(std::clamp<uint64_t>(memory.size, 1, UINT32_MAX), elementSizeOf(argument));
}

/// Four sizes from one power of two to the next.
uint64_t sizeClassOf(uint64_t bytes) {
  return roundUp(bytes, std::max<uint64_t>(std::bit_floor(bytes) / 4, 1));
}

/// Work-group memory limits how many groups share a compute unit, which matters only if some must.
bool groupsShareUnits(const Launch &launch, const Adapter &adapter) {
  return !adapter.isCpu() &&
         countGroups(launch.range.globalSize, launch.localSize) > double(adapter.computeUnits);
}

} // namespace

uint64_t localMemoryUse(const clast::Kernel &kernel, std::span<const ArgumentValue> arguments) {
  uint64_t total = kernel.localMemorySize;
  for (size_t index = 0; index < arguments.size(); ++index)
    if (const auto *memory = std::get_if<LocalMemory>(&arguments[index]))
      total += bytesOf(kernel.arguments[index], *memory);
  return total;
}

void setLocalSizes(std::map<uint32_t, uint32_t> &specConstants, const Launch &launch) {
  // A GPU has this much for each work-item that it can hold.
  constexpr uint64_t freeBytesPerWorkItem = 32;
  const clast::Kernel &kernel = launch.kernel->reflection();
  const uint64_t count = std::ranges::count(kernel.arguments, ArgumentKind::Local, &Argument::kind);
  if (count == 0)
    return;
  const Adapter &adapter = launch.kernel->module().device().adapter();
  // A driver pads between variables.
  const uint64_t limit = adapter.limits().maxComputeSharedMemorySize / 8 * 7;

  auto trySizes = [&](auto round) {
    uint64_t total = kernel.localMemorySize;
    for (const Argument &argument : kernel.arguments)
      if (const auto *memory = std::get_if<LocalMemory>(&launch.arguments[argument.ordinal])) {
        const uint64_t bytes = roundUp(round(bytesOf(argument, *memory)), elementSizeOf(argument));
        specConstants[argument.specId] = bytes / elementSizeOf(argument);
        total += bytes;
      }
    return total <= limit;
  };
  auto tryAtLeast = [&](uint64_t forAll) {
    const uint64_t share = (forAll - std::min<uint64_t>(forAll, kernel.localMemorySize)) / count;
    return trySizes([&](uint64_t bytes) {
      return std::max(sizeClassOf(bytes), share - share % widestElement);
    });
  };
  if (!groupsShareUnits(launch, adapter) && tryAtLeast(limit / 8 * 7))
    return;
  if (!tryAtLeast(freeBytesPerWorkItem * volumeOf(launch.localSize)))
    trySizes(std::identity());
}

} // namespace clast::runtime
