#pragma once

#include <cstdint>

/// What a program may ask of the compiler. Each is well above what real programs need.
namespace clast::limits {

/// Instructions in a module after inlining and after copying functions for their arguments.
constexpr uint64_t instructions = 3'000'000;
/// Bytes of one work-item's private variables, and of one kernel's `local` variables.
constexpr uint64_t privateMemory = 16 << 20;
constexpr uint64_t localMemory = 16 << 20;
/// Bytes of all program-scope variables, and of all constants.
constexpr uint64_t moduleData = 64 << 20;
/// Bytes of one kernel's by-value arguments.
constexpr uint64_t argumentBytes = 32 << 10;

} // namespace clast::limits
