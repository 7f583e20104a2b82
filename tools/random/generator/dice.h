#pragma once

#include <cstdint>
#include <functional>
#include <iterator>
#include <vector>

namespace clast::random {

/// SplitMix64. The standard distributions differ between libraries, and a seed must give the same
/// kernel everywhere; for the same reason, two arguments of one call must not both roll.
class Dice {
public:
  explicit Dice(uint64_t seed) : state(seed) {}

  uint64_t bits() {
    uint64_t mixed = state += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
    return mixed ^ (mixed >> 31);
  }

  unsigned below(size_t limit) { return bits() % limit; }
  unsigned between(unsigned low, unsigned high) { return low + below(high - low + 1); }
  bool percent(unsigned chance) { return below(100) < chance; }

  template <class Range> const auto &among(const Range &items) {
    return std::data(items)[below(std::size(items))];
  }
  template <class T> T among(std::initializer_list<T> items) {
    return items.begin()[below(items.size())];
  }

  /// Null if no item is wanted.
  template <class T, class Wanted> const T *find(const std::vector<T> &items, Wanted wanted) {
    std::vector<const T *> found;
    for (const T &item : items)
      if (wanted(item))
        found.push_back(&item);
    return found.empty() ? nullptr : among(found);
  }

  template <class T> struct Choice {
    unsigned weight;
    std::function<T()> make;
  };

  /// Makes one of the choices. A weight of 0 rules one out.
  template <class T> T choose(std::initializer_list<Choice<T>> choices) {
    unsigned total = 0;
    for (const Choice<T> &choice : choices)
      total += choice.weight;
    const Choice<T> *chosen = choices.begin();
    for (unsigned roll = below(total); roll >= chosen->weight; ++chosen)
      roll -= chosen->weight;
    return chosen->make();
  }

private:
  uint64_t state;
};

} // namespace clast::random
