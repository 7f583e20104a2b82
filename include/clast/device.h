#pragma once

#include <cstdint>

namespace clast {

/// What a device does with one floating-point width. The defaults assume only what Vulkan promises,
/// apart from `preserveSpecialsMode`, without which NaN, infinity and signed zero are unreliable.
struct FloatFeatures {
  /// GLSL's Fma rounds once. Otherwise `fma` is emulated.
  bool fusedFma = false;
  /// SPV_KHR_fma's instruction stands in for GLSL's. It goes with `fusedFma`.
  bool fmaInstruction = false;
  /// Arithmetic keeps denormals, by default or through `preserveDenormalsMode`. For float and
  /// double, code that counts on this is still right on a device that flushes them, only slower.
  bool keepsDenormals = false;
  /// OpFDiv and GLSL's Sqrt are correctly rounded. Otherwise they are refined where OpenCL asks.
  bool exactDivide = false;
  bool exactSqrt = false;
  /// The execution modes DenormPreserve, SignedZeroInfNanPreserve and RoundingModeRTE may be used.
  bool preserveDenormalsMode = false;
  bool preserveSpecialsMode = true;
  bool roundToNearestMode = false;
  /// GLSL's Exp2 is within 2 ulp, so the exponentials are built on it and not on a polynomial.
  bool accurateExp2 = false;
};

/// The classes of Vulkan's subgroup operations that a device has.
struct SubgroupFeatures {
  bool basic = true;
  bool vote = true;
  bool ballot = true;
  bool arithmetic = true;
  bool shuffle = true;
  bool shuffleRelative = true;
  bool clustered = false;
  /// The operations also take 8-, 16- and 64-bit integers and half.
  bool extendedTypes = false;
};

/// What a Vulkan device offers. A missing integer type or storage width is emulated.
struct DeviceFeatures {
  bool int8 = true;
  bool int16 = true;
  bool int64 = true;
  bool float16 = true;
  bool float64 = true;
  /// Storage buffers can be accessed in units of 8 and 16 bits.
  bool storage8 = true;
  bool storage16 = true;
  /// In buffers and in work-group memory.
  bool int64Atomics = true;
  bool floatAtomicAdd = false;
  bool integerDotProduct = false;
  /// SPV_KHR_cooperative_matrix, in whichever shapes the device lists.
  bool cooperativeMatrices = false;
  bool images = true;
  /// Storage images can be read without a declared format.
  bool readWriteImages = true;
  bool multisampledImages = true;
  SubgroupFeatures subgroups;
  FloatFeatures half;
  FloatFeatures single{.keepsDenormals = true};
  FloatFeatures doublePrecision{.keepsDenormals = true};

  uint32_t maxPushConstantSize = 128;
  uint32_t maxUniformBufferSize = 16384;
  uint32_t maxWorkGroupSize = 1024;

  const FloatFeatures &floatFeatures(unsigned bits) const {
    return bits == 16 ? half : bits == 32 ? single : doublePrecision;
  }
};

} // namespace clast
