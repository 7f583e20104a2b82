#pragma once

#include "clast/result.h"

#include <utility>

namespace clast {

template <class T, class E> T takeValue(Result<T, E> &result) { return std::move(*result); }
template <class E> void takeValue(Result<void, E> &) {}

} // namespace clast

/// The value of a `Result`. If it has none, the enclosing function returns its error.
#define CLAST_TRY(...)                                                                             \
  ({                                                                                               \
    auto tried = (__VA_ARGS__);                                                                    \
    if (!tried)                                                                                    \
      return tried.error();                                                                        \
    ::clast::takeValue(tried);                                                                     \
  })
