#include "clast/options.h"
#include "compiler/emit/kernel/kernel_writer.h"
#include "options/profile.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace clast::writer {
namespace {

std::string versionText(uint32_t version) {
  return utostr(version >> 16) + "." + utostr((version >> 8) & 0xff);
}

spv::Capability floatAtomicCapability(spv::Op opcode, unsigned bits) {
  if (opcode == spv::OpAtomicFAddEXT)
    return bits == 16   ? spv::CapabilityAtomicFloat16AddEXT
           : bits == 32 ? spv::CapabilityAtomicFloat32AddEXT
                        : spv::CapabilityAtomicFloat64AddEXT;
  return bits == 16   ? spv::CapabilityAtomicFloat16MinMaxEXT
         : bits == 32 ? spv::CapabilityAtomicFloat32MinMaxEXT
                      : spv::CapabilityAtomicFloat64MinMaxEXT;
}

spv::Capability dotProductCapability(const Type *operand) {
  if (!operand->isVectorTy())
    return spv::CapabilityDotProductInput4x8BitPacked;
  return operand->isIntOrIntVectorTy(8) && operand->getPrimitiveSizeInBits() == 32
             ? spv::CapabilityDotProductInput4x8Bit
             : spv::CapabilityDotProductInputAll;
}

uint64_t literalOf(const CallInst &call, unsigned index) {
  auto *value =
      index < call.arg_size() ? dyn_cast<ConstantInt>(call.getArgOperand(index)) : nullptr;
  return value ? value->getLimitedValue() : 0;
}

bool containsHalf(const Type *type) {
  return type->isHalfTy() || any_of(type->subtypes(), containsHalf);
}

} // namespace

void KernelWriter::require(const ir::Availability &needs, std::string_view what) {
  if (const ir::Enumerant *capability = ir::findCapability(needs.capability))
    require(static_cast<spv::Capability>(capability->value));
  bool hasExtension = !needs.extension.empty();
  uint32_t core = needs.version;
  if (core <= version || (core == ir::noVersion && !hasExtension))
    return;
  if (hasExtension && target::allowsExtension(options, needs.extension))
    return builder.requireExtension(needs.extension);
  uint32_t highest = target::profileOf(options).spirvVersion;
  if (core <= highest) {
    version = core;
    return;
  }
  report(std::string(what) + " needs " +
         (core == ir::noVersion ? "--spirv-ext=+" + std::string(needs.extension)
                                : "SPIR-V " + versionText(core) + ", but the highest allowed is " +
                                      versionText(highest)));
}

void KernelWriter::require(spv::Capability capability) {
  if (builder.hasCapability(capability))
    return;
  builder.requireCapability(capability);
  const ir::Enumerant *known = ir::findCapability(capability);
  std::string what = "the capability " + std::string(known->name);
  if (!target::profileOf(options).hasOpenCL2 &&
      is_contained({spv::CapabilityGenericPointer, spv::CapabilityGroups, spv::CapabilityPipes,
                    spv::CapabilityDeviceEnqueue, spv::CapabilityImageReadWrite},
                   capability))
    report("this needs " + what + ", which --target=opencl1.2 lacks");
  require({"", known->needs.extension, known->needs.version}, what);
}

bool KernelWriter::isAllowed(const ir::Availability &needs) const {
  const ir::Enumerant *capability = ir::findCapability(needs.capability);
  const ir::Availability &source = capability ? capability->needs : needs;
  return source.version <= target::profileOf(options).spirvVersion ||
         target::allowsExtension(options, source.extension);
}

void KernelWriter::requireForImageOperands(const CallInst &call, unsigned first) {
  uint64_t mask = literalOf(call, first);
  if (mask & (spv::ImageOperandsSignExtendMask | spv::ImageOperandsZeroExtendMask))
    require({"", "", spirvVersion(1, 4)}, "an image access with a sign");
  auto *level = dyn_cast<Constant>(*std::prev(call.arg_end()));
  if ((mask & spv::ImageOperandsGradMask) ||
      ((mask & spv::ImageOperandsLodMask) && !(level && level->isZeroValue())))
    require(spv::CapabilityImageMipmap);
}

/// These operands of Intel's matrix products have extensions, but no capabilities.
void KernelWriter::requireForPackedFloats(uint64_t matrixOperands) {
  if (matrixOperands & 0x3c000)
    require({"", "SPV_INTEL_subgroup_matrix_multiply_accumulate_float8", ir::noVersion},
            "a product of 8-bit floats");
  if (matrixOperands & 0xc0000)
    require({"", "SPV_INTEL_subgroup_matrix_multiply_accumulate_float4", ir::noVersion},
            "a product of 4-bit floats");
}

void KernelWriter::requireFor(const CallInst &call, const ir::SpirvFunction &function) {
  StringRef name = function.instruction->name;
  auto isBFloat = [](const Value *value) {
    return value->getType()->getScalarType()->isBFloatTy();
  };
  const bool hasBFloats = isBFloat(&call) || any_of(call.operand_values(), isBFloat);
  if (function.isOpenclStd) {
    if (hasBFloats)
      requireCapability("BFloat16ArithmeticINTEL");
    if (name == "printf" && call.getArgOperand(0)->getType()->isPointerTy() &&
        storageOf(pointerTypeOf(call.getArgOperand(0))) != spv::StorageClassUniformConstant)
      require({"", "SPV_EXT_relaxed_printf_string_address_space", ir::noVersion},
              "a format outside constant memory");
    return;
  }
  spv::Op opcode = function.opcode();
  ir::Availability needs = function.instruction->needs;
  if (name.starts_with("Atomic")) {
    Type *type = opcode == spv::OpAtomicStore ? call.getArgOperand(3)->getType() : call.getType();
    if (type->isIntegerTy(64))
      require(spv::CapabilityInt64Atomics);
    if (name.ends_with("EXT") && hasBFloats) {
      const bool adds = opcode == spv::OpAtomicFAddEXT;
      builder.requireExtension(adds ? "SPV_EXT_shader_atomic_float_add"
                                    : "SPV_EXT_shader_atomic_float_min_max");
      return requireCapability(adds ? "AtomicBFloat16AddINTEL" : "AtomicBFloat16MinMaxINTEL");
    }
    if (name.ends_with("EXT"))
      return require(floatAtomicCapability(opcode, type->getScalarSizeInBits()));
  } else if (opcode >= spv::OpGroupNonUniformIAdd && opcode <= spv::OpGroupNonUniformLogicalXor &&
             literalOf(call, 1) == spv::GroupOperationClusteredReduce) {
    needs.capability = "GroupNonUniformClustered";
  } else if (opcode >= spv::OpSDot && opcode <= spv::OpSUDotAccSat) {
    require(dotProductCapability(call.getArgOperand(0)->getType()));
  } else if (opcode == spv::OpDot && hasBFloats) {
    requireCapability("BFloat16DotProductKHR");
  } else if (name.ends_with("MatrixMultiplyAccumulateINTEL")) {
    requireForPackedFloats(literalOf(call, function.instruction->requiredOperands));
  } else if (opcode == spv::OpControlBarrier && literalOf(call, 0) == spv::ScopeDevice &&
             target::allowsExtension(options, "SPV_INTEL_device_barrier")) {
    requireCapability("DeviceBarrierINTEL");
  } else if (opcode == spv::OpImageQueryLevels) {
    require(spv::CapabilityImageMipmap);
  } else if (opcode == spv::OpImageRead || opcode == spv::OpImageSampleExplicitLod ||
             opcode == spv::OpImageWrite) {
    requireForImageOperands(call, opcode == spv::OpImageWrite ? 3 : 2);
  }
  require(needs, "Op" + name.str());
}

/// A module that only points to half, for vload_half and the like, suits every device.
void KernelWriter::requireHalf() {
  if (!hasHalfType)
    return;
  auto isHalf = [](const Value &value) { return containsHalf(value.getType()); };
  bool calculates = any_of(module, [&](const Function &function) {
    return any_of(function.args(), isHalf) ||
           any_of(instructions(function), [&](const Instruction &instruction) {
             return isHalf(instruction) ||
                    any_of(make_pointee_range(instruction.operand_values()), isHalf);
           });
  });
  require(calculates ? spv::CapabilityFloat16 : spv::CapabilityFloat16Buffer);
}

} // namespace clast::writer
