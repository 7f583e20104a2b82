#include "support/text.h"

#include <algorithm>
#include <array>
#include <numeric>

#include <iconv.h>

namespace clast {
namespace {

using namespace std::string_view_literals;

struct Encoding {
  std::string_view mark;
  const char *name;
};

/// The first of these marks starts with the third.
constexpr std::array<Encoding, 4> wideEncodings = {{{"\xff\xfe\0\0"sv, "UTF-32LE"},
                                                    {"\0\0\xfe\xff"sv, "UTF-32BE"},
                                                    {"\xff\xfe", "UTF-16LE"},
                                                    {"\xfe\xff", "UTF-16BE"}}};

Result<std::string> toUtf8(std::string_view bytes, const char *encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<intptr_t>(converter) == -1)
    return Error{"this system cannot read " + std::string(encoding) + "; save the file as UTF-8"};
  std::string text(2 * bytes.size(), '\0');
  char *from = const_cast<char *>(bytes.data());
  char *to = text.data();
  size_t unread = bytes.size();
  size_t room = text.size();
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  if (unread != 0)
    return Error{"the file is marked as " + std::string(encoding) +
                 ", but is not valid as that; save it as UTF-8"};
  text.resize(text.size() - room);
  return text;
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
  for (auto [mark, name] : wideEncodings)
    if (bytes.starts_with(mark))
      return toUtf8(bytes.substr(mark.size()), name);
  // Zeros at the end are only a C string's terminator.
  if (size_t zero = bytes.find('\0'); zero < 2 && bytes.find_first_not_of('\0', zero) != bytes.npos)
    return Error{"the file starts with zero bytes, as UTF-16 or UTF-32 without a byte-order mark "
                 "does; save it as UTF-8"};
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
