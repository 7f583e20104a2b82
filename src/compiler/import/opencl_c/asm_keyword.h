#pragma once

namespace clang {
class Preprocessor;
class Token;
} // namespace clang

namespace clast::frontend {

/// OpenCL C leaves the name `asm` to programs, but some vendors' compilers have it as a keyword.
/// This makes the token that keyword where a qualifier, or a parenthesis and a string, follows.
void recognizeAsmKeyword(clang::Token &token, const clang::Preprocessor &preprocessor);

} // namespace clast::frontend
