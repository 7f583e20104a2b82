#pragma once

#include "runtime/access.h"
#include "runtime/queue.h"

#include <unordered_map>

namespace clast::runtime {

/// The memory that a stream's unfinished batches read and write, for other streams to look up.
/// It keeps one range for the reads of each object and one for the writes, so it may find a
/// conflict where there is none, but misses none.
class Footprints {
public:
  void add(const Access &access, Ticket batch);
  /// The last batch that must end before this access; 0, or one that has ended, if none must.
  Ticket lastConflict(const Access &access) const;
  void forgetUpTo(Ticket ended);

private:
  struct Span {
    uint64_t begin = 0;
    uint64_t end = 0;
    Ticket last = 0;
  };
  struct Footprint {
    Span read;
    Span written;
  };

  std::unordered_map<const void *, Footprint> byMemory;
  Ticket lastOfAny = 0;
  Ticket lastOfEverything = 0;
  Ticket forgotten = 0;
  size_t sizeAfterSweep = 0;
};

} // namespace clast::runtime
