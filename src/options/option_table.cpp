#include "options/option_table.h"

#include "support/text.h"

#include <algorithm>
#include <cctype>
#include <optional>
#include <utility>

namespace clast::target {
namespace {

using Form = OptionTable::Option::Form;

bool isSpace(char letter) { return std::isspace(static_cast<unsigned char>(letter)) != 0; }

std::string_view withoutDashes(std::string_view word) {
  return word.substr(word.starts_with("--") ? 2 : 1);
}

bool equalIgnoringCase(std::string_view a, std::string_view b) {
  return std::ranges::equal(
      a, b, [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); });
}

std::optional<bool> parseBoolean(std::string_view text) {
  if (text == "1" || equalIgnoringCase(text, "true"))
    return true;
  if (text == "0" || equalIgnoringCase(text, "false"))
    return false;
  return std::nullopt;
}

/// The length of the character constant that `text` starts with, or 0.
size_t characterConstantLength(std::string_view text) {
  size_t length = text.starts_with("'\\") ? 4 : 3;
  return text.starts_with('\'') && text.size() >= length && text[length - 1] == '\'' ? length : 0;
}

/// Whether the `'` that `rest` starts with, after `word`, is part of a name and opens no quotation.
bool isApostrophe(std::string_view word, std::string_view rest) {
  const auto before = static_cast<unsigned char>(word.back());
  const bool isNeverClosed = rest.find('\'', 1) == rest.npos;
  return std::isalnum(before) != 0 || before >= 0x80 || (before != '=' && isNeverClosed);
}

/// Removes the first word from `text`, which does not start with white space.
Result<std::string> takeWord(std::string_view &text) {
  std::string word;
  char openQuote = 0;
  bool followsPlainLetter = false;
  while (!text.empty() && (openQuote != 0 || !isSpace(text[0]))) {
    char letter = text[0];
    size_t length = 1;
    bool escapes = letter == '\\' && openQuote != '\'' && text.size() > 1 &&
                   (text[1] == '"' || text[1] == '\\' ||
                    (openQuote == 0 && (text[1] == '\'' || isSpace(text[1]))));
    // At the start of a word or of a joined value, a quote can only open a quotation.
    const bool isInside = std::exchange(followsPlainLetter, false) && word != "-D" && word != "-I";
    if (escapes) {
      word += text[length++];
    } else if (isInside && characterConstantLength(text) != 0) {
      length = characterConstantLength(text);
      word += text.substr(0, length);
      followsPlainLetter = true;
    } else if (isInside && letter == '\'' && isApostrophe(word, text)) {
      word += letter;
      followsPlainLetter = true;
    } else if (openQuote != 0 ? letter == openQuote : letter == '"' || letter == '\'') {
      openQuote = openQuote != 0 ? '\0' : letter;
    } else {
      word += letter;
      followsPlainLetter = openQuote == 0;
    }
    text.remove_prefix(length);
  }
  if (openQuote != 0)
    return Error{std::string("the options have a ") + openQuote + " that is never closed"};
  return word;
}

} // namespace

Result<std::vector<std::string>> splitWords(std::string_view text) {
  std::vector<std::string> words;
  while (!text.empty()) {
    if (isSpace(text[0])) {
      text.remove_prefix(1);
      continue;
    }
    Result<std::string> word = takeWord(text);
    if (!word)
      return word.error();
    words.push_back(std::move(*word));
  }
  return words;
}

std::string OptionTable::Option::synopsis() const {
  if (form == Form::Flag)
    return std::string(name) + (valueName.empty() ? "" : "[=" + valueName + ']');
  if (form == Form::Beginning)
    return std::string(name) + '*';
  return std::string(name) +
         (form == Form::JoinedValue ? ""
          : name.size() > 3         ? "="
                                    : " ") +
         valueName;
}

void OptionTable::flag(std::string_view name, std::string_view help,
                       std::function<void(bool)> set) {
  auto apply = [set = std::move(set)](std::string_view text) -> Result<void> {
    std::optional<bool> on = parseBoolean(text);
    if (!on)
      return Error{inQuotes(text) + " is not 0, 1, false or true"};
    set(*on);
    return {};
  };
  all.push_back({name, Form::Flag, "", help, currentGroup, std::move(apply)});
}

void OptionTable::flag(std::string_view name, std::string_view help, bool &field) {
  flag(name, help, [&field](bool on) { field = on; });
}

void OptionTable::action(std::string_view name, std::string_view help, std::function<void()> act) {
  flag(name, help, [act = std::move(act)](bool on) {
    if (on)
      act();
  });
}

void OptionTable::value(std::string_view name, std::string valueName, std::string_view help,
                        Handler apply) {
  all.push_back({name, Form::Value, std::move(valueName), help, currentGroup, std::move(apply)});
}

void OptionTable::optionalValue(std::string_view name, std::string valueName, std::string_view help,
                                Handler apply) {
  value(name, std::move(valueName), help, std::move(apply));
  all.back().form = Form::Flag;
}

void OptionTable::joined(std::string_view name, std::string valueName, std::string_view help,
                         Handler apply) {
  value(name, std::move(valueName), help, std::move(apply));
  all.back().form = Form::JoinedValue;
}

void OptionTable::text(std::string_view name, std::string valueName, std::string_view help,
                       std::string &field) {
  value(name, std::move(valueName), help, [&field](std::string_view text) -> Result<void> {
    if (text.empty())
      return Error{"the value is empty"};
    field = text;
    return {};
  });
}

void OptionTable::number(std::string_view name, std::string_view help, uint32_t &field) {
  value(name, "N", help, [&field](std::string_view text) -> Result<void> {
    std::optional<uint32_t> number = parseNumber<uint32_t>(text);
    if (!number)
      return Error{inQuotes(text) + " is not a whole number from 0 to 4294967295"};
    field = *number;
    return {};
  });
}

void OptionTable::ignoreAllLike(std::string_view beginning) {
  value(beginning, "", "", [](std::string_view) { return Result<void>(); });
  all.back().form = Form::Beginning;
}

void OptionTable::list(std::string_view name, std::string valueName, std::string_view help,
                       Handler addItem) {
  value(name, std::move(valueName) + ",...", help,
        [addItem = std::move(addItem)](std::string_view text) -> Result<void> {
          for (std::string_view item : split(text, ", \t"))
            if (Result<void> added = addItem(item); !added)
              return added;
          return {};
        });
}

Result<size_t> OptionTable::findChoice(std::string_view text,
                                       std::span<const std::string_view> names) {
  for (size_t i = 0; i < names.size(); ++i)
    if (equalIgnoringCase(text, names[i]))
      return i;
  return Error{inQuotes(text) + " is not one of " + join(names, ", ")};
}

struct OptionTable::Match {
  const Option *option;
  std::optional<std::string_view> value;
};

Result<OptionTable::Match> OptionTable::match(std::string_view word) const {
  std::string_view body = withoutDashes(word);
  std::string_view name = body.substr(0, body.find('='));
  for (const Option &option : all) {
    if (withoutDashes(option.name) != name || option.form == Form::Beginning)
      continue;
    if (name.size() == body.size())
      return Match{&option, std::nullopt};
    return Match{&option, body.substr(name.size() + 1)};
  }
  for (const Option &option : all)
    if ((option.form == Form::JoinedValue || option.form == Form::Beginning) &&
        body.starts_with(withoutDashes(option.name)))
      return Match{&option, body.substr(withoutDashes(option.name).size())};

  std::vector<std::string> known;
  known.reserve(all.size());
  for (const Option &option : all)
    known.emplace_back(option.name);
  std::string_view written = word.substr(0, word.find('='));
  return Error{"unknown option " + inQuotes(written) + suggestion(written, known)};
}

Result<std::vector<std::string>> OptionTable::parse(std::span<const std::string> words) const {
  std::vector<std::string> operands;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (*word == "--") {
      operands.insert(operands.end(), word + 1, words.end());
      break;
    }
    if (!word->starts_with('-') || *word == "-") {
      operands.push_back(*word);
      continue;
    }
    Result<Match> found = match(*word);
    if (!found)
      return found.error();
    auto [option, value] = *found;
    bool hasNext = word + 1 != words.end();
    if (!value && option->form == Form::Flag)
      value = hasNext && parseBoolean(word[1]) ? std::string_view(*++word) : "1";
    if (!value && !hasNext)
      return Error{inQuotes(option->name) + " needs a value: " + option->synopsis()};
    if (Result<void> applied = option->apply(value ? *value : *++word); !applied)
      return Error{std::string(option->name) + ": " + applied.error().message};
  }
  return operands;
}

} // namespace clast::target
