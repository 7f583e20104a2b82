#include "fuzzer.h"

#include "clast/formats.h"
#include "spirv/tailor.h"

#include <nlohmann/json.hpp>

/// Also covers what the runtime does to a module before a driver sees it.
void clast::fuzz::tryInput(std::string_view bytes) {
  Result<spirv::Words> module = spirv::wordsFromBytes(bytes);
  if (!module)
    return;
  Result<Reflection> reflection = reflect(*module);
  if (!reflection)
    return;
  // Megabytes of data only make the text slow to write.
  for (std::optional<ModuleData> *data : {&reflection->constants, &reflection->variables})
    if (*data && (*data)->bytes.size() > bytes.size())
      (*data)->bytes.resize(bytes.size());
  require(nlohmann::json::accept(formatJson(*reflection)));
  formatDescriptorMap(*reflection);
  formatSummary(*reflection);
  for (const Kernel &kernel : reflection->kernels)
    if (Result<spirv::Words> alone = spirv::extractEntryPoint(*module, kernel.name))
      if (Result<spirv::Words> tailored = spirv::dropTexelBufferWrites(*alone))
        require(static_cast<bool>(spirv::parse(*tailored)));
}
