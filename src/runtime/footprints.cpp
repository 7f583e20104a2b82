#include "runtime/footprints.h"

#include <algorithm>

namespace clast::runtime {

void Footprints::add(const Access &access, Ticket batch) {
  lastOfAny = batch;
  if (!access.memory) {
    lastOfEverything = batch;
    return;
  }
  Footprint &footprint = byMemory[access.memory];
  Span &span = access.write ? footprint.written : footprint.read;
  if (span.last <= forgotten)
    span = {access.begin, access.end};
  span = {std::min(span.begin, access.begin), std::max(span.end, access.end), batch};
}

Ticket Footprints::lastConflict(const Access &access) const {
  if (!access.memory)
    return lastOfAny;
  auto found = byMemory.find(access.memory);
  if (found == byMemory.end())
    return lastOfEverything;
  auto lastOver = [&](const Span &span) {
    return span.begin < access.end && access.begin < span.end ? span.last : 0;
  };
  return std::max({lastOfEverything, lastOver(found->second.written),
                   access.write ? lastOver(found->second.read) : 0});
}

void Footprints::forgetUpTo(Ticket ended) {
  constexpr size_t slack = 64;
  forgotten = ended;
  if (byMemory.size() < 2 * sizeAfterSweep + slack)
    return;
  std::erase_if(byMemory, [&](const auto &entry) {
    return std::max(entry.second.read.last, entry.second.written.last) <= ended;
  });
  sizeAfterSweep = byMemory.size();
}

} // namespace clast::runtime
