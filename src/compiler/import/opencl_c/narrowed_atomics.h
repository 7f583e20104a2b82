#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
}

namespace clast::frontend {

/// Refuses a 32-bit atomic built-in on a 64-bit integer. Where the wide overload is missing, C's
/// loose pointer conversions pick the narrow one, which would update half of the value.
std::unique_ptr<clang::ASTConsumer> makeNarrowedAtomicsCheck();

} // namespace clast::frontend
