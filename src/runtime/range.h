#pragma once

#include "clast/reflection.h"
#include "runtime/adapter.h"

#include <array>
#include <map>
#include <optional>
#include <vector>

namespace clast::runtime {

using Size3 = std::array<uint32_t, 3>;
using WideSize3 = std::array<uint64_t, 3>;

/// The work-items of a launch. Sizes past `dimensions` are 1, and offsets 0.
struct Range {
  uint32_t dimensions = 1;
  WideSize3 globalSize{1, 1, 1};
  WideSize3 globalOffset{0, 0, 0};
  /// Unset: the kernel's required size, or one that suits the device.
  std::optional<Size3> localSize;

  /// Whether every size and global ID is at most `largest`.
  bool fits(uint64_t largest) const;
};

/// The work-group size for a range, which is checked against the kernel and the device.
Outcome<Size3> chooseLocalSize(const Range &range, const clast::Kernel &kernel,
                               const Adapter &adapter);

inline uint64_t volumeOf(const Size3 &size) { return uint64_t{size[0]} * size[1] * size[2]; }

/// The most work-items that a group of this kernel can have.
uint32_t largestWorkGroup(const clast::Kernel &kernel, const Adapter &adapter);

/// How many it gets if the application leaves that open.
uint32_t preferredWorkGroup(const clast::Kernel &kernel, const Adapter &adapter);

/// The most work-groups of this size that one dispatch of the kernel can have along each axis.
/// Unless it `mustBeOne`, a dispatch is kept to a modest private buffer, and to as modest a shadow
/// if each group takes `shadowBytes` of one.
Size3 largestDispatch(const clast::Kernel &kernel, const Adapter &adapter, const Range &range,
                      const Size3 &localSize, bool mustBeOne, uint64_t shadowBytes = 0);

/// A part of a range that one Vulkan dispatch can run.
struct Region {
  WideSize3 firstGroup;
  Size3 groupCount;
  Size3 localSize;
};

/// Splits off the smaller work-groups at the far edges, and what is past `maxGroupCount`.
std::vector<Region> splitIntoRegions(const WideSize3 &globalSize, const Size3 &localSize,
                                     const Size3 &maxGroupCount);

/// Sets the specialization constants for `HighWord`, whose SpecIds start at `firstId`. A range that
/// fits 32 bits sets none.
void setHighWords(std::map<uint32_t, uint32_t> &specConstants, uint32_t firstId, const Range &range,
                  const Size3 &localSize, const Region &region);

constexpr uint64_t countGroups(uint64_t globalSize, uint32_t localSize) {
  return globalSize / localSize + (globalSize % localSize != 0);
}

/// In all dimensions together, which may be more than 64 bits can count.
double countGroups(const WideSize3 &globalSize, const Size3 &localSize);

} // namespace clast::runtime
