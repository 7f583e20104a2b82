#include "runtime/range.h"

#include "clast/device.h"
#include "model/instructions.h"
#include "runtime/subgroup_size.h"

#include <algorithm>

namespace clast::runtime {
namespace {

/// Large enough to fill a GPU's cores, and small enough for kernels with many registers.
constexpr uint32_t preferredGroupSize = 256;

/// The share of a subgroup's lanes that a work-group of this size keeps busy, lessened if the group
/// is too small to hide latency.
double efficiency(uint32_t size, uint32_t subgroupSize) {
  double busy = double(size) / double(roundUp(size, subgroupSize));
  return busy * size / (size + 16.0);
}

std::vector<uint32_t> divisorsUpTo(uint64_t number, uint32_t limit) {
  std::vector<uint32_t> divisors;
  for (uint32_t candidate = 1; candidate <= std::min<uint64_t>(limit, number); ++candidate)
    if (number <= UINT32_MAX ? uint32_t(number) % candidate == 0 : number % candidate == 0)
      divisors.push_back(candidate);
  return divisors;
}

/// Neighbours in x usually touch neighbouring memory, so x should span a subgroup. Past that, a
/// tile shares more cache lines between rows than a longer row does.
double shapeBonus(const Size3 &size) {
  return 1 + 0.1 * std::min(size[0], 32U) / 32 + 0.01 * std::min(size[1], 8U) / 8;
}

Size3 bestUniformSize(const Range &range, const Adapter &adapter, uint32_t limit) {
  auto candidates = [&](int dimension) {
    return divisorsUpTo(range.globalSize[dimension],
                        std::min(limit, adapter.limits().maxComputeWorkGroupSize[dimension]));
  };
  std::vector<uint32_t> ys = candidates(1);
  std::vector<uint32_t> zs = candidates(2);
  Size3 best{1, 1, 1};
  double bestScore = 0;
  for (uint32_t x : candidates(0)) {
    for (uint32_t y : ys) {
      for (uint32_t z : zs) {
        if (x * y * z > limit)
          break;
        double score = efficiency(x * y * z, adapter.subgroupSize) * shapeBonus({x, y, z});
        if (score > bestScore) {
          bestScore = score;
          best = {x, y, z};
        }
      }
    }
  }
  return best;
}

Size3 defaultLocalSize(const Range &range, const clast::Kernel &kernel, const Adapter &adapter) {
  uint32_t limit = preferredWorkGroup(kernel, adapter);
  Size3 size = bestUniformSize(range, adapter, limit);
  // Smaller groups at the edge cost a second pipeline, which only a poor divisor justifies.
  if (!kernel.uniformWorkGroups && size[0] * size[1] * size[2] < limit / 8 &&
      range.globalSize[0] > limit)
    return {limit, 1, 1};
  return size;
}

template <class T> std::string toString(const std::array<T, 3> &size) {
  return std::to_string(size[0]) + "x" + std::to_string(size[1]) + "x" + std::to_string(size[2]);
}

/// A run of work-groups of one size along one dimension.
struct Segment {
  uint64_t first;
  uint32_t count;
  uint32_t localSize;
};

std::vector<Segment> split(uint64_t globalSize, uint32_t localSize, uint32_t maxCount) {
  std::vector<Segment> segments;
  // Vulkan's own global IDs have 32 bits.
  uint64_t longest = std::min(maxCount, UINT32_MAX / localSize);
  uint64_t whole = globalSize / localSize;
  for (uint64_t first = 0; first < whole; first += segments.back().count)
    segments.push_back({first, uint32_t(std::min(longest, whole - first)), localSize});
  if (globalSize % localSize != 0)
    segments.push_back({whole, 1, uint32_t(globalSize % localSize)});
  return segments;
}

uint64_t largestPrivateBuffer(const Adapter &adapter) {
  return std::min<uint64_t>(adapter.maxBufferSize, adapter.limits().maxStorageBufferRange);
}

} // namespace

uint32_t largestWorkGroup(const clast::Kernel &kernel, const Adapter &adapter) {
  return std::min<uint64_t>(
      {adapter.features->maxWorkGroupSize,
       uint64_t{adapter.maxSubgroups} * subgroupSizeOf(kernel, adapter),
       largestPrivateBuffer(adapter) / std::max(kernel.privateBufferBytes, 1U)});
}

uint32_t preferredWorkGroup(const clast::Kernel &kernel, const Adapter &adapter) {
  return std::min({preferredGroupSize, largestWorkGroup(kernel, adapter),
                   adapter.limits().maxComputeWorkGroupSize[0]});
}

Size3 largestDispatch(const clast::Kernel &kernel, const Adapter &adapter, const Range &range,
                      const Size3 &localSize, bool mustBeOne, uint64_t shadowBytes) {
  constexpr uint64_t modestPrivateBuffer = uint64_t{256} << 20;
  Size3 counts = std::to_array(adapter.limits().maxComputeWorkGroupCount);
  const uint64_t groupBytes =
      std::max(kernel.privateBufferBytes * volumeOf(localSize), shadowBytes);
  if (groupBytes == 0)
    return counts;
  uint64_t bytes =
      std::min(largestPrivateBuffer(adapter), mustBeOne ? UINT64_MAX : modestPrivateBuffer);
  uint64_t groups = bytes / groupBytes;
  for (int dimension = 0; dimension < 3; ++dimension) {
    uint64_t wanted = range.globalSize[dimension] / localSize[dimension];
    counts[dimension] = std::clamp<uint64_t>(std::min(groups, wanted), 1, counts[dimension]);
    groups /= counts[dimension];
  }
  return counts;
}

double countGroups(const WideSize3 &globalSize, const Size3 &localSize) {
  double count = 1;
  for (int dimension = 0; dimension < 3; ++dimension)
    count *= double(countGroups(globalSize[dimension], localSize[dimension]));
  return count;
}

bool Range::fits(uint64_t largest) const {
  for (int dimension = 0; dimension < 3; ++dimension)
    if (globalSize[dimension] > largest ||
        globalOffset[dimension] > largest - (std::max<uint64_t>(globalSize[dimension], 1) - 1))
      return false;
  return true;
}

Outcome<Size3> chooseLocalSize(const Range &range, const clast::Kernel &kernel,
                               const Adapter &adapter) {
  const std::optional<Size3> &required = kernel.requiredWorkGroupSize;
  Size3 size = range.localSize ? *range.localSize
               : required      ? *required
                               : defaultLocalSize(range, kernel, adapter);
  auto refuse = [&](const std::string &why) {
    return Failure{Fault::InvalidWorkGroupSize, "the work-group size " + toString(size) + why};
  };
  if (required && size != *required)
    return refuse(" is not the " + toString(*required) + " that the kernel requires");
  uint64_t total = 1;
  for (int dimension = 0; dimension < 3; ++dimension) {
    total *= size[dimension];
    if (total == 0 || total > largestWorkGroup(kernel, adapter) ||
        size[dimension] > adapter.limits().maxComputeWorkGroupSize[dimension])
      return refuse(" is empty or past the limit of " +
                    std::to_string(largestWorkGroup(kernel, adapter)) + " work-items");
    if (kernel.uniformWorkGroups && range.globalSize[dimension] % size[dimension] != 0)
      return refuse(" does not divide the global size " + toString(range.globalSize));
  }
  return size;
}

std::vector<Region> splitIntoRegions(const WideSize3 &globalSize, const Size3 &localSize,
                                     const Size3 &maxGroupCount) {
  // Most ranges are one region, which is found without the lists below.
  Region whole{{}, {}, localSize};
  auto isOneRun = [&](int dimension) {
    const uint64_t groups = globalSize[dimension] / localSize[dimension];
    whole.groupCount[dimension] = groups;
    return groups != 0 && groups <= maxGroupCount[dimension] &&
           globalSize[dimension] <= UINT32_MAX &&
           groups * localSize[dimension] == globalSize[dimension];
  };
  if (isOneRun(0) && isOneRun(1) && isOneRun(2))
    return {whole};
  auto along = [&](int dimension) {
    return split(globalSize[dimension], localSize[dimension], maxGroupCount[dimension]);
  };
  std::vector<Region> regions;
  for (const Segment &z : along(2))
    for (const Segment &y : along(1))
      for (const Segment &x : along(0))
        regions.push_back({{x.first, y.first, z.first},
                           {x.count, y.count, z.count},
                           {x.localSize, y.localSize, z.localSize}});
  return regions;
}

void setHighWords(std::map<uint32_t, uint32_t> &specConstants, uint32_t firstId, const Range &range,
                  const Size3 &localSize, const Region &region) {
  if (range.fits(UINT32_MAX))
    return;
  specConstants[firstId + reflection::indexOf(HighWord::Any, 0)] = 1;
  for (uint32_t dimension = 0; dimension < 3; ++dimension) {
    auto set = [&](HighWord word, uint64_t value) {
      specConstants[firstId + reflection::indexOf(word, dimension)] = value >> 32;
    };
    uint64_t firstGroup = region.firstGroup[dimension];
    uint64_t groups = region.groupCount[dimension];
    uint64_t firstItem = range.globalOffset[dimension] + firstGroup * localSize[dimension];
    set(HighWord::GlobalOffset, range.globalOffset[dimension]);
    set(HighWord::GlobalSize, range.globalSize[dimension]);
    set(HighWord::NumWorkGroups, countGroups(range.globalSize[dimension], localSize[dimension]));
    set(HighWord::FirstGlobalId, firstItem);
    set(HighWord::LastGlobalId, firstItem + groups * region.localSize[dimension] - 1);
    set(HighWord::FirstGroupId, firstGroup);
    set(HighWord::LastGroupId, firstGroup + groups - 1);
  }
}

} // namespace clast::runtime
