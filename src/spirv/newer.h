#pragma once

#include <spirv/unified1/spirv.hpp>

#include <cstdint>

/// The enumerants of SPIR-V that code names, and that the oldest supported headers lack. The
/// compiler has their rows of the grammar in `ir/newer_grammar.h`.
namespace clast::newer {

constexpr auto OpTypeUntypedPointer = static_cast<spv::Op>(4417);
constexpr auto OpUntypedVariable = static_cast<spv::Op>(4418);
constexpr auto OpUntypedAccessChain = static_cast<spv::Op>(4419);
constexpr auto OpUntypedInBoundsAccessChain = static_cast<spv::Op>(4420);
constexpr auto OpUntypedPtrAccessChain = static_cast<spv::Op>(4423);
constexpr auto OpUntypedInBoundsPtrAccessChain = static_cast<spv::Op>(4424);
constexpr auto OpUntypedPrefetch = static_cast<spv::Op>(4426);
constexpr auto OpExtInstWithForwardRefs = static_cast<spv::Op>(4433);
constexpr auto OpTypeCooperativeMatrix = static_cast<spv::Op>(4456);
constexpr auto OpCooperativeMatrixLoad = static_cast<spv::Op>(4457);
constexpr auto OpCooperativeMatrixStore = static_cast<spv::Op>(4458);
constexpr auto OpCooperativeMatrixMulAdd = static_cast<spv::Op>(4459);
constexpr auto OpCooperativeMatrixLength = static_cast<spv::Op>(4460);
constexpr auto OpArithmeticFence = static_cast<spv::Op>(6145);
constexpr auto OpUntypedVariableLengthArray = static_cast<spv::Op>(6244);
constexpr auto OpMaskedGather = static_cast<spv::Op>(6428);
constexpr auto OpMaskedScatter = static_cast<spv::Op>(6429);

constexpr auto CapabilityCooperativeMatrix = static_cast<spv::Capability>(6022);
constexpr auto DecorationArgumentAttribute = static_cast<spv::Decoration>(6409);
constexpr auto ExecutionModeFPFastMathDefault = static_cast<spv::ExecutionMode>(6028);
constexpr auto ExecutionModeMaximumRegisters = static_cast<spv::ExecutionMode>(6461);
constexpr auto ExecutionModeMaximumRegistersId = static_cast<spv::ExecutionMode>(6462);
constexpr auto ExecutionModeNamedMaximumRegisters = static_cast<spv::ExecutionMode>(6463);

/// The second operand of OpTypeFloat.
constexpr uint32_t EncodingBFloat16 = 0;

} // namespace clast::newer
