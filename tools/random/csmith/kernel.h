#pragma once

#include "harness/test_case.h"

// A program of Csmith's, made into C for the host and into an OpenCL kernel. Both run the same text
// and sum up its variables in the same way. `safeMath` is the text of Csmith's safe_math.h.

namespace clast::random::csmith {

/// A C program that prints the checksum. If it loops for too long, it prints `endless` instead.
std::string hostSource(const std::string &program, const std::string &safeMath);
constexpr std::string_view endless = "endless";

/// One work-item runs the program. Its pointers are generic, and its variables at program scope.
TestCase testCaseOf(const std::string &program, const std::string &safeMath, uint64_t checksum);

} // namespace clast::random::csmith
