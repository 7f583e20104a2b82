#include "benchmarks.h"

#include "support/embedded_file.h"

#include <algorithm>
#include <bit>
#include <cmath>

CLAST_EMBEDDED_FILE(sha256_source)
CLAST_EMBEDDED_FILE(parser_source)

namespace bench {
namespace {

using Digest = std::array<uint32_t, 8>;

/// SHA-256 of 32-byte messages. Its constants are derived as FIPS 180-4 defines them.
class Sha256 {
public:
  Sha256() {
    auto fraction = [](double root) { return static_cast<uint32_t>(std::fmod(root, 1) * 0x1p32); };
    std::vector<int> primes;
    for (int n = 2; primes.size() < roundConstants.size(); ++n)
      if (std::ranges::none_of(primes, [n](int prime) { return n % prime == 0; }))
        primes.push_back(n);
    for (size_t i = 0; i < roundConstants.size(); ++i)
      roundConstants[i] = fraction(std::cbrt(primes[i]));
    for (size_t i = 0; i < initial.size(); ++i)
      initial[i] = fraction(std::sqrt(primes[i]));
  }

  Digest operator()(const Digest &message) const {
    auto mix = [](uint32_t x, int a, int b) { return std::rotr(x, a) ^ std::rotr(x, b); };
    std::array<uint32_t, 64> w{};
    std::ranges::copy(message, w.begin());
    w[8] = 0x80000000;
    w[15] = 256;
    Digest state = initial;
    for (size_t i = 0; i < w.size(); ++i) {
      if (i >= 16)
        w[i] = w[i - 16] + (mix(w[i - 15], 7, 18) ^ w[i - 15] >> 3) + w[i - 7] +
               (mix(w[i - 2], 17, 19) ^ w[i - 2] >> 10);
      auto [a, b, c, d, e, f, g, h] = state;
      uint32_t t1 =
          h + (mix(e, 6, 11) ^ std::rotr(e, 25)) + ((e & f) | (~e & g)) + roundConstants[i] + w[i];
      uint32_t t2 = (mix(a, 2, 13) ^ std::rotr(a, 22)) + ((a & b) | (c & (a | b)));
      state = {t1 + t2, a, b, c, d + t1, e, f, g};
    }
    std::ranges::transform(state, initial, state.begin(), std::plus());
    return state;
  }

private:
  std::array<uint32_t, 64> roundConstants{};
  Digest initial{};
};

struct Record {
  cl_int sum = 0;
  cl_uint textHash = 2166136261;
  cl_ushort fields = 0;
  cl_uchar isValid = 1;
};

/// Appends a line of random fields, and returns what the kernel should make of it.
Record appendLine(std::string &text, Random &random) {
  Record record;
  record.fields = 4 + random.below(8);
  for (int field = 0; field < record.fields; ++field) {
    if (random.below(4) != 0) {
      int value = static_cast<int>(random.below(200000)) - 50000;
      record.sum += value;
      text += std::to_string(value);
    } else {
      text += '"';
      for (uint32_t length = random.below(12); length > 0; --length) {
        auto letter = static_cast<char>(' ' + random.below(95));
        record.textHash = (record.textHash ^ static_cast<uint8_t>(letter)) * 16777619;
        text.append(letter == '"' || letter == '\\' ? 1 : 0, '\\') += letter;
      }
      text += '"';
    }
    text += ',';
  }
  record.isValid = random.below(50) != 0;
  text += record.isValid ? "\n" : "?\n";
  return record;
}

} // namespace

void sha256(Trial &trial) {
  constexpr cl_int rounds = 16;
  size_t count = trial.size(1 << 21, 1 << 10);
  std::vector<Digest> messages(count);
  for (Digest &message : messages)
    std::ranges::generate(message, [&trial] { return trial.random.next(); });
  Buffer<Digest> digests = trial.output<Digest>(count);
  trial.launch("hash_chain", {count}, {}, trial.input(messages), digests, rounds);
  trial.measure(sha256_source());

  std::vector<Digest> result = trial.read(digests);
  Sha256 hash;
  for (size_t i : trial.samples(count, 1000)) {
    Digest expected = messages[i];
    for (int round = 0; round < rounds; ++round)
      expected = hash(expected);
    for (size_t word = 0; word < expected.size(); ++word)
      expectNear(result[i][word], expected[word], 0, i);
  }
}

void parser(Trial &trial) {
  size_t lines = trial.size(1 << 22, 1 << 12);
  std::string text;
  std::vector<cl_uint> lineStarts(lines);
  std::vector<Record> expected(lines);
  for (size_t i = 0; i < lines; ++i) {
    lineStarts[i] = text.size();
    expected[i] = appendLine(text, trial.random);
  }
  Buffer<Record> records = trial.output<Record>(lines);
  trial.launch("parse", {lines}, {}, trial.input(std::vector<char>(text.begin(), text.end())),
               trial.input(lineStarts), records);
  trial.measure(parser_source());

  std::vector<Record> result = trial.read(records);
  for (size_t i = 0; i < lines; ++i) {
    expectNear(result[i].sum, expected[i].sum, 0, i);
    expectNear(result[i].textHash, expected[i].textHash, 0, i);
    expectNear(result[i].fields, expected[i].fields, 0, i);
    expectNear(result[i].isValid, expected[i].isValid, 0, i);
  }
}

} // namespace bench
