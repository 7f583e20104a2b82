// Puts the reports of a checked kernel into words.

#include "runtime/launch_checks.h"

#include "support/text.h"

#include <algorithm>
#include <cstring>

namespace clast::runtime {
namespace {

using checks::ObjectKind;
using checks::Report;

constexpr size_t mostSitesShown = 20;

std::string counted(uint64_t count, const std::string &noun) {
  return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

std::string inHex(uint64_t address) {
  std::array<char, 16> digits{};
  return "0x" +
         std::string(digits.data(), std::to_chars(digits.begin(), digits.end(), address, 16).ptr);
}

std::string nameOf(CheckSite::Access access) {
  constexpr std::array names = {"read", "write", "atomic read", "atomic write", "atomic update"};
  return names.at(static_cast<size_t>(access));
}

/// A site's work-item with the lowest ID, and how many there were.
struct Finding {
  Report report;
  uint32_t workItems;
};

/// An object as a report shows it.
struct Target {
  std::string name;
  uint64_t size = 0;
  int64_t position = 0;
};

class BugWriter {
public:
  BugWriter(const LaunchChecks &checks, const Kernel &kernel)
      : launch(checks), kernel(kernel), about(*kernel.reflection().checks) {}

  std::string run() {
    std::vector<Finding> findings = readFindings();
    std::ranges::sort(findings, {}, [&](const Finding &finding) {
      const SourceLocation &place = about.sites[finding.report.site].location;
      return std::tuple(linearIdOf(finding.report), place.line, place.column);
    });
    for (const Finding &finding :
         std::span(findings).first(std::min(findings.size(), mostSitesShown)))
      describe(finding);
    if (findings.size() > mostSitesShown)
      note({}, "and bugs in " + counted(findings.size() - mostSitesShown, "more place"));
    return formatDiagnostics(diagnostics);
  }

private:
  template <class T> std::vector<T> read(size_t firstWord, size_t count) const {
    std::vector<T> values(count);
    std::memcpy(values.data(), launch.reports->hostData() + firstWord * sizeof(uint32_t),
                count * sizeof(T));
    return values;
  }

  std::vector<Finding> readFindings() const {
    using Layout = checks::ReportLayout;
    const Layout layout{static_cast<uint32_t>(about.sites.size())};
    auto reportsAt = [&](uint32_t row, uint32_t count) {
      return read<Report>(layout.counterWords() + size_t{row} * Layout::reportWords, count);
    };
    const std::vector<uint32_t> counters = read<uint32_t>(0, layout.counterWords());
    const std::vector<Report> log =
        reportsAt(layout.sites, std::min(counters[Layout::logLength], Layout::logCapacity));
    std::vector<Finding> findings;
    for (uint32_t site = 0; site < layout.sites; ++site) {
      const uint32_t count = counters[Layout::firstSiteCounter + Layout::countersPerSite * site];
      if (count == 0)
        continue;
      Report first = reportsAt(site, 1).front();
      first.site = site;
      for (const Report &later : log)
        if (later.site == site && linearIdOf(later) < linearIdOf(first))
          first = later;
      findings.push_back({first, count});
    }
    return findings;
  }

  /// A report has only the low words of its ID.
  uint32_t indexOf(const Report &report, int axis) const {
    return report.globalId[axis] - static_cast<uint32_t>(launch.range.globalOffset[axis]);
  }

  uint64_t linearIdOf(const Report &report) const {
    uint64_t id = 0;
    for (int axis : {2, 1, 0})
      id = id * launch.range.globalSize[axis] + indexOf(report, axis);
    return id;
  }

  template <class Index> std::string workItemAt(Index index) const {
    std::vector<std::string> parts;
    parts.reserve(launch.range.dimensions);
    for (uint32_t axis = 0; axis < launch.range.dimensions; ++axis)
      parts.push_back(std::to_string(launch.range.globalOffset[axis] + index(axis)));
    return "work-item " + (parts.size() == 1 ? parts[0] : '(' + join(parts, ", ") + ')');
  }

  /// Of the same group as the report's, which may be a smaller one at the edge of the range.
  std::string neighbourOf(const Report &report, uint32_t localId) const {
    return workItemAt([&](int axis) {
      const uint64_t start =
          indexOf(report, axis) / launch.localSize[axis] * launch.localSize[axis];
      const uint64_t size =
          std::clamp<uint64_t>(launch.range.globalSize[axis] - start, 1, launch.localSize[axis]);
      return start + std::exchange(localId, localId / size) % size;
    });
  }

  std::string nameOfArgument(uint32_t ordinal) const {
    const std::string &name = kernel.reflection().arguments[ordinal].name;
    return name.empty() ? "argument " + std::to_string(ordinal) : inQuotes(name);
  }

  Target targetInRow(uint32_t index, int64_t position) const {
    const checks::AllocationRow &row = launch.rows[index];
    for (uint32_t ordinal = 0; ordinal < launch.extents.size(); ++ordinal)
      if (launch.extents[ordinal].address == row.address &&
          launch.extents[ordinal].size == row.size)
        return {nameOfArgument(ordinal), row.size, position};
    return {"the buffer at " + inHex(row.address), row.size, position};
  }

  /// Nothing if the pointer leads to no object.
  std::optional<Target> targetOf(uint32_t object, int64_t position) const {
    const uint32_t index = checks::indexOf(object);
    const std::vector<CheckedVariable> &variables = kernel.module().reflection().checkedVariables;
    const ObjectKind kind = checks::kindOf(object);
    if (kind == ObjectKind::Argument && index < launch.extents.size())
      return Target{nameOfArgument(index), launch.extents[index].size, position};
    if (kind == ObjectKind::Variable && index < variables.size())
      return Target{variables[index].name.empty() ? "a variable" : inQuotes(variables[index].name),
                    variables[index].size, position};
    if (kind == ObjectKind::Neighbours && index + 1 < launch.rows.size() && position >= 0)
      return targetInRow(index + 1, position - static_cast<int64_t>(launch.rows[index].size));
    if (kind >= ObjectKind::Allocation && index < launch.rows.size())
      return targetInRow(index, position);
    return std::nullopt;
  }

  static std::string accessAt(const CheckSite &site) {
    return nameOf(site.access) + (site.bytes != 0 ? " of " + counted(site.bytes, "byte") : "");
  }

  static std::string accessIn(const CheckSite &site, const Target &target) {
    return accessAt(site) + " at offset " + std::to_string(target.position) + " of " + target.name;
  }

  std::string describeAccess(const CheckSite &site, const Report &report) const {
    const uint64_t bits = uint64_t{report.positionHigh} << 32 | report.positionLow;
    const int64_t position =
        about.addressBits == 32 ? static_cast<int32_t>(bits) : static_cast<int64_t>(bits);
    const std::optional<Target> target = targetOf(report.object, position);
    if (!target && checks::kindOf(report.object) == ObjectKind::Null)
      return accessAt(site) + " at offset " + std::to_string(position) + " of a null pointer";
    if (!target)
      return accessAt(site) + " at address " + inHex(bits) + ", which is in no buffer or variable";
    if (checks::kindOf(report.object) == ObjectKind::Argument &&
        launch.extents[checks::indexOf(report.object)].isNull)
      return accessIn(site, *target) + ", which is null";
    const bool isInside = target->position >= 0 &&
                          static_cast<uint64_t>(target->position) + site.bytes <= target->size;
    if (isInside && target->position % site.alignment != 0)
      return accessIn(site, *target) + ", which is not aligned to " +
             counted(site.alignment, "byte");
    return accessIn(site, *target) + (isInside ? " runs past its " : ", which has ") +
           counted(target->size, "byte");
  }

  std::string describeLocalAccess(const CheckSite &site, const Report &report) const {
    const std::optional<Target> target = targetOf(report.object, report.positionLow);
    return target ? accessIn(site, *target) : accessAt(site);
  }

  void describeRace(const CheckSite &site, const Report &report) {
    const uint32_t stamp = report.positionHigh;
    const uint32_t otherSite = stamp & checks::stamp::siteMask;
    const CheckSite *other = otherSite != checks::stamp::siteMask && otherSite < about.sites.size()
                                 ? &about.sites[otherSite]
                                 : nullptr;
    const std::string who =
        neighbourOf(report, stamp >> checks::stamp::idShift & checks::stamp::idMask);
    // The stamp of several work-items may have the name of this one.
    const bool isKnown = who != workItemAt([&](int axis) { return indexOf(report, axis); });
    error(site, describeLocalAccess(site, report) + " races with " +
                    (isKnown ? who : "another work-item"));
    if (other && isKnown)
      note(*other, "its " + nameOf(other->access) + " is here, with no barrier between the two");
  }

  void describe(const Finding &finding) {
    const Report &report = finding.report;
    const CheckSite &site = about.sites[report.site];
    switch (site.kind) {
    case CheckSite::Kind::Bounds: error(site, describeAccess(site, report)); break;
    case CheckSite::Kind::Division: error(site, "integer division by zero"); break;
    case CheckSite::Kind::Barrier:
      error(site, "only part of the work-group reaches this barrier");
      break;
    case CheckSite::Kind::Race: describeRace(site, report); break;
    case CheckSite::Kind::Uninitialized:
      error(site, describeLocalAccess(site, report) + ", which nothing has written");
      break;
    }
    note({}, "in kernel " + inQuotes(kernel.name()) + ", " +
                 workItemAt([&](int axis) { return indexOf(report, axis); }) +
                 (finding.workItems > 1 ? " and " + std::to_string(finding.workItems - 1) + " more"
                                        : ""));
  }

  void error(const CheckSite &site, std::string message) {
    diagnostics.push_back({Severity::Error, site.location, std::move(message), site.sourceLine});
  }

  void note(const CheckSite &site, std::string message) {
    diagnostics.push_back({Severity::Note, site.location, std::move(message), site.sourceLine});
  }

  const LaunchChecks &launch;
  const Kernel &kernel;
  const KernelChecks &about;
  std::vector<Diagnostic> diagnostics;
};

} // namespace

std::string describeBugs(const LaunchChecks &checks, const Kernel &kernel) {
  return checks.reports ? BugWriter(checks, kernel).run() : "";
}

} // namespace clast::runtime
