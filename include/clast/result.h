#pragma once

#include <optional>
#include <string>
#include <utility>
#include <variant>

namespace clast {

/// Why an operation failed, as a sentence for the user.
struct Error {
  std::string message;
};

/// A value, or the reason that there is none.
template <class T, class E = Error> class [[nodiscard]] Result {
public:
  Result(T value) : state(std::in_place_index<0>, std::move(value)) {}
  Result(E error) : state(std::in_place_index<1>, std::move(error)) {}

  explicit operator bool() const { return state.index() == 0; }
  T &operator*() { return std::get<0>(state); }
  const T &operator*() const { return std::get<0>(state); }
  T *operator->() { return &**this; }
  const T *operator->() const { return &**this; }
  const E &error() const { return std::get<1>(state); }

private:
  std::variant<T, E> state;
};

/// Success, or the reason for a failure.
template <class E> class [[nodiscard]] Result<void, E> {
public:
  Result() = default;
  Result(E error) : failure(std::move(error)) {}

  explicit operator bool() const { return !failure; }
  const E &error() const { return *failure; }

private:
  std::optional<E> failure;
};

} // namespace clast
