#include "runtime/probe_shaders.h"

#include "clast/options.h"

#include <spirv/unified1/GLSL.std.450.h>

namespace clast::runtime {
namespace {

using spirv::Id;
using spirv::Section;

/// A shader in which each work-item has a record of `slots` elements in the buffer.
class ProbeShader {
public:
  spirv::Builder builder;

  void begin(Id elementType, uint32_t elementSize, uint32_t slots) {
    element = elementType;
    builder.requireCapability(spv::CapabilityShader);
    builder.add(Section::MemoryModel, spv::OpMemoryModel,
                {spv::AddressingModelLogical, spv::MemoryModelGLSL450});
    declareBuffer(elementSize);
    Id uint = builder.uintType();
    Id uint3 = builder.type(spv::OpTypeVector, {uint, 3});
    Id globalId = variable(uint3, spv::StorageClassInput);
    builder.decorate(globalId, spv::DecorationBuiltIn, {spv::BuiltInGlobalInvocationId});

    Id voidType = builder.type(spv::OpTypeVoid);
    function = value(spv::OpFunction, voidType,
                     {spv::FunctionControlMaskNone, builder.type(spv::OpTypeFunction, {voidType})});
    spirv::Words entryPoint{spv::ExecutionModelGLCompute, function};
    spirv::appendString(entryPoint, "probe");
    entryPoint.push_back(globalId);
    builder.add(Section::EntryPoints, spv::OpEntryPoint, entryPoint);
    builder.add(Section::ExecutionModes, spv::OpExecutionMode,
                {function, spv::ExecutionModeLocalSize, probeGroupSize, 1, 1});

    entryBlock = builder.newId();
    add(spv::OpLabel, {entryBlock});
    Id index = value(spv::OpCompositeExtract, uint, {value(spv::OpLoad, uint3, {globalId}), 0});
    firstSlot = value(spv::OpIMul, uint, {index, builder.uintConstant(slots)});
  }

  void setFloatMode(spv::Capability capability, spv::ExecutionMode mode, uint32_t bits) {
    builder.requireExtension("SPV_KHR_float_controls");
    builder.requireCapability(capability);
    builder.add(Section::ExecutionModes, spv::OpExecutionMode, {function, mode, bits});
  }

  void add(spv::Op opcode, spirv::Operands operands = {}) {
    builder.add(Section::Functions, opcode, operands);
  }
  Id value(spv::Op opcode, Id type, spirv::Operands operands) {
    return builder.addValue(Section::Functions, opcode, type, operands);
  }
  Id load(uint32_t slot) { return value(spv::OpLoad, element, {addressOf(slot)}); }
  void store(uint32_t slot, Id stored) { add(spv::OpStore, {addressOf(slot), stored}); }
  Id entry() const { return entryBlock; }

  spirv::Words finish() {
    add(spv::OpReturn);
    add(spv::OpFunctionEnd);
    return builder.finish(spirvVersion(1, 3));
  }

private:
  Id variable(Id type, spv::StorageClass storage) {
    return builder.addValue(Section::Globals, spv::OpVariable,
                            builder.type(spv::OpTypePointer, {storage, type}), {storage});
  }

  void declareBuffer(uint32_t elementSize) {
    Id array = builder.distinctType(spv::OpTypeRuntimeArray, {element});
    builder.decorate(array, spv::DecorationArrayStride, {elementSize});
    Id block = builder.distinctType(spv::OpTypeStruct, {array});
    builder.decorate(block, spv::DecorationBlock);
    builder.decorateMember(block, 0, spv::DecorationOffset, {0});
    buffer = variable(block, spv::StorageClassStorageBuffer);
    builder.decorate(buffer, spv::DecorationDescriptorSet, {0});
    builder.decorate(buffer, spv::DecorationBinding, {0});
  }

  Id addressOf(uint32_t slot) {
    Id index = value(spv::OpIAdd, builder.uintType(), {firstSlot, builder.uintConstant(slot)});
    Id pointer = builder.type(spv::OpTypePointer, {spv::StorageClassStorageBuffer, element});
    return value(spv::OpAccessChain, pointer, {buffer, builder.uintConstant(0), index});
  }

  Id element = 0;
  Id buffer = 0;
  Id function = 0;
  Id entryBlock = 0;
  Id firstSlot = 0;
};

} // namespace

spirv::Words floatProbeShader(unsigned bits, const FloatFeatures &modes) {
  ProbeShader shader;
  spirv::Builder &builder = shader.builder;
  if (bits == 16) {
    builder.requireCapability(spv::CapabilityFloat16);
    builder.requireCapability(spv::CapabilityStorageBuffer16BitAccess);
  } else if (bits == 64) {
    builder.requireCapability(spv::CapabilityFloat64);
  }
  Id type = builder.type(spv::OpTypeFloat, {bits});
  shader.begin(type, bits / 8, SlotCount);
  if (modes.preserveDenormalsMode)
    shader.setFloatMode(spv::CapabilityDenormPreserve, spv::ExecutionModeDenormPreserve, bits);
  if (modes.roundToNearestMode)
    shader.setFloatMode(spv::CapabilityRoundingModeRTE, spv::ExecutionModeRoundingModeRTE, bits);
  if (modes.preserveSpecialsMode)
    shader.setFloatMode(spv::CapabilitySignedZeroInfNanPreserve,
                        spv::ExecutionModeSignedZeroInfNanPreserve, bits);

  Id glsl = builder.importSet("GLSL.std.450");
  Id a = shader.load(SlotA);
  Id b = shader.load(SlotB);
  Id c = shader.load(SlotC);
  auto compute = [&](FloatProbeSlot slot, spv::Op opcode, spirv::Operands operands) {
    Id result = shader.value(opcode, type, operands);
    builder.decorate(result, spv::DecorationNoContraction);
    shader.store(slot, result);
  };
  compute(SlotFma, spv::OpExtInst, {glsl, GLSLstd450Fma, a, b, c});
  compute(SlotProduct, spv::OpFMul, {a, b});
  compute(SlotQuotient, spv::OpFDiv, {a, b});
  compute(SlotRoot, spv::OpExtInst, {glsl, GLSLstd450Sqrt, a});
  if (bits == 32)
    compute(SlotPower, spv::OpExtInst, {glsl, GLSLstd450Exp2, shader.load(SlotExponent)});
  return shader.finish();
}

spirv::Words loopProbeShader() {
  ProbeShader shader;
  spirv::Builder &builder = shader.builder;
  Id uint = builder.uintType();
  shader.begin(uint, sizeof(uint32_t), 2);
  Id limit = shader.load(0);
  Id loop = builder.newId();
  Id exit = builder.newId();
  Id nextCount = builder.newId();
  Id nextState = builder.newId();
  shader.add(spv::OpBranch, {loop});

  // The state has no closed form, so the loop has to run.
  shader.add(spv::OpLabel, {loop});
  Id zero = builder.uintConstant(0);
  Id count = shader.value(spv::OpPhi, uint, {zero, shader.entry(), nextCount, loop});
  Id state = shader.value(spv::OpPhi, uint, {limit, shader.entry(), nextState, loop});
  Id square = shader.value(spv::OpIMul, uint, {state, state});
  shader.add(spv::OpIAdd, {uint, nextState, square, count});
  shader.add(spv::OpIAdd, {uint, nextCount, count, builder.uintConstant(1)});
  shader.store(0, nextCount);
  shader.store(1, nextState);
  Id more = shader.value(spv::OpULessThan, builder.type(spv::OpTypeBool), {nextCount, limit});
  shader.add(spv::OpLoopMerge, {exit, loop, spv::LoopControlMaskNone});
  shader.add(spv::OpBranchConditional, {more, loop, exit});
  shader.add(spv::OpLabel, {exit});
  return shader.finish();
}

} // namespace clast::runtime
