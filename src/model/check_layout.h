#pragma once

#include <cstdint>

/// What a checked kernel and its host put in the buffers of `KernelChecks`, which hold words.
namespace clast::checks {

/// What a pointer points into. An object's word has this in its top bits, and an index below.
enum class ObjectKind : uint32_t {
  /// For these two, a position is the address itself.
  Null,
  Unknown,
  /// By ordinal, and in `Reflection::checkedVariables`.
  Argument,
  Variable,
  /// A row of the allocations.
  Allocation,
  /// That row and the next, for a pointer that is both the end of one and the start of the other.
  Neighbours,
};

constexpr unsigned objectIndexBits = 28;
constexpr uint32_t objectWord(ObjectKind kind, uint32_t index = 0) {
  return static_cast<uint32_t>(kind) << objectIndexBits | index;
}
constexpr ObjectKind kindOf(uint32_t object) { return ObjectKind{object >> objectIndexBits}; }
constexpr uint32_t indexOf(uint32_t object) { return object & ((1U << objectIndexBits) - 1); }

/// The first bug that a work-item found. For a race, `positionHigh` is the other access's stamp.
struct Report {
  uint32_t site;
  uint32_t object;
  uint32_t positionLow, positionHigh;
  uint32_t globalId[3];
};

/// The buffer of reports starts with counters, which the host clears: the length of the log, and
/// for each site the number of work-items and the complement of their lowest linear ID. Then come
/// the earliest report of each site, and a log of the later ones that had the lowest ID so far.
struct ReportLayout {
  static constexpr uint32_t reportWords = sizeof(Report) / sizeof(uint32_t);
  static constexpr uint32_t logLength = 0, firstSiteCounter = 1, countersPerSite = 2;
  static constexpr uint32_t logCapacity = 2048;

  uint32_t counterWords() const { return firstSiteCounter + countersPerSite * sites; }
  uint32_t words() const { return counterWords() + reportWords * (sites + logCapacity); }

  uint32_t sites;
};

/// The buffer of allocations has their number, and then this for each, in ascending order.
struct AllocationRow {
  uint64_t address;
  uint64_t size;
};
constexpr uint32_t firstAllocationWord = 4;

/// Each work-group of a dispatch has a header in the shadow, and then its cells.
constexpr uint32_t shadowHeaderWords = 4;
constexpr uint32_t wordsPerCell = 4;

/// A word of a cell says who accessed it, and in which interval between two barriers. From the top:
/// the interval, whether there were several work-items, one's linear local ID, and its site.
namespace stamp {
constexpr unsigned idShift = 10, idBits = 11, intervalShift = 22;
constexpr uint32_t several = 1U << (idShift + idBits);
/// It also stands for all higher sites.
constexpr uint32_t siteMask = (1U << idShift) - 1;
constexpr uint32_t idMask = (1U << idBits) - 1;
} // namespace stamp

} // namespace clast::checks
