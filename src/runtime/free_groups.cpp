#include "runtime/free_groups.h"

#include <algorithm>
#include <bit>

namespace clast::runtime {
namespace {

/// For a device that does not tell.
constexpr uint32_t usualComputeUnits = 16;

/// A tile shares more cache lines between its rows than one long row does.
Size3 tileFor(const WideSize3 &globalSize, uint32_t volume, const Adapter &adapter) {
  constexpr uint32_t rowOfTile = 32;
  auto extent = [&](int dimension, uint32_t most) {
    return std::min({uint32_t(std::bit_ceil(std::min<uint64_t>(globalSize[dimension], most))), most,
                     std::bit_floor(adapter.limits().maxComputeWorkGroupSize[dimension])});
  };
  const uint32_t row = extent(0, std::min(rowOfTile, volume));
  const uint32_t y = extent(1, volume / row);
  const uint32_t z = extent(2, volume / row / y);
  const uint32_t fewest = std::min(adapter.subgroupSize, volume) / (y * z);
  return {std::max(extent(0, volume / y / z), fewest), y, z};
}

/// It fills several subgroups, and neighbours in it touch neighbouring memory.
bool isGood(const Size3 &size, const Range &range, const Adapter &adapter) {
  constexpr uint64_t shortestRow = 8;
  const uint64_t volume = volumeOf(size);
  return std::has_single_bit(volume) && volume >= uint64_t{2} * adapter.subgroupSize &&
         (size[0] >= std::min(shortestRow, range.globalSize[0]) || size[1] >= shortestRow);
}

} // namespace

WideSize3 padToGroups(const WideSize3 &globalSize, const Size3 &localSize) {
  WideSize3 padded{};
  std::ranges::transform(globalSize, localSize, padded.begin(),
                         [](uint64_t global, uint32_t local) { return roundUp(global, local); });
  return padded;
}

Size3 chooseFreeGroups(const Range &range, const clast::Kernel &kernel, const Adapter &adapter) {
  Size3 size =
      range.localSize && isGood(*range.localSize, range, adapter)
          ? *range.localSize
          : tileFor(range.globalSize, std::bit_floor(preferredWorkGroup(kernel, adapter)), adapter);
  const double wanted = 2.0 * (adapter.computeUnits ? adapter.computeUnits : usualComputeUnits);
  for (int dimension = 2; dimension >= 0; --dimension)
    while (size[dimension] > 1 && volumeOf(size) > adapter.subgroupSize &&
           countGroups(range.globalSize, size) < wanted)
      size[dimension] /= 2;
  return size;
}

} // namespace clast::runtime
