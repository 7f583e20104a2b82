#pragma once

#include <cstdlib>
#include <string>

namespace clast::library {

/// A string from C, where a size of 0 means that it ends at its first zero.
inline std::string fromC(const char *text, size_t size = 0) {
  return !text ? std::string() : size != 0 ? std::string(text, size) : std::string(text);
}

/// A copy that ends in a zero, for the caller to `free`. Null if memory runs out.
inline char *toC(const std::string &text) {
  auto *copy = static_cast<char *>(std::calloc(text.size() + 1, 1));
  if (copy)
    text.copy(copy, text.size());
  return copy;
}

} // namespace clast::library
