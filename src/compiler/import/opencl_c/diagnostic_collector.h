#pragma once

#include "options/forward.h"
#include "support/diagnostics.h"

#include <memory>

namespace clang {
class DiagnosticConsumer;
class SourceLocation;
class SourceManager;
} // namespace clang

namespace clast::frontend {

SourceLocation locationOf(const clang::SourceManager &sources, clang::SourceLocation location);

/// Turns Clang's messages into ours. The options tell why a name is not declared.
std::unique_ptr<clang::DiagnosticConsumer> makeDiagnosticCollector(Diagnostics &diagnostics,
                                                                   Options options);

} // namespace clast::frontend
