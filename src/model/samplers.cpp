#include "model/samplers.h"

#include "clast/formats.h"
#include "support/text.h"

#include <algorithm>
#include <array>

namespace clast {
namespace {

/// One of the three parts of a sampler.
struct Field {
  uint32_t bits;
  std::string_view description;
};

constexpr Field coordinates = {0x01, "coordinate mode (CLK_NORMALIZED_COORDS_*)"};
constexpr Field addressing = {0x0e, "addressing mode (CLK_ADDRESS_*)"};
constexpr Field filter = {0x30, "filter mode (CLK_FILTER_*)"};

struct Mode {
  const char *name;
  Field field;
  uint32_t value;
};

constexpr std::array<Mode, 9> modes = {{{"CLK_NORMALIZED_COORDS_FALSE", coordinates, 0x00},
                                        {"CLK_NORMALIZED_COORDS_TRUE", coordinates, 0x01},
                                        {"CLK_ADDRESS_NONE", addressing, 0x00},
                                        {"CLK_ADDRESS_CLAMP_TO_EDGE", addressing, 0x02},
                                        {"CLK_ADDRESS_CLAMP", addressing, 0x04},
                                        {"CLK_ADDRESS_REPEAT", addressing, 0x06},
                                        {"CLK_ADDRESS_MIRRORED_REPEAT", addressing, 0x08},
                                        {"CLK_FILTER_NEAREST", filter, 0x10},
                                        {"CLK_FILTER_LINEAR", filter, 0x20}}};

constexpr std::string_view whiteSpace = " \t\r\n\f\v";
constexpr std::string_view nameEnds = " \t\r\n\f\v,|/";

class SamplerMapParser {
public:
  SamplerMapParser(std::string_view text, std::string_view name) : text(text), name(name) {}

  Result<std::vector<uint32_t>, Diagnostic> parse() {
    skipSpace();
    if (position == text.size())
      return errorAt(0, "the sampler map is empty");
    std::vector<uint32_t> masks;
    do {
      Result<uint32_t, Diagnostic> mask = parseEntry();
      if (!mask)
        return mask.error();
      masks.push_back(*mask);
    } while (accept(','));
    return masks;
  }

private:
  /// Comments count as space. A `/*` without an end stays, to be refused.
  void skipSpace() {
    for (size_t end = position; end != std::string_view::npos;) {
      position = std::min(text.find_first_not_of(whiteSpace, end), text.size());
      std::string_view start = text.substr(position, 2);
      end = std::string_view::npos;
      if (start == "//")
        end = std::min(text.find_first_of("\r\n", position), text.size());
      else if (size_t close = start == "/*" ? text.find("*/", position + 2) : end; close != end)
        end = close + 2;
    }
  }

  bool atEntryEnd() const { return position == text.size() || text[position] == ','; }

  bool accept(char separator) {
    if (position == text.size() || text[position] != separator)
      return false;
    lastSeparator = position++;
    skipSpace();
    return true;
  }

  Result<uint32_t, Diagnostic> parseEntry() {
    size_t start = position;
    if (atEntryEnd())
      return errorAt(position == text.size() ? lastSeparator : position, "empty sampler entry");
    uint32_t mask = 0;
    uint32_t fieldsSeen = 0;
    do {
      size_t modeStart = position;
      Result<Mode, Diagnostic> mode = parseMode();
      if (!mode)
        return mode.error();
      if ((fieldsSeen & mode->field.bits) != 0)
        return errorAt(modeStart,
                       "the sampler has a second " + std::string(mode->field.description));
      fieldsSeen |= mode->field.bits;
      mask |= mode->value;
    } while (accept('|'));
    if (!atEntryEnd())
      return errorAt(position, "expected '|' or ',' before this");
    for (const Field &field : {coordinates, addressing, filter})
      if ((fieldsSeen & field.bits) == 0)
        return errorAt(start, "the sampler has no " + std::string(field.description));
    return mask;
  }

  Result<Mode, Diagnostic> parseMode() {
    std::string_view word =
        text.substr(position, text.find_first_of(nameEnds, position) - position);
    if (word.empty())
      return errorAt(position, "expected a CLK_* name");
    std::vector<std::string> known;
    for (const Mode &mode : modes) {
      if (mode.name == word) {
        position += word.size();
        skipSpace();
        return mode;
      }
      known.emplace_back(mode.name);
    }
    return errorAt(position, "unknown sampler mode " + inQuotes(word) + suggestion(word, known));
  }

  Diagnostic errorAt(size_t offset, std::string message) const {
    std::string_view before = text.substr(0, offset);
    size_t lineStart = before.rfind('\n') + 1;
    auto line = static_cast<uint32_t>(std::ranges::count(before, '\n') + 1);
    return {Severity::Error,
            {std::string(name), line, static_cast<uint32_t>(offset - lineStart + 1)},
            std::move(message),
            std::string(text.substr(lineStart, text.find_first_of("\r\n", offset) - lineStart))};
  }

  std::string_view text;
  std::string_view name;
  size_t position = 0;
  size_t lastSeparator = 0;
};

} // namespace

Result<std::vector<uint32_t>, Diagnostic> parseSamplerMap(std::string_view text,
                                                          std::string_view name) {
  Result<std::string> decoded = decodeText(text);
  if (!decoded)
    return Diagnostic{Severity::Error, {std::string(name)}, decoded.error().message};
  return SamplerMapParser(*decoded, name).parse();
}

const char *reflection::samplerModeName(uint32_t mask, uint32_t fieldBits) {
  for (const Mode &mode : modes)
    if (mode.field.bits == fieldBits && mode.value == (mask & fieldBits))
      return mode.name;
  return "";
}

std::string reflection::samplerExpression(uint32_t mask, bool alphabetical) {
  std::vector<std::string_view> names;
  for (const Mode &mode : modes)
    if ((mask & mode.field.bits) == mode.value)
      names.emplace_back(mode.name);
  if (alphabetical)
    std::ranges::sort(names);
  return join(names, "|");
}

} // namespace clast
