#pragma once

#include "program/interpreter.h"

namespace clast::random {

/// An OpenCL C program from any generator, with its inputs and the results that it must give.
struct TestCase {
  std::string source;
  /// The options that the source relies on, whatever the mode.
  std::string languageOptions;
  Workload workload;
  Expectation expected;
};

inline TestCase testCaseOf(const Program &program, Expectation expected) {
  std::string options = program.needsOpenCl3 ? "-w -cl-std=CL3.0" : "-w -cl-std=CL1.2";
  if (program.mayFuse)
    options += " -cl-mad-enable";
  return {print(program), options, program.workload, std::move(expected)};
}

} // namespace clast::random
