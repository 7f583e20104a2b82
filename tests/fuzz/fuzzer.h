#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>
#include <vector>

namespace clast::fuzz {

/// Each fuzzer defines this.
void tryInput(std::string_view bytes);

/// What must hold for every input, beside the sanitizers' silence.
inline void require(bool condition) {
  if (!condition)
    std::abort();
}

inline std::vector<uint32_t> wordsOf(std::string_view bytes) {
  std::vector<uint32_t> words(bytes.size() / sizeof(uint32_t));
  bytes.copy(reinterpret_cast<char *>(words.data()), words.size() * sizeof(uint32_t));
  return words;
}

} // namespace clast::fuzz

/// A fuzzer is one file, so the header can hold libFuzzer's entry point.
extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  clast::fuzz::tryInput({data, size});
  return 0;
}
