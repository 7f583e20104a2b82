#pragma once

#include <boost/pfr/core.hpp>

#include <map>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

/// Plain values as bytes, for a worker process that runs this very binary. Every member of a struct
/// travels without being listed, so a new option cannot be forgotten.
namespace clast::worker {

template <class T> constexpr bool isOptional = false;
template <class T> constexpr bool isOptional<std::optional<T>> = true;

/// Without padding, so that equal values give equal bytes.
template <class T>
constexpr bool isPlain =
    std::is_scalar_v<T> || (std::has_unique_object_representations_v<T> && !isOptional<T>);

template <class T, class Visit> void forEachMember(T &value, Visit visit) {
  if constexpr (requires { std::tuple_size<T>::value; })
    std::apply([&](auto &...members) { (visit(members), ...); }, value);
  else
    boost::pfr::for_each_field(value, [&](auto &member) { visit(member); });
}

template <class T> void encode(std::string &bytes, const T &value) {
  if constexpr (isPlain<T>) {
    bytes.append(reinterpret_cast<const char *>(&value), sizeof value);
  } else if constexpr (isOptional<T>) {
    encode(bytes, value.has_value());
    if (value)
      encode(bytes, *value);
  } else if constexpr (std::is_same_v<T, std::string>) {
    encode(bytes, value.size());
    bytes += value;
  } else if constexpr (std::ranges::range<T>) {
    encode(bytes, value.size());
    for (const auto &element : value)
      if constexpr (requires { typename T::mapped_type; })
        forEachMember(element, [&](const auto &part) { encode(bytes, part); });
      else
        encode(bytes, element);
  } else {
    forEachMember(value, [&](const auto &member) { encode(bytes, member); });
  }
}

/// Reads what `encode` wrote. A message that was cut short leaves it incomplete.
class Decoder {
public:
  explicit Decoder(std::string_view bytes) : rest(bytes) {}

  bool isComplete() const { return complete; }

  template <class T> T read() {
    T value{};
    if constexpr (isPlain<T>) {
      take(sizeof value).copy(reinterpret_cast<char *>(&value), sizeof value);
    } else if constexpr (isOptional<T>) {
      if (read<bool>())
        value = read<typename T::value_type>();
    } else if constexpr (std::is_same_v<T, std::string>) {
      value = take(read<size_t>());
    } else if constexpr (std::ranges::range<T>) {
      for (auto count = read<size_t>(); count != 0 && complete; --count)
        readElement(value);
    } else {
      forEachMember(value, [&]<class Member>(Member &member) { member = read<Member>(); });
    }
    return value;
  }

private:
  template <class T> void readElement(std::vector<T> &list) { list.push_back(read<T>()); }
  template <class Key, class T> void readElement(std::map<Key, T> &map) {
    auto key = read<Key>();
    map[key] = read<T>();
  }

  std::string_view take(size_t size) {
    complete = complete && size <= rest.size();
    std::string_view taken = rest.substr(0, complete ? size : 0);
    rest.remove_prefix(taken.size());
    return taken;
  }

  std::string_view rest;
  bool complete = true;
};

} // namespace clast::worker
