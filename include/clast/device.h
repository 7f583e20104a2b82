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
  /// Arithmetic keeps denormals, by default or through `preserveDenormalsMode`.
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
  bool images = true;
  /// Storage images can be read without a declared format.
  bool readWriteImages = true;
  bool multisampledImages = true;
  SubgroupFeatures subgroups;
  FloatFeatures half;
  FloatFeatures single;
  FloatFeatures doublePrecision;

  uint32_t maxPushConstantSize = 128;
  uint32_t maxUniformBufferSize = 16384;
  uint32_t maxWorkGroupSize = 1024;

  const FloatFeatures &floatFeatures(unsigned bits) const {
    return bits == 16 ? half : bits == 32 ? single : doublePrecision;
  }
};

/// Changes to the output that avoid faults of particular Vulkan drivers.
struct Workarounds {
  /// With CLK_ADDRESS_CLAMP, nearest filtering and unnormalized coordinates, a negative coordinate
  /// becomes -1.
  bool snapNegativeCoordinates = false;
  /// Undefined values become zero.
  bool zeroUndefined = false;
  bool avoidSignedComparisons = false;
  bool avoidExtendedMultiplication = false;
  bool avoidStructPhis = false;
  bool avoidStructInserts = false;
  /// A driver cannot take an integer's conversion to floating point and back for no change.
  bool keepConversionsToFloat = false;
  /// The host binds a CL_BGRA buffer image as RGBA, and reads swap red and blue.
  bool swapBgraBufferImages = false;
  /// Loops that work-items leave at different times get a second exit, never taken, without which
  /// SwiftShader and older lavapipe lose loaded values. It is cheap, so it is on for unknown
  /// devices.
  bool keepLoopValues = true;
  /// The lanes that pad a work-group to the vector width return at once.
  bool stopIdleLanes = false;
  /// Neither fences nor the orders of atomics are written. That is right only for a device that
  /// keeps accesses in order.
  bool dropFences = false;
  /// A driver cannot see that an integer was sign-extended, or was a float before an atomic took
  /// it.
  bool disguiseCasts = false;
  /// A driver cannot see that all work-items share a device address, from which it would load even
  /// in a branch that none takes.
  bool disguiseAddresses = false;
  /// Division and square root of doubles, conversions of floats to doubles, and conversions to
  /// integers that take or give 64 bits are made of other instructions. One of them in a kernel
  /// makes NVIDIA miscompile the rest, so this is on for unknown devices.
  bool expandWideFloatOperations = true;
  /// Every index into a private array is bounded by the array's length, which makes it a value of
  /// its own. Older lavapipe may otherwise overwrite it. It is cheap, so it is on for unknown
  /// devices.
  bool boundPrivateIndices = true;
};

} // namespace clast
