#include "runtime/launch_checks.h"

#include "runtime/narrow_addresses.h"
#include "runtime/stream.h"

#include <algorithm>
#include <cstring>

namespace clast::runtime {
namespace {

using Span = LiveBuffers::Span;

/// Where a buffer starts for the kernel's pointers.
Outcome<uint64_t> addressOf(const std::shared_ptr<Buffer> &buffer, const Kernel &kernel) {
  if (kernel.reflection().checks->addressBits == 64)
    return buffer->address();
  CLAST_TRY_ASSIGN(uint32_t narrow, kernel.module().device().narrowAddresses().of(buffer));
  return uint64_t{narrow};
}

Outcome<std::vector<LaunchChecks::Extent>> extentsOf(const Launch &launch) {
  std::vector<LaunchChecks::Extent> extents(launch.arguments.size());
  for (size_t index = 0; index < extents.size(); ++index) {
    if (const auto *memory = std::get_if<LocalMemory>(&launch.arguments[index]))
      extents[index].size = memory->size;
    const auto *range = std::get_if<BufferRange>(&launch.arguments[index]);
    if (!range)
      continue;
    extents[index] = {0, range->size, range->pointerOffset, !range->buffer};
    if (range->buffer && launch.kernel->reflection().checks->allocations) {
      CLAST_TRY_ASSIGN(uint64_t address, addressOf(range->buffer, *launch.kernel));
      extents[index].address = address + range->offset;
    }
  }
  return extents;
}

/// A 32-bit pointer reaches only the buffers of its launch.
Outcome<std::vector<Span>> reachableSpans(const Kernel &kernel, const LaunchChecks &checks) {
  const Module &module = kernel.module();
  if (kernel.reflection().checks->addressBits == 64)
    return module.device().allocator().liveBuffers().all();
  std::vector<Span> spans;
  for (const LaunchChecks::Extent &extent : checks.extents)
    if (extent.address != 0)
      spans.push_back({extent.address, extent.size});
  if (module.variables()) {
    CLAST_TRY_ASSIGN(uint64_t address, addressOf(module.variables(), kernel));
    spans.push_back({address, module.variables()->size()});
  }
  return spans;
}

/// Spans that overlap become one row.
std::vector<checks::AllocationRow> rowsOf(std::vector<Span> spans) {
  std::ranges::sort(spans, {}, &Span::address);
  std::vector<checks::AllocationRow> rows = {{0, 0}};
  for (const Span &span : spans) {
    checks::AllocationRow &last = rows.back();
    if (span.address - last.address < last.size)
      last.size = std::max(last.size, span.address + span.size - last.address);
    else
      rows.push_back({span.address, span.size});
  }
  return rows;
}

Status uploadAllocations(Stream &stream, const Kernel &kernel, LaunchChecks &checks) {
  constexpr size_t headerBytes = checks::firstAllocationWord * sizeof(uint32_t);
  CLAST_TRY_ASSIGN(std::vector<Span> spans, reachableSpans(kernel, checks));
  checks.rows = rowsOf(std::move(spans));
  const std::span<const std::byte> bytes = std::as_bytes(std::span(checks.rows));
  CLAST_TRY_ASSIGN(checks.allocations,
                   stream.scratch(headerBytes + bytes.size(), Placement::Upload));
  const auto count = static_cast<uint32_t>(checks.rows.size());
  std::memcpy(checks.allocations->hostData(), &count, sizeof count);
  std::memcpy(checks.allocations->hostData() + headerBytes, bytes.data(), bytes.size());
  return {};
}

} // namespace

uint64_t shadowBytesPerGroup(const Launch &launch) {
  const std::optional<KernelChecks> &about = launch.kernel->reflection().checks;
  if (!about || !about->shadow)
    return 0;
  uint64_t cells = about->variableCells;
  for (const ArgumentValue &value : launch.arguments)
    if (const auto *memory = std::get_if<LocalMemory>(&value); memory && about->bytesPerCell != 0)
      cells += roundUp(memory->size, about->bytesPerCell) / about->bytesPerCell;
  return (checks::shadowHeaderWords + checks::wordsPerCell * cells) * sizeof(uint32_t);
}

Outcome<std::shared_ptr<LaunchChecks>> LaunchChecks::prepare(Stream &stream, const Launch &launch) {
  const KernelChecks &about = *launch.kernel->reflection().checks;
  auto checks = std::make_shared<LaunchChecks>();
  checks->range = launch.range;
  checks->localSize = launch.localSize;
  CLAST_TRY_ASSIGN(checks->extents, extentsOf(launch));
  if (about.allocations)
    CLAST_TRY(uploadAllocations(stream, *launch.kernel, *checks));
  if (about.reports) {
    // Millions of work-items may count themselves here, so it is on the device if it can be.
    const checks::ReportLayout layout{static_cast<uint32_t>(about.sites.size())};
    CLAST_TRY_ASSIGN(checks->reports,
                     stream.scratch(layout.words() * sizeof(uint32_t), Placement::Upload));
    std::memset(checks->reports->hostData(), 0, layout.counterWords() * sizeof(uint32_t));
  }
  if (about.shadow) {
    uint64_t mostGroups = 0;
    for (const Launch::Dispatch &dispatch : launch.dispatches)
      mostGroups = std::max(mostGroups, volumeOf(dispatch.region.groupCount));
    CLAST_TRY_ASSIGN(checks->shadow,
                     stream.scratch(mostGroups * shadowBytesPerGroup(launch), Placement::Device));
  }
  return checks;
}

} // namespace clast::runtime
