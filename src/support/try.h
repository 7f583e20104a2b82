#pragma once

#include "clast/result.h"

#include <utility>

namespace clast {

template <class T, class E> T takeValue(Result<T, E> &result) { return std::move(*result); }

} // namespace clast

/// If the `Result` is an error, the enclosing function returns that.
#define CLAST_TRY(...)                                                                             \
  do {                                                                                             \
    if (auto tried = (__VA_ARGS__); !tried)                                                        \
      return tried.error();                                                                        \
  } while (false)

/// Like `CLAST_TRY`, and moves the value to `target`, which is a declaration or an lvalue:
///
///     CLAST_TRY_ASSIGN(std::string text, files.read(path));
///
/// It is several statements, so it compiles only with braces under an `if`, a loop or a `case`.
#define CLAST_TRY_ASSIGN(target, ...)                                                              \
  CLAST_TRY_THROUGH(CLAST_TRY_NAME(__LINE__), target, __VA_ARGS__)

// NOLINTBEGIN(bugprone-macro-parentheses): a declaration cannot stand in parentheses.
#define CLAST_TRY_THROUGH(result, target, ...)                                                     \
  auto result = (__VA_ARGS__);                                                                     \
  if (!result)                                                                                     \
    return result.error();                                                                         \
  target = ::clast::takeValue(result)
// NOLINTEND(bugprone-macro-parentheses)

// Two steps, so that `__LINE__` becomes a number before it is pasted.
#define CLAST_TRY_NAME(line) CLAST_TRY_PASTE(line)
#define CLAST_TRY_PASTE(line) triedOnLine##line
