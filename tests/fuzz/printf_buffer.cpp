#include "fuzzer.h"

#include "runtime/printf_format.h"

#include <fuzzer/FuzzedDataProvider.h>

/// The input gives two strings with the sizes of their arguments, and then the buffer.
void clast::fuzz::tryInput(std::string_view bytes) {
  FuzzedDataProvider input(reinterpret_cast<const uint8_t *>(bytes.data()), bytes.size());
  std::vector<PrintfString> strings;
  for (uint32_t id : {0, 1}) {
    strings.push_back({id, input.ConsumeRandomLengthString()});
    strings.back().argumentSizes.resize(input.ConsumeIntegralInRange(0, 4));
    for (uint32_t &size : strings.back().argumentSizes)
      size = input.ConsumeBool() ? input.ConsumeIntegral<uint32_t>()
                                 : input.ConsumeIntegral<uint8_t>();
  }
  runtime::formatPrintfBuffer(wordsOf(input.ConsumeRemainingBytesAsString()), strings);
}
