#pragma once

#include "clast/result.h"

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clast::target {

/// Splits a line of options at white space. Quotes and backslashes work as in a shell, except that
/// a character constant such as 'a' keeps its quotes, and so does an apostrophe as in `author's`.
Result<std::vector<std::string>> splitWords(std::string_view text);

/// A set of options, each with its help and its effect. An option is accepted with one or two
/// dashes, and its value after `=` or as the next word. The table keeps the references and string
/// views that it is given.
class OptionTable {
public:
  using Handler = std::function<Result<void>(std::string_view value)>;

  struct Option {
    enum class Form { Flag, Value, JoinedValue, Beginning };

    /// With the dashes that the help shows.
    std::string_view name;
    Form form;
    std::string valueName;
    /// Empty for an option that the help only lists.
    std::string_view help;
    std::string_view group;
    Handler apply;

    /// Such as `--target=NAME` or `-o FILE`.
    std::string synopsis() const;
  };

  template <class T> struct Choice {
    std::string_view name;
    T value;
  };

  /// The heading for the options that are added next.
  void group(std::string_view title) { currentGroup = title; }

  /// A flag takes an optional value: 0, 1, false or true.
  void flag(std::string_view name, std::string_view help, std::function<void(bool)> set);
  void flag(std::string_view name, std::string_view help, bool &field);
  /// A flag that does something when it is on, and nothing otherwise.
  void action(std::string_view name, std::string_view help, std::function<void()> act);
  void value(std::string_view name, std::string valueName, std::string_view help, Handler apply);
  /// A flag that also takes other values, but only after `=`. Alone, its value is 1.
  void optionalValue(std::string_view name, std::string valueName, std::string_view help,
                     Handler apply);
  /// The value may also follow the name directly, as in `-DNAME`.
  void joined(std::string_view name, std::string valueName, std::string_view help, Handler apply);
  void text(std::string_view name, std::string valueName, std::string_view help,
            std::string &field);
  void number(std::string_view name, std::string_view help, uint32_t &field);
  /// Accepts every option that begins so, with no effect.
  void ignoreAllLike(std::string_view beginning);
  /// Each use adds its comma-separated items.
  void list(std::string_view name, std::string valueName, std::string_view help, Handler addItem);

  /// A handler that gives `field` the value whose name, in any case, is the option's value.
  template <class T, class Field>
  static Handler oneOf(Field &field, std::vector<Choice<T>> choices) {
    return [&field, choices = std::move(choices)](std::string_view text) -> Result<void> {
      std::vector<std::string_view> names;
      names.reserve(choices.size());
      for (const Choice<T> &choice : choices)
        names.push_back(choice.name);
      Result<size_t> index = findChoice(text, names);
      if (!index)
        return index.error();
      field = choices[*index].value;
      return {};
    };
  }

  /// Applies the options among `words` in order, and returns the other words.
  Result<std::vector<std::string>> parse(std::span<const std::string> words) const;

  std::span<const Option> options() const { return all; }

private:
  struct Match;

  static Result<size_t> findChoice(std::string_view text, std::span<const std::string_view> names);
  Result<Match> match(std::string_view word) const;

  std::vector<Option> all;
  std::string_view currentGroup;
};

} // namespace clast::target
