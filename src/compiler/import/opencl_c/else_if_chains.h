#pragma once

#include <clang/Basic/TokenKinds.h>

#include <array>

namespace clang {
class CompilerInstance;
class Token;
} // namespace clang

namespace clast::frontend {

/// Keeps a long chain of `else if` from nesting scopes, all of which Clang walks for each use of a
/// name. Since C99 an `if` is a scope, which shows only if its condition defines a type. Deep in a
/// chain, the parser is told that this is C89 just when it decides on that scope.
class ElseIfChains {
public:
  explicit ElseIfChains(clang::CompilerInstance &compiler) : compiler(compiler) {}

  /// Must be called for each token that the parser gets.
  void beforeToken(const clang::Token &token);

private:
  clang::CompilerInstance &compiler;
  std::array<clang::tok::TokenKind, 2> previous{};
  bool claimsC89 = false;
};

} // namespace clast::frontend
