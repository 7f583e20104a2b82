#include "fuzzer.h"

#include "clast/options.h"
#include "options/features.h"

void clast::fuzz::tryInput(std::string_view bytes) {
  Result<Options> options = parseOptions(bytes);
  if (!options)
    return require(!options.error().message.empty());
  std::string features = target::formatFeatures(options->device);
  require(target::formatFeatures(parseOptions("--features=" + features)->device) == features);
}
