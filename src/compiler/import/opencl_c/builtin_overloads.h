#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
}

namespace clast::frontend {

/// Keeps a built-in's overloads visible when the program adds one of its own. Clang declares them
/// only where a name is otherwise unknown, so `Complex exp(Complex)` would hide `exp(float)`. So
/// would a kernel named `exp`. A plain C function still hides those that it could be called for.
std::unique_ptr<clang::ASTConsumer> makeBuiltinOverloadKeeper();

} // namespace clast::frontend
