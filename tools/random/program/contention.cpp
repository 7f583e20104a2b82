#include "program/contention.h"

#include "program/numbers.h"
#include "program/work_item.h"

#include <algorithm>

namespace clast::random {
namespace {

std::string replaced(std::string text, std::string_view from, const std::string &to) {
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

struct Lock {
  /// True if it took the lock.
  const char *take;
  const char *isTaken;
  const char *addAndRelease;
};

constexpr Lock locks[] = {
    {"atomic_cmpxchg(cell, 0, 1) == 0", "*cell != 0",
     "mem_fence(FENCE); cell[1] += value; mem_fence(FENCE); atomic_xchg(cell, 0);"},
    {"atomic_xchg(cell, 1) == 0", "atomic_or(cell, 0) != 0",
     "mem_fence(FENCE); cell[1] += value; mem_fence(FENCE); atomic_and(cell, 0);"},
};

constexpr Lock c11Lock = {"atomic_exchange_explicit(ATOMIC, 1, memory_order_acquire, SCOPE) == 0",
                          "atomic_load_explicit(ATOMIC, memory_order_relaxed, SCOPE) != 0",
                          "((SPACE uint *)cell)[1] += value; atomic_store_explicit(ATOMIC, 0, "
                          "memory_order_release, SCOPE);"};

constexpr const char *lockLoops[] = {
    "for (bool done = false; !done;) if (TAKE) { INSIDE done = true; }",
    "int done = 0; do { if (TAKE) { INSIDE done = 1; } } while (!done);",
    "bool mine; do { mine = TAKE; if (mine) { INSIDE } } while (!mine);",
    "while (true) if (TAKE) { INSIDE break; }",
    "while (true) { if (!(TAKE)) continue; INSIDE break; }",
    "for (;;) if (TAKE) { INSIDE goto LABEL; } LABEL:;",
    "for (;;) { WAIT if (TAKE) { INSIDE break; } }",
    "while (!(TAKE)) {} INSIDE",
    "while (!(TAKE)) WAIT INSIDE",
    "do WAIT while (!(TAKE)); INSIDE",
    "if (value & 1) { while (!(TAKE)) {} } else { do WAIT while (!(TAKE)); } INSIDE",

    R"(volatile bool adds = value != 0; if (adds) while (!(TAKE)) WAIT
       atomic_add(cell + 2, 0); if (adds) { INSIDE })",
};

constexpr const char *atomics[] = {
    "atomic_inc(cell + 2); atomic_add(cell + 2, value); atomic_dec(cell + 2);",

    R"(uint old, seen = 0; do { old = seen;
       seen = atomic_cmpxchg(cell + 2, old, old + value); } while (seen != old);)",

    "do value = atomic_xchg(cell + 2, atomic_xchg(cell + 2, 0) + value); while (value != 0);",
};

constexpr const char *c11Atomics[] = {
    "atomic_fetch_sub_explicit(ATOMIC + 2, -value, memory_order_acq_rel, SCOPE);",

    R"(uint old = atomic_load_explicit(ATOMIC + 2, memory_order_relaxed, SCOPE);
       while (!atomic_compare_exchange_weak_explicit(ATOMIC + 2, &old, old + value,
       memory_order_relaxed, memory_order_relaxed, SCOPE)) {})",
};

constexpr const char *ofWholeSubgroups[] = {
    "uint sum = sub_group_reduce_add(value); if (LANE == 0) atomic_add(cell + 2, sum);",

    R"(uint sum = sub_group_scan_inclusive_add(value);
       if (LANE == get_sub_group_size() - 1) atomic_add(cell + 2, sum);)",

    R"(atomic_add(cell + 2, sub_group_scan_inclusive_add(value) -
       sub_group_scan_exclusive_add(value));)",

    R"(uint sum = 0; for (uint from = 0; from < get_sub_group_size(); ++from)
       sum += sub_group_broadcast(value, from); if (LANE == 0) atomic_add(cell + 2, sum);)",

    R"(uint from = (LANE + 1) % get_sub_group_size();
       atomic_add(cell + 2, sub_group_shuffle(value ^ LANE, from) ^ from);)",

    R"(value += get_sub_group_size() - sub_group_reduce_add(1u);
       value += get_sub_group_id() - sub_group_reduce_min(get_sub_group_id());
       atomic_add(cell + 2, value);)",
};

/// The last three are wrong if the operation before the `break` sees work-items of other trips.
constexpr const char *ofActiveWorkItems[] = {
    R"(uint sum = sub_group_non_uniform_reduce_add(value);
       if (sub_group_elect()) atomic_add(cell + 2, sum);)",

    R"(uint odd = sub_group_ballot_bit_count(sub_group_ballot(value & 1));
       atomic_add(cell + 2, (value & ~1u) + odd * (sub_group_elect() != 0));)",

    R"(for (uint trip = 0;; ++trip) if (trip == value % 3) {
       value += sub_group_non_uniform_reduce_max(trip) - trip; break; }
       atomic_add(cell + 2, value);)",

    R"(while (true) if (sub_group_broadcast_first(value) == value) {
       value = sub_group_non_uniform_reduce_max(value); break; }
       atomic_add(cell + 2, value);)",

    R"(while (true) if (sub_group_elect()) { value *= sub_group_non_uniform_reduce_add(1u);
       break; } atomic_add(cell + 2, value);)",
};

void append(std::vector<Idiom> &idioms, std::span<const char *const> texts) {
  for (const char *text : texts)
    idioms.push_back({text});
}

} // namespace

std::vector<Idiom> lockIdioms(bool hasC11Atomics) {
  std::vector<Idiom> idioms;
  auto addLoops = [&](const Lock &lock) {
    const std::string wait = "for (uint delay = value % 3; " + std::string(lock.isTaken) +
                             " || delay > 0; delay -= delay > 0) {}";
    for (const char *loop : lockLoops)
      idioms.push_back({replaced(replaced(replaced(loop, "WAIT", wait), "TAKE", lock.take),
                                 "INSIDE", lock.addAndRelease),
                        Idiom::Sum::Guarded});
  };
  std::ranges::for_each(locks, addLoops);
  if (hasC11Atomics)
    addLoops(c11Lock);
  return idioms;
}

std::vector<Idiom> atomicIdioms(bool hasC11Atomics) {
  std::vector<Idiom> idioms = {
      {"uint ticket = atomic_inc(cell + 3); atomic_add(cell + 2, value + ticket * ticket);",
       Idiom::Sum::AtomicWithTicket}};
  append(idioms, atomics);
  if (hasC11Atomics)
    append(idioms, c11Atomics);
  return idioms;
}

std::vector<Idiom> subgroupIdioms(bool isUniform) {
  std::vector<Idiom> idioms;
  append(idioms, ofActiveWorkItems);
  if (isUniform)
    append(idioms, ofWholeSubgroups);
  return idioms;
}

Expression addToCell(const Idiom &idiom, unsigned label, Expression cells, Expression value) {
  Space space = cells.type->target.space;
  bool isLocal = space == Space::Local;
  std::string cell = isLocal ? "$0" : "$0 + get_group_id(0) * " + std::to_string(cellLength);
  std::string text =
      "{ volatile SPACE uint *cell = " + cell + "; uint value = $1; " + idiom.text + " }";
  const std::pair<const char *, std::string> words[] = {
      {"ATOMIC", "(volatile SPACE atomic_uint *)cell"},
      {"SCOPE", "memory_scope_work_group"},
      {"SPACE", nameOf(space)},
      {"FENCE", isLocal ? "CLK_LOCAL_MEM_FENCE" : "CLK_GLOBAL_MEM_FENCE"},
      {"LANE", "get_sub_group_local_id()"},
      {"LABEL", "L" + std::to_string(label)}};
  for (const auto &[word, meaning] : words)
    text = replaced(text, word, meaning);

  const Type *uint = value.type;
  return strict(nullptr, text, {std::move(cells), std::move(value)},
                [=, sum = idiom.sum](WorkItem &item, std::span<const Value> values) {
                  auto add = [&](unsigned index, Lane amount) {
                    index += isLocal ? 0 : item.group * cellLength;
                    Lane address = values[0].lanes[0] + index * uint->size;
                    Lane old = item.memory->load(*uint, address).lanes[0];
                    item.memory->store(*uint, address, {{old + amount}});
                    return old;
                  };
                  Lane ticket = sum == Idiom::Sum::AtomicWithTicket ? add(3, 1) : 0;
                  add(sum == Idiom::Sum::Guarded ? 1 : 2, values[1].lanes[0] + ticket * ticket);
                  return Value();
                });
}

Expression clearCell(Expression cell) {
  return strict(nullptr, "if (get_local_id(0) == 0) vstore4((uint4)0, 0, $0)", {std::move(cell)},
                [](WorkItem &item, std::span<const Value> values) {
                  constexpr unsigned size = cellLength * sizeof(uint32_t);
                  std::fill_n(item.memory->at(values[0].lanes[0], size), size, 0);
                  return Value();
                });
}

} // namespace clast::random
