#include "runtime/probes.h"

#include "clast/device.h"
#include "options/workarounds.h"
#include "runtime/probe_shaders.h"
#include "runtime/queue.h"

#include <CL/cl_half.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <random>

namespace clast::runtime {
namespace {

/// Part of the cache key; it changes whenever a probe does.
constexpr const char *probeVersion = "probes 4\n";
constexpr uint32_t sampleCount = 16384;
constexpr uint32_t loopIterations = 70'000;

/// Runs a probe shader on `data`, in place.
template <class T>
Status run(Device &device, const spirv::Words &shader, std::vector<T> &data, uint32_t workItems) {
  Reflection reflection;
  reflection.kernels.push_back(
      {.name = "probe", .arguments = {{}}, .requiredWorkGroupSize = Size3{probeGroupSize, 1, 1}});
  CLAST_TRY_ASSIGN(auto module, Module::create(device, shader, std::move(reflection), {}));
  CLAST_TRY_ASSIGN(BufferRange buffer, Buffer::create(device, data.size() * sizeof(T)));
  CLAST_TRY_ASSIGN(auto kernel, module->kernel("probe"));
  CLAST_TRY_ASSIGN(Launch launch,
                   prepareLaunch(std::move(kernel), {buffer}, {.globalSize = {workItems, 1, 1}}));
  Queue &queue = device.queue();
  CLAST_TRY(queue.write(buffer, data.data()));
  CLAST_TRY(queue.launch(launch));
  CLAST_TRY(queue.read(buffer, data.data()));
  return queue.finish();
}

/// A floating-point format, by the unsigned integer that holds its bits. Half and float results
/// are computed in double, which is wide enough that rounding twice gives the same answer.
template <class Bits> struct Format {
  static constexpr int width = 8 * sizeof(Bits);
  static constexpr int fractionBits = width == 16 ? 10 : width == 32 ? 23 : 52;
  static constexpr int bias = (1 << (width - fractionBits - 2)) - 1;
  static constexpr Bits smallestNormal = Bits{1} << fractionBits;

  static Bits make(int exponent, uint64_t fraction) {
    return Bits(exponent + bias) << fractionBits | (fraction & (smallestNormal - 1));
  }
  static double decode(Bits bits) {
    if constexpr (width == 16)
      return cl_half_to_float(bits);
    else
      return std::bit_cast<std::conditional_t<width == 32, float, double>>(bits);
  }
  static Bits encode(double value) {
    if constexpr (width == 16)
      return cl_half_from_double(value, CL_HALF_RTE);
    else
      return std::bit_cast<Bits>(std::conditional_t<width == 32, float, double>(value));
  }
};

/// The first two records are about denormals. Of the rest, the first half has a product whose
/// rounding error is a normal number, and the second half spans the exponents.
template <class Bits> std::vector<Bits> floatSamples() {
  using F = Format<Bits>;
  std::vector<Bits> data(sampleCount * SlotCount);
  std::mt19937_64 random; // NOLINT(bugprone-random-generator-seed): the same samples every time
  for (uint32_t index = 0; index < sampleCount; ++index) {
    Bits *record = &data[index * SlotCount];
    int exponent = index < sampleCount / 2 ? 5 : int(random() % (2 * F::bias)) - F::bias + 1;
    record[SlotA] = F::make(exponent, random());
    record[SlotB] = F::make(std::min(exponent + int(random() % 3), F::bias), random());
    double fraction = double(random()) * 0x1p-63 - 1;
    record[SlotExponent] = F::encode(fraction * (index < sampleCount / 2 ? 1 : F::bias - 1));
    record[SlotC] = F::encode(-F::decode(record[SlotA]) * F::decode(record[SlotB]));
  }
  data[SlotA] = F::smallestNormal;
  data[SlotB] = F::make(-2, 0);
  data[SlotCount + SlotA] = F::smallestNormal / 4;
  data[SlotCount + SlotB] = F::make(2, 0);
  return data;
}

template <class Bits> bool roundsToNearest(const std::vector<Bits> &data) {
  using F = Format<Bits>;
  for (uint32_t index = 2; index < sampleCount / 2; ++index) {
    const Bits *record = &data[index * SlotCount];
    if (record[SlotProduct] != F::encode(F::decode(record[SlotA]) * F::decode(record[SlotB])))
      return false;
  }
  return true;
}

template <class Bits> Status probeFloats(Device &device, FloatFeatures &features) {
  using F = Format<Bits>;
  std::vector<Bits> data = floatSamples<Bits>();
  // The workaround "spare-rounding-mode": the mode is set only where it makes a difference. Half
  // needs it for conversions, which are not probed.
  bool hasMode = features.roundToNearestMode;
  features.roundToNearestMode &= F::width == 16;
  CLAST_TRY(run(device, floatProbeShader(F::width, features), data, sampleCount));
  if (hasMode && !roundsToNearest(data)) {
    features.roundToNearestMode = true;
    CLAST_TRY(run(device, floatProbeShader(F::width, features), data, sampleCount));
  }
  features.keepsDenormals = data[SlotProduct] == F::smallestNormal / 4 &&
                            data[SlotCount + SlotProduct] == F::smallestNormal;
  features.fusedFma = features.exactDivide = features.exactSqrt = true;
  features.accurateExp2 = F::width == 32;
  for (uint32_t index = 2; index < sampleCount; ++index) {
    const Bits *record = &data[index * SlotCount];
    double a = F::decode(record[SlotA]);
    double b = F::decode(record[SlotB]);
    if (index < sampleCount / 2)
      features.fusedFma &= record[SlotFma] == F::encode(std::fma(a, b, F::decode(record[SlotC])));
    features.exactDivide &= record[SlotQuotient] == F::encode(a / b);
    double power = std::exp2(F::decode(record[SlotExponent]));
    features.accurateExp2 &= std::abs(F::decode(record[SlotPower]) - power) <=
                             std::ldexp(2, std::ilogb(power) - F::fractionBits);
    features.exactSqrt &= record[SlotRoot] == F::encode(std::sqrt(a));
  }
  return {};
}

Outcome<uint32_t> probeLoopCap(Device &device) {
  std::vector<uint32_t> data(2 * probeGroupSize);
  data[0] = loopIterations;
  CLAST_TRY(run(device, loopProbeShader(), data, probeGroupSize));
  return data[0] == loopIterations ? 0 : data[0];
}

/// What the cache keeps.
struct Findings {
  FloatFeatures half, single, doublePrecision;
  uint32_t loopCap;
};

Outcome<Findings> runProbes(Device &device) {
  const DeviceFeatures &reported = *device.adapter().features;
  Findings found{reported.half, reported.single, reported.doublePrecision, 0};
  if (reported.float16 && reported.storage16)
    CLAST_TRY(probeFloats<uint16_t>(device, found.half));
  CLAST_TRY(probeFloats<uint32_t>(device, found.single));
  if (reported.float64)
    CLAST_TRY(probeFloats<uint64_t>(device, found.doublePrecision));
  CLAST_TRY_ASSIGN(found.loopCap, probeLoopCap(device));
  return found;
}

} // namespace

Outcome<ProbeResults> probe(Device &device) {
  // The cache keeps the findings' bytes, and padding can hide a new member from their size.
  std::string key =
      probeVersion + std::to_string(sizeof(FloatFeatures)) + device.adapter().identity();
  Findings found{};
  std::optional<std::string> stored = device.cache().load(key);
  if (stored && stored->size() == sizeof found) {
    std::memcpy(&found, stored->data(), sizeof found);
  } else {
    CLAST_TRY_ASSIGN(found, runProbes(device));
    device.cache().store(key, bytesOf(std::span(&found, 1)));
  }
  ProbeResults results{*device.adapter().features, found.loopCap};
  results.features.half = found.half;
  results.features.single = found.single;
  results.features.doublePrecision = found.doublePrecision;
  const FmaFeatures &fma = device.adapter().vulkanFeatures.fma;
  for (auto [floats, hasInstruction] : {std::pair(&results.features.half, fma.shaderFmaFloat16),
                                        {&results.features.single, fma.shaderFmaFloat32},
                                        {&results.features.doublePrecision, fma.shaderFmaFloat64}})
    if (hasInstruction && fma.shaderFmaFloat32 && !floats->fusedFma)
      floats->fusedFma = floats->fmaInstruction = true;
  results.features.doublePrecision.exactSqrt &=
      !target::applies(device.adapter().workarounds, "refine-double-roots");
  // No known device has doubles without 64-bit integers.
  results.emulatesDoubleDenormals =
      results.features.float64 && results.features.int64 && !found.doublePrecision.keepsDenormals;
  results.features.doublePrecision.keepsDenormals |= results.emulatesDoubleDenormals;
  return results;
}

} // namespace clast::runtime
