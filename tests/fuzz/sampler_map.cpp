#include "fuzzer.h"

#include "clast/formats.h"
#include "model/samplers.h"

void clast::fuzz::tryInput(std::string_view bytes) {
  auto masks = parseSamplerMap(bytes, "map");
  if (!masks)
    return require(formatDiagnostics({masks.error()}).starts_with("map:"));
  for (uint32_t mask : *masks)
    require(*parseSamplerMap(reflection::samplerExpression(mask), "map") == std::vector{mask});
}
