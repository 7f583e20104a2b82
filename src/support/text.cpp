#include "support/text.h"

#include <algorithm>
#include <numeric>

namespace clast {
namespace {

using namespace std::string_view_literals;

void appendUtf8(std::string &text, uint32_t codePoint) {
  if (codePoint < 0x80) {
    text += static_cast<char>(codePoint);
    return;
  }
  int trailing = codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
  text += static_cast<char>(0xff80 >> trailing | codePoint >> 6 * trailing);
  while (trailing-- > 0)
    text += static_cast<char>(0x80 | (codePoint >> 6 * trailing & 0x3f));
}

Result<std::string> decodeUtf16(std::string_view bytes, bool bigEndian) {
  if (bytes.size() % 2 != 0)
    return Error{"the file is in UTF-16, but ends within a character; save it as UTF-8"};
  auto unitAt = [&](size_t at) -> uint32_t {
    return static_cast<uint8_t>(bytes[at + (bigEndian ? 0 : 1)]) << 8 |
           static_cast<uint8_t>(bytes[at + (bigEndian ? 1 : 0)]);
  };
  std::string text;
  for (size_t at = 0; at < bytes.size(); at += 2) {
    uint32_t codePoint = unitAt(at);
    if ((codePoint & 0xfc00) == 0xd800 && at + 2 < bytes.size() &&
        (unitAt(at + 2) & 0xfc00) == 0xdc00) {
      at += 2;
      codePoint = 0x10000 + ((codePoint & 0x3ff) << 10 | (unitAt(at) & 0x3ff));
    }
    appendUtf8(text, codePoint);
  }
  return text;
}

/// Whether the first characters are ASCII in units of `width` bytes, with its byte at `position`.
bool startsWithWideAscii(std::string_view bytes, size_t width, size_t position) {
  if (bytes.size() < 2 * width)
    return false;
  for (size_t i = 0; i < 2 * width; ++i)
    if ((bytes[i] != 0) != (i % width == position))
      return false;
  return true;
}

size_t editDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

} // namespace

Result<std::string> decodeText(std::string_view bytes) {
  if (bytes.starts_with("\xff\xfe\0\0"sv) || bytes.starts_with("\0\0\xfe\xff"sv) ||
      startsWithWideAscii(bytes, 4, 0) || startsWithWideAscii(bytes, 4, 3))
    return Error{"the file is in UTF-32; save it as UTF-8"};
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff"))
    return decodeUtf16(bytes.substr(2), bytes[0] == '\xfe');
  if (startsWithWideAscii(bytes, 2, 0) || startsWithWideAscii(bytes, 2, 1))
    return decodeUtf16(bytes, bytes[0] == 0);
  return std::string(bytes.substr(bytes.starts_with("\xef\xbb\xbf") ? 3 : 0));
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  for (size_t start = text.find_first_not_of(separators); start < text.size();) {
    size_t end = text.find_first_of(separators, start);
    parts.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return parts;
}

std::string inQuotes(std::string_view text) { return "'" + std::string(text) + "'"; }

std::string suggestion(std::string_view unknown, std::span<const std::string> known) {
  constexpr size_t longestName = 100;
  unknown = unknown.substr(0, longestName);
  std::string_view letters =
      unknown.substr(std::min(unknown.find_first_not_of('-'), unknown.size()));
  // A letter or two is close to everything.
  if (letters.size() < 3)
    return "";
  const std::string *best = nullptr;
  size_t bestDistance = unknown.size() / 3 + 2;
  for (const std::string &candidate : known) {
    bool lacksPrefix = candidate.ends_with('-' + std::string(letters));
    if (size_t distance = lacksPrefix ? 1 : editDistance(unknown, candidate);
        distance < bestDistance) {
      best = &candidate;
      bestDistance = distance;
    }
  }
  return best ? "; did you mean " + inQuotes(*best) + "?" : "";
}

std::string toHex(std::span<const uint8_t> bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  text.reserve(2 * bytes.size());
  for (uint8_t byte : bytes) {
    text += digits[byte >> 4];
    text += digits[byte & 15];
  }
  return text;
}

} // namespace clast
