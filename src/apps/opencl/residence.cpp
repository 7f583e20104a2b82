#include "apps/opencl/residence.h"

#include <algorithm>

namespace clast::opencl {

std::vector<Residence::Part> Residence::missingOn(const Device &device, uint64_t begin,
                                                  uint64_t end) const {
  std::vector<Part> parts;
  // The last entry is for the bytes past all that were written, so it has no holder.
  for (auto entry = std::prev(holders.upper_bound(begin));
       entry != holders.end() && entry->first < end; ++entry) {
    const std::vector<Device *> &devices = entry->second;
    if (!devices.empty() && std::ranges::count(devices, &device) == 0)
      parts.push_back(
          {std::max(entry->first, begin), std::min(std::next(entry)->first, end), devices.front()});
  }
  return parts;
}

Residence::Holders::iterator Residence::splitAt(uint64_t offset) {
  return holders.try_emplace(offset, std::prev(holders.upper_bound(offset))->second).first;
}

void Residence::noteCopied(Device &to, const Part &part) {
  splitAt(part.end);
  splitAt(part.begin)->second.push_back(&to);
}

void Residence::noteWritten(Device &device, uint64_t begin, uint64_t end) {
  auto after = splitAt(end);
  auto written = splitAt(begin);
  holders.erase(std::next(written), after);
  written->second = {&device};
  // Joining neighbours lets many small writes move as one.
  if (after->second == written->second)
    holders.erase(after);
  if (written != holders.begin() && std::prev(written)->second == written->second)
    holders.erase(written);
}

} // namespace clast::opencl
