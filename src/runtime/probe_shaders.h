#pragma once

#include "options/forward.h"
#include "spirv/builder.h"

/// Each shader has the entry point `probe`, and one storage buffer at set 0, binding 0.
namespace clast::runtime {

constexpr uint32_t probeGroupSize = 64;

/// The buffer holds a record of these floats for each work-item. The first four are inputs.
enum FloatProbeSlot {
  SlotA,
  SlotB,
  SlotC,
  SlotExponent,
  SlotPower,
  SlotFma,
  SlotProduct,
  SlotQuotient,
  SlotRoot,
  SlotCount
};

/// Computes fma(a, b, c), a * b, a / b, sqrt(a) and, for floats, exp2(exponent), under the
/// execution modes that kernels get.
spirv::Words floatProbeShader(unsigned bits, const FloatFeatures &modes);

/// Each work-item has two words: it loops as often as the first says, and stores there how often
/// it did.
spirv::Words loopProbeShader();

} // namespace clast::runtime
