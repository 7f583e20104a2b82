#pragma once

#include <string_view>

/// Defines `std::string_view symbol()`: the file that `clast_embed_file` linked in under that name.
/// The bytes are aligned to 16 and followed by a zero. Use it outside any unnamed namespace.
#define CLAST_EMBEDDED_FILE(symbol)                                                                \
  extern "C" const char symbol##_begin[], symbol##_end[];                                          \
  static std::string_view symbol() { return {symbol##_begin, symbol##_end}; }
