#pragma once

#include <cstdint>

/// What a program may ask of the compiler. Each is well above what real programs need.
namespace clast::limits {

/// Bytes of one source.
constexpr uint64_t sourceBytes = 64 << 20;
/// Tokens that the preprocessor reads, from files and from macros.
constexpr uint64_t tokens = 8'000'000;
/// Clang's scopes inside each other. An `if` or a loop opens two, also after an `else`.
constexpr uint64_t scopes = 20'000;
/// Bits of an integer, and lanes of a vector.
constexpr uint64_t integerBits = 16 << 10;
constexpr uint64_t vectorLanes = 4 << 10;
/// Instructions in a module after inlining and after copying functions for their arguments.
constexpr uint64_t instructions = 1'500'000;
/// Bytes of one work-item's private variables, and of one kernel's `local` variables.
constexpr uint64_t privateMemory = 16 << 20;
constexpr uint64_t localMemory = 16 << 20;
/// Bytes of all program-scope variables and constants.
constexpr uint64_t moduleData = 64 << 20;
/// Bytes of one kernel's by-value arguments.
constexpr uint64_t argumentBytes = 32 << 10;

/// The caps on the worker process, for whatever the limits above do not foresee.
constexpr uint64_t memory = 1792 << 20;
constexpr uint64_t stack = 128 << 20;
/// CPU time grows with the sources and the files that they include, between these bounds.
constexpr uint64_t sourceBytesPerSecond = 64 << 10;
constexpr uint64_t fewestSeconds = 8;
constexpr uint64_t mostSeconds = 300;

} // namespace clast::limits
