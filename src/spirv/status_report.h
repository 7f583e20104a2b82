#pragma once

#include "spirv/parser.h"

namespace clast::spirv {

/// A storage buffer of two words: the launch's status, and `testLoopTrips`.
struct StatusReport {
  uint32_t set = 0;
  uint32_t binding = 0;
  /// The name of the `Private` variable that has a work-item's status, if the module has one.
  std::string_view variable;
  /// The bit to report if a short loop is cut; 0 for no such test.
  uint32_t cutLoopBit = 0;
};

/// More than a driver would peel off a loop.
constexpr uint32_t testLoopTrips = 3;

/// Gives the module a new entry point that calls the old one and then reports the work-item's
/// status. A driver that caps loops has one budget for all of a work-item's, so if it has cut any,
/// it cuts a last one too. In the kernel's own code, only volatile accesses of the variable
/// change: they reach the launch's status at once.
///
/// Needs: one entry point.
Result<Words> addStatusReport(std::span<const uint32_t> module, const StatusReport &report);

} // namespace clast::spirv
