#include "compiler/lower/transforms/regularize/legality.h"

#include "clast/options.h"

namespace clast::transforms {

Legality::Legality(const Options &options)
    : profile(target::profileOf(options)), int8(!profile.typesAreOptional || options.device.int8),
      int16(!profile.typesAreOptional || options.device.int16),
      int64(!profile.typesAreOptional || options.device.int64),
      anyLength(profile.flavour == target::Flavour::Kernel &&
                target::asksForExtension(options, "SPV_INTEL_vector_compute")),
      workarounds(options.workarounds) {}

} // namespace clast::transforms
