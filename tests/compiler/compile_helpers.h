#pragma once

#include "clast/compiler.h"

#include <gtest/gtest.h>

namespace clast::test {

/// Compiles `k.cl` with validation.
inline CompileResult compileSource(std::string source, std::string_view options = "") {
  CompileRequest request;
  request.sources.push_back({"k.cl", std::move(source)});
  request.options = *parseOptions(options);
  request.options.spirv.validate = true;
  return compile(request);
}

inline std::string kernelWith(const std::string &body) {
  return "kernel void k(global int *o) {\n" + body + "\n}\n";
}

inline std::string repeated(std::string_view text, size_t count) {
  std::string all;
  while (count-- != 0)
    all += text;
  return all;
}

inline testing::AssertionResult accepted(const CompileResult &result) {
  return testing::AssertionResult(result.succeeded && !result.output.empty())
         << formatDiagnostics(result.diagnostics);
}

/// Whether the compile failed with a message that has `text`.
inline testing::AssertionResult refused(const CompileResult &result, std::string_view text) {
  std::string messages = formatDiagnostics(result.diagnostics);
  return testing::AssertionResult(!result.succeeded && result.output.empty() &&
                                  messages.find(text) != std::string::npos)
         << messages;
}

} // namespace clast::test
