#pragma once

#include "clast/result.h"

#include <charconv>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clast {

/// The text of a file as people save it. A byte-order mark is dropped, and UTF-16 or UTF-32 with
/// one becomes UTF-8. Other bytes stay as they are.
Result<std::string> decodeText(std::string_view bytes);

/// The parts between the separators, without empty ones.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

template <class Range> std::string join(const Range &parts, std::string_view separator) {
  std::string text;
  std::string_view before;
  for (const auto &part : parts) {
    text.append(before).append(part);
    before = separator;
  }
  return text;
}

/// `text` in single quotes, for a message.
std::string inQuotes(std::string_view text);

/// "; did you mean 'x'?" if one of `known` is a likely spelling of `unknown`, otherwise nothing.
std::string suggestion(std::string_view unknown, std::span<const std::string> known);

/// Two lower-case digits for each byte.
std::string toHex(std::span<const uint8_t> bytes);

/// The number that all of `text` spells. An integer is decimal, or hexadecimal after `0x`.
template <class T> std::optional<T> parseNumber(std::string_view text) {
  T value{};
  const char *begin = text.data() + (text.starts_with('+') ? 1 : 0);
  const char *end = text.data() + text.size();
  std::from_chars_result result{};
  if constexpr (std::is_integral_v<T>)
    result = text.starts_with("0x") ? std::from_chars(begin + 2, end, value, 16)
                                    : std::from_chars(begin, end, value);
  else
    result = std::from_chars(begin, end, value);
  if (result.ec != std::errc() || result.ptr != end)
    return std::nullopt;
  return value;
}

} // namespace clast
