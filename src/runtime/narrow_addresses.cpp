#include "runtime/narrow_addresses.h"

#include "model/instructions.h"

#include <algorithm>
#include <vector>

namespace clast::runtime {

Outcome<uint32_t> NarrowAddresses::of(const std::shared_ptr<Buffer> &buffer) {
  constexpr uint64_t alignment = 4096;
  std::lock_guard lock(mutex);
  if (auto known = spans.find(buffer); known != spans.end())
    return uint32_t(known->second.start);

  std::erase_if(spans, [](const auto &entry) { return entry.first.expired(); });
  std::vector<Span> taken;
  taken.reserve(spans.size());
  for (const auto &[owner, span] : spans)
    taken.push_back(span);
  std::ranges::sort(taken, {}, &Span::start);
  // The address just past a buffer is no other's.
  uint64_t size = roundUp(buffer->size() + 1, alignment);
  uint64_t start = reflection::firstNarrowAddress;
  for (const Span &span : taken)
    if (start + size > span.start)
      start = span.end;
  if (start + size > UINT32_MAX)
    return Failure{Fault::Unsupported, "32-bit pointers have no addresses left for a buffer of " +
                                           std::to_string(buffer->size()) +
                                           " bytes: compile with -arch=spir64"};
  spans[buffer] = {start, start + size};
  return uint32_t(start);
}

} // namespace clast::runtime
