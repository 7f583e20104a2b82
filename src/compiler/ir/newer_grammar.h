#pragma once

#include "compiler/ir/grammar.h"

/// The rows that the oldest supported grammar files lack, for `grammar.cpp`.
namespace clast::ir {

constexpr Availability by(std::string_view capability) { return {capability, "", noVersion}; }
constexpr Availability in(std::string_view extension) { return {"", extension, noVersion}; }
/// For an instruction whose operands are literals from that one on.
constexpr uint32_t literalsFrom(unsigned operand) { return ~0U << operand; }

// clang-format off
// Name, opcode, needs, has a type, has a result, required operands, literals.
constexpr InstructionInfo newerInstructions[] = {
  {"TypeUntypedPointerKHR", 4417, by("UntypedPointersKHR"), false, true, 1, 1},
  {"UntypedVariableKHR", 4418, by("UntypedPointersKHR"), true, true, 1, 1},
  {"UntypedAccessChainKHR", 4419, by("UntypedPointersKHR"), true, true, 2, 0},
  {"UntypedInBoundsAccessChainKHR", 4420, by("UntypedPointersKHR"), true, true, 2, 0},
  {"UntypedPtrAccessChainKHR", 4423, by("UntypedPointersKHR"), true, true, 3, 0},
  {"UntypedInBoundsPtrAccessChainKHR", 4424, by("UntypedPointersKHR"), true, true, 3, 0},
  {"UntypedPrefetchKHR", 4426, by("UntypedPointersKHR"), false, false, 2, 0},
  {"ExtInstWithForwardRefsKHR", 4433, in("SPV_KHR_relaxed_extended_instruction"), true, true, 2, 2},
  {"UntypedVariableLengthArrayINTEL", 6244, by("UntypedVariableLengthArrayINTEL"), true, true, 2, 0},

  {"TypeCooperativeMatrixKHR", 4456, by("CooperativeMatrixKHR"), false, true, 5, 0},
  {"CooperativeMatrixLoadKHR", 4457, by("CooperativeMatrixKHR"), true, true, 2, literalsFrom(3)},
  {"CooperativeMatrixStoreKHR", 4458, by("CooperativeMatrixKHR"), false, false, 3, literalsFrom(4)},
  {"CooperativeMatrixMulAddKHR", 4459, by("CooperativeMatrixKHR"), true, true, 3, literalsFrom(3)},
  {"CooperativeMatrixLengthKHR", 4460, by("CooperativeMatrixKHR"), true, true, 1, 0},
  {"CooperativeMatrixLoadCheckedINTEL", 6193, by("CooperativeMatrixCheckedInstructionsINTEL"), true, true, 6, literalsFrom(7)},
  {"CooperativeMatrixStoreCheckedINTEL", 6194, by("CooperativeMatrixCheckedInstructionsINTEL"), false, false, 7, literalsFrom(8)},
  {"CooperativeMatrixConstructCheckedINTEL", 6195, by("CooperativeMatrixCheckedInstructionsINTEL"), true, true, 5, 0},
  {"CooperativeMatrixLoadOffsetINTEL", 6239, by("CooperativeMatrixOffsetInstructionsINTEL"), true, true, 5, literalsFrom(5)},
  {"CooperativeMatrixStoreOffsetINTEL", 6240, by("CooperativeMatrixOffsetInstructionsINTEL"), false, false, 6, literalsFrom(6)},
  {"JointMatrixGetElementCoordINTEL", 6440, by("CooperativeMatrixInvocationInstructionsINTEL"), true, true, 2, 0},
  {"CooperativeMatrixApplyFunctionINTEL", 6448, by("CooperativeMatrixInvocationInstructionsINTEL"), true, true, 2, 0},
  {"CooperativeMatrixPrefetchINTEL", 6449, by("CooperativeMatrixPrefetchINTEL"), false, false, 5, 1U << 3},
  {"TypeJointMatrixINTEL", 6119, by("JointMatrixINTEL"), false, true, 5, 0},
  {"JointMatrixLoadINTEL", 6120, by("JointMatrixINTEL"), true, true, 4, literalsFrom(4)},
  {"JointMatrixStoreINTEL", 6121, by("JointMatrixINTEL"), false, false, 5, literalsFrom(5)},
  {"JointMatrixMadINTEL", 6122, by("JointMatrixINTEL"), true, true, 3, 0},
  {"JointMatrixSUMadINTEL", 6128, by("JointMatrixINTEL"), true, true, 3, 0},
  {"JointMatrixUSMadINTEL", 6129, by("JointMatrixINTEL"), true, true, 3, 0},
  {"JointMatrixUUMadINTEL", 6130, by("JointMatrixINTEL"), true, true, 3, 0},
  {"JointMatrixWorkItemLengthINTEL", 6410, by("JointMatrixINTEL"), true, true, 1, 0},

  {"FmaKHR", 4427, by("FMAKHR"), true, true, 3, 0},
  {"TypeVectorIdEXT", 5288, by("LongVectorEXT"), false, true, 2, 0},
  {"CompositeConstructContinuedINTEL", 6096, by("LongConstantCompositeINTEL"), false, false, 0, 0},
  {"TypeTokenINTEL", 6113, by("TokenTypeINTEL"), false, true, 0, 0},
  {"FSigmoidINTEL", 6168, by("SigmoidINTEL"), true, true, 1, 0},
  {"ClampConvertFToFINTEL", 6216, by("FloatConversionsFtoFINTEL"), true, true, 1, 0},
  {"StochasticRoundFToFINTEL", 6217, by("FloatConversionsFtoFINTEL"), true, true, 2, 0},
  {"ClampStochasticRoundFToFINTEL", 6218, by("FloatConversionsFtoFINTEL"), true, true, 2, 0},
  {"ClampStochasticRoundFToSINTEL", 6219, by("FloatConversionsFtoSINTEL"), true, true, 2, 0},
  {"ClampConvertFToSINTEL", 6424, by("FloatConversionsFtoSINTEL"), true, true, 1, 0},
  {"PredicatedLoadINTEL", 6258, by("PredicatedIOINTEL"), true, true, 3, literalsFrom(3)},
  {"PredicatedStoreINTEL", 6259, by("PredicatedIOINTEL"), false, false, 3, literalsFrom(3)},
  {"SubgroupScaledMatrixMultiplyAccumulateINTEL", 6264, by("SubgroupScaledMatrixMultiplyAccumulateINTEL"), true, true, 6, literalsFrom(6)},

  {"ConvertFToBF16INTEL", 6116, by("BFloat16ConversionINTEL"), true, true, 1, 0},
  {"ConvertBF16ToFINTEL", 6117, by("BFloat16ConversionINTEL"), true, true, 1, 0},
  {"ArithmeticFenceEXT", 6145, by("ArithmeticFenceEXT"), true, true, 1, 0},
  {"SubgroupBlockPrefetchINTEL", 6221, by("SubgroupBufferPrefetchINTEL"), false, false, 2, literalsFrom(2)},
  {"Subgroup2DBlockLoadINTEL", 6231, by("Subgroup2DBlockIOINTEL"), false, false, 10, 0},
  {"Subgroup2DBlockLoadTransformINTEL", 6232, by("Subgroup2DBlockTransformINTEL"), false, false, 10, 0},
  {"Subgroup2DBlockLoadTransposeINTEL", 6233, by("Subgroup2DBlockTransposeINTEL"), false, false, 10, 0},
  {"Subgroup2DBlockPrefetchINTEL", 6234, by("Subgroup2DBlockIOINTEL"), false, false, 9, 0},
  {"Subgroup2DBlockStoreINTEL", 6235, by("Subgroup2DBlockIOINTEL"), false, false, 10, 0},
  {"SubgroupMatrixMultiplyAccumulateINTEL", 6237, by("SubgroupMatrixMultiplyAccumulateINTEL"), true, true, 4, literalsFrom(4)},
  {"BitwiseFunctionINTEL", 6242, by("TernaryBitwiseFunctionINTEL"), true, true, 4, 0},
  {"RoundFToTF32INTEL", 6426, by("TensorFloat32RoundingINTEL"), true, true, 1, 0},
  {"MaskedGatherINTEL", 6428, by("MaskedGatherScatterINTEL"), true, true, 4, 1U << 1},
  {"MaskedScatterINTEL", 6429, by("MaskedGatherScatterINTEL"), false, false, 4, 1U << 2},
  {"ConvertHandleToImageINTEL", 6529, by("BindlessImagesINTEL"), true, true, 1, 0},
  {"ConvertHandleToSamplerINTEL", 6530, by("BindlessImagesINTEL"), true, true, 1, 0},
  {"ConvertHandleToSampledImageINTEL", 6531, by("BindlessImagesINTEL"), true, true, 1, 0},
};

constexpr Enumerant newerCapabilities[] = {
  {"UntypedPointersKHR", 4473, in("SPV_KHR_untyped_pointers")},
  {"BFloat16TypeKHR", 5116, in("SPV_KHR_bfloat16")},
  {"BFloat16DotProductKHR", 5117, in("SPV_KHR_bfloat16")},
  {"BFloat16CooperativeMatrixKHR", 5118, in("SPV_KHR_bfloat16")},
  {"LongVectorEXT", 5425, in("SPV_EXT_long_vector")},
  {"CooperativeMatrixKHR", 6022, in("SPV_KHR_cooperative_matrix")},
  {"FMAKHR", 6030, in("SPV_KHR_fma")},
  {"TokenTypeINTEL", 6112, in("SPV_INTEL_token_type")},
  {"BFloat16ConversionINTEL", 6115, in("SPV_INTEL_bfloat16_conversion")},
  {"JointMatrixINTEL", 6118, in("SPV_INTEL_joint_matrix")},
  {"HWThreadQueryINTEL", 6134, in("SPV_INTEL_hw_thread_queries")},
  {"ArithmeticFenceEXT", 6144, in("SPV_EXT_arithmetic_fence")},
  {"GlobalVariableDecorationsINTEL", 6146, in("SPV_INTEL_global_variable_decorations")},
  {"SigmoidINTEL", 6167, in("SPV_INTEL_sigmoid")},
  {"FPMaxErrorINTEL", 6169, in("SPV_INTEL_fp_max_error")},
  {"DeviceBarrierINTEL", 6185, in("SPV_INTEL_device_barrier")},
  {"GlobalVariableHostAccessINTEL", 6187, in("SPV_INTEL_global_variable_host_access")},
  {"CooperativeMatrixCheckedInstructionsINTEL", 6192, in("SPV_INTEL_joint_matrix")},
  {"FloatConversionsFtoFINTEL", 6215, in("SPV_INTEL_fp_conversions")},
  {"FloatConversionsFtoSINTEL", 6216, in("SPV_INTEL_fp_conversions")},
  {"SubgroupBufferPrefetchINTEL", 6220, in("SPV_INTEL_subgroup_buffer_prefetch")},
  {"BFloat16ArithmeticINTEL", 6226, in("SPV_INTEL_bfloat16_arithmetic")},
  {"Subgroup2DBlockIOINTEL", 6228, in("SPV_INTEL_2d_block_io")},
  {"Subgroup2DBlockTransformINTEL", 6229, in("SPV_INTEL_2d_block_io")},
  {"Subgroup2DBlockTransposeINTEL", 6230, in("SPV_INTEL_2d_block_io")},
  {"SubgroupMatrixMultiplyAccumulateINTEL", 6236, in("SPV_INTEL_subgroup_matrix_multiply_accumulate")},
  {"CooperativeMatrixOffsetInstructionsINTEL", 6238, in("SPV_INTEL_joint_matrix")},
  {"TernaryBitwiseFunctionINTEL", 6241, in("SPV_INTEL_ternary_bitwise_function")},
  {"UntypedVariableLengthArrayINTEL", 6243, in("SPV_INTEL_variable_length_array")},
  {"AtomicBFloat16AddINTEL", 6255, in("SPV_INTEL_16bit_atomics")},
  {"AtomicBFloat16MinMaxINTEL", 6256, in("SPV_INTEL_16bit_atomics")},
  {"PredicatedIOINTEL", 6257, in("SPV_INTEL_predicated_io")},
  {"SubgroupScaledMatrixMultiplyAccumulateINTEL", 6263, in("SPV_INTEL_subgroup_scaled_matrix_multiply_accumulate")},
  {"RoundedDivideSqrtINTEL", 6265, in("SPV_INTEL_rounded_divide_sqrt")},
  {"CooperativeMatrixPrefetchINTEL", 6411, in("SPV_INTEL_joint_matrix")},
  {"TensorFloat32RoundingINTEL", 6425, in("SPV_INTEL_tensor_float32_conversion")},
  {"MaskedGatherScatterINTEL", 6427, in("SPV_INTEL_masked_gather_scatter")},
  {"CooperativeMatrixInvocationInstructionsINTEL", 6435, in("SPV_INTEL_joint_matrix")},
  {"CacheControlsINTEL", 6441, in("SPV_INTEL_cache_controls")},
  {"SubgroupRequirementsINTEL", 6445, in("SPV_INTEL_subgroup_requirements")},
  {"RegisterLimitsINTEL", 6460, in("SPV_INTEL_maximum_registers")},
  {"BindlessImagesINTEL", 6528, in("SPV_INTEL_bindless_images")},
};

constexpr Enumerant newerExecutionModes[] = {
  {"NamedSubgroupSizeINTEL", 6446, by("SubgroupRequirementsINTEL")},
  {"MaximumRegistersINTEL", 6461, by("RegisterLimitsINTEL")},
  {"NamedMaximumRegistersINTEL", 6463, by("RegisterLimitsINTEL")},
};

constexpr Enumerant newerBuiltIns[] = {
  {"SubDeviceIDINTEL", 6135, by("HWThreadQueryINTEL")},
  {"GlobalHWThreadIDINTEL", 6136, by("HWThreadQueryINTEL")},
  {"DeviceBarrierValidINTEL", 6186, by("DeviceBarrierINTEL")},
};

// Name, encoding, bits of the exponent and of the fraction, magnitudes that are no numbers.
constexpr SmallFloat smallFloats[] = {
  {"E4M3", 4214, 4, 3, 1},
  {"E5M2", 4215, 5, 2, 4},
  {"E2M3", 4223, 2, 3, 0},
  {"E3M2", 4224, 3, 2, 0},
  {"E2M1", 4225, 2, 1, 0},
  {"E2M1", 6214, 2, 1, 0},
};
// clang-format on

} // namespace clast::ir
