#include "runtime/printf_format.h"

#include <CL/cl_half.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <map>
#include <optional>
#include <string_view>

namespace clast::runtime {
namespace {

/// Bounds on what one conversion, and one launch, can make the host allocate.
constexpr int maxFieldWidth = 4096;
constexpr size_t maxTextSize = size_t{64} << 20;

using Bytes = std::span<const std::byte>;
using StringTable = std::map<uint32_t, const PrintfString *>;

/// %[flags][width][.precision][vector][length]specifier
struct Conversion {
  std::string flags;
  int width = 0;
  int precision = -1;
  int lanes = 1;
  /// In bytes; 0 without a length modifier.
  unsigned length = 0;
  char specifier = 0;

  bool isOneOf(std::string_view specifiers) const {
    return specifiers.find(specifier) != std::string_view::npos;
  }
};

bool consume(std::string_view &text, std::string_view prefix) {
  bool found = text.starts_with(prefix);
  text.remove_prefix(found ? prefix.size() : 0);
  return found;
}

int consumeNumber(std::string_view &text) {
  int number = 0;
  for (; !text.empty() && text[0] >= '0' && text[0] <= '9'; text.remove_prefix(1))
    number = std::min(number * 10 + (text[0] - '0'), maxFieldWidth);
  return number;
}

/// `z` and `t` take the whole of their argument, whatever its size.
unsigned consumeLength(std::string_view &text) {
  static constexpr std::pair<std::string_view, unsigned> lengths[] = {
      {"hh", 1}, {"hl", 4}, {"h", 2}, {"ll", 8}, {"l", 8}, {"z", 8}, {"t", 8}};
  for (auto [modifier, bytes] : lengths)
    if (consume(text, modifier))
      return bytes;
  return 0;
}

/// `text` starts after the percent sign, and is left after the conversion if there is one.
std::optional<Conversion> consumeConversion(std::string_view &text) {
  std::string_view rest = text;
  Conversion conversion;
  for (; !rest.empty() && std::string_view("-+ #0").find(rest[0]) != rest.npos;
       rest.remove_prefix(1))
    if (conversion.flags.find(rest[0]) == std::string::npos)
      conversion.flags += rest[0];
  conversion.width = consumeNumber(rest);
  if (consume(rest, "."))
    conversion.precision = consumeNumber(rest);
  if (consume(rest, "v"))
    conversion.lanes = consumeNumber(rest);
  conversion.length = consumeLength(rest);
  conversion.specifier = rest.empty() ? '\0' : rest[0];
  if (!conversion.isOneOf("diouxXfFeEgGaAcsp") || conversion.lanes < 1 || conversion.lanes > 16)
    return std::nullopt;
  text = rest.substr(1);
  return conversion;
}

/// The format that reaches the C library is built here, from parts that have been checked.
template <class T>
std::string print(const Conversion &conversion, const std::string &specifier, T value) {
  std::string format = "%" + conversion.flags + "*.*" + specifier;
  int size =
      std::snprintf(nullptr, 0, format.c_str(), conversion.width, conversion.precision, value);
  std::string text(std::max(size, 0), '\0');
  std::snprintf(text.data(), text.size() + 1, format.c_str(), conversion.width,
                conversion.precision, value);
  return text;
}

std::string pad(const Conversion &conversion, const std::string &text) {
  std::string spaces(std::max<int64_t>(conversion.width - int64_t(text.size()), 0), ' ');
  return conversion.flags.find('-') != std::string::npos ? text + spaces : spaces + text;
}

std::string formatFloat(const Conversion &conversion, uint64_t bits, size_t size) {
  double value = size == 8   ? std::bit_cast<double>(bits)
                 : size == 2 ? cl_half_to_float(bits)
                             : std::bit_cast<float>(uint32_t(bits));
  // The sign of a NaN is an accident of the device.
  return print(conversion, {conversion.specifier}, std::isnan(value) ? std::fabs(value) : value);
}

std::string formatInteger(const Conversion &conversion, uint64_t bits, size_t size) {
  unsigned unused = 64 - 8 * std::min<size_t>(size, conversion.length ? conversion.length : 4);
  std::string specifier = std::string("ll") + conversion.specifier;
  if (conversion.isOneOf("di"))
    return print(conversion, specifier, static_cast<long long>(bits << unused) >> unused);
  return print(conversion, specifier, static_cast<unsigned long long>(bits << unused) >> unused);
}

std::string formatLane(const Conversion &conversion, Bytes lane, const StringTable &strings) {
  uint64_t bits = 0;
  std::memcpy(&bits, lane.data(), std::min(lane.size(), sizeof bits));
  switch (conversion.specifier) {
  case 'c': return pad(conversion, {static_cast<char>(bits)});
  case 'p': return pad(conversion, "0x" + print({}, "llx", static_cast<unsigned long long>(bits)));
  case 's': {
    auto found = strings.find(uint32_t(bits));
    std::string text = found == strings.end() ? "(null)" : found->second->text;
    return pad(conversion, conversion.precision < 0 ? text : text.substr(0, conversion.precision));
  }
  default:
    return conversion.isOneOf("diouxX") ? formatInteger(conversion, bits, lane.size())
                                        : formatFloat(conversion, bits, lane.size());
  }
}

size_t laneSize(const Conversion &conversion, size_t argumentSize) {
  if (conversion.lanes == 1)
    return argumentSize;
  // A vector of three may be stored as four, and a short vector may be padded to a word.
  size_t even = std::bit_floor(argumentSize / conversion.lanes);
  return conversion.length != 0 && argumentSize <= sizeof(uint32_t)
             ? std::min<size_t>(even, conversion.length)
             : even;
}

void appendArgument(std::string &text, const Conversion &conversion, Bytes argument,
                    const StringTable &strings) {
  size_t size = laneSize(conversion, argument.size());
  for (int lane = 0; lane < conversion.lanes && size != 0; ++lane)
    text += (lane == 0 ? "" : ",") +
            formatLane(conversion, argument.subspan(lane * size, size), strings);
}

void appendRecord(std::string &text, std::string_view format, std::span<const Bytes> arguments,
                  const StringTable &strings) {
  while (!format.empty() && text.size() < maxTextSize) {
    size_t percent = std::min(format.find('%'), format.size());
    text += format.substr(0, percent);
    format.remove_prefix(percent);
    if (!consume(format, "%"))
      return;
    std::optional<Conversion> conversion;
    if (!consume(format, "%") && !arguments.empty())
      conversion = consumeConversion(format);
    if (conversion) {
      appendArgument(text, *conversion, arguments.front(), strings);
      arguments = arguments.subspan(1);
    } else {
      text += '%';
    }
  }
}

} // namespace

std::string formatPrintfBuffer(std::span<const uint32_t> buffer,
                               std::span<const PrintfString> strings) {
  if (buffer.empty())
    return {};
  StringTable table;
  for (const PrintfString &string : strings)
    table.emplace(string.id, &string);

  std::string text;
  auto words = buffer.subspan(1, std::min<size_t>(buffer[0], buffer.size() - 1));
  while (!words.empty() && table.contains(words[0]) && text.size() < maxTextSize) {
    const PrintfString &format = *table[words[0]];
    words = words.subspan(1);
    std::vector<Bytes> arguments;
    for (uint64_t size : format.argumentSizes) {
      uint64_t wordCount = (size + sizeof(uint32_t) - 1) / sizeof(uint32_t);
      if (wordCount > words.size())
        return text;
      arguments.push_back(std::as_bytes(words).first(size));
      words = words.subspan(wordCount);
    }
    appendRecord(text, format.text, arguments, table);
  }
  return text;
}

} // namespace clast::runtime
