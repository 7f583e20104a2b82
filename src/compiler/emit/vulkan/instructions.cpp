#include "clast/options.h"
#include "compiler/emit/vulkan/vulkan_writer.h"
#include "compiler/ir/call_graph.h"
#include "compiler/ir/conventions.h"
#include "compiler/ir/device_pointers.h"
#include "spirv/fma.h"

#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace clast::writer {
namespace {

constexpr std::string_view glslSet = "GLSL.std.450";

GLSLstd450 glslInstruction(Intrinsic::ID intrinsic) {
  switch (intrinsic) {
  case Intrinsic::abs: return GLSLstd450SAbs;
  case Intrinsic::smin: return GLSLstd450SMin;
  case Intrinsic::smax: return GLSLstd450SMax;
  case Intrinsic::umin: return GLSLstd450UMin;
  case Intrinsic::umax: return GLSLstd450UMax;
  case Intrinsic::fabs: return GLSLstd450FAbs;
  case Intrinsic::floor: return GLSLstd450Floor;
  case Intrinsic::ceil: return GLSLstd450Ceil;
  case Intrinsic::trunc: return GLSLstd450Trunc;
  case Intrinsic::roundeven: return GLSLstd450RoundEven;
  case Intrinsic::sqrt: return GLSLstd450Sqrt;
  case Intrinsic::fma:
  case Intrinsic::fmuladd: return GLSLstd450Fma;
  default: return GLSLstd450Bad;
  }
}

spv::Op atomicOpcode(AtomicRMWInst::BinOp operation) {
  switch (operation) {
  case AtomicRMWInst::Add: return spv::OpAtomicIAdd;
  case AtomicRMWInst::Sub: return spv::OpAtomicISub;
  case AtomicRMWInst::And: return spv::OpAtomicAnd;
  case AtomicRMWInst::Or: return spv::OpAtomicOr;
  case AtomicRMWInst::Xor: return spv::OpAtomicXor;
  case AtomicRMWInst::Min: return spv::OpAtomicSMin;
  case AtomicRMWInst::Max: return spv::OpAtomicSMax;
  case AtomicRMWInst::UMin: return spv::OpAtomicUMin;
  case AtomicRMWInst::UMax: return spv::OpAtomicUMax;
  case AtomicRMWInst::FAdd: return spv::OpAtomicFAddEXT;
  default: return spv::OpAtomicExchange;
  }
}

/// Vulkan's strongest order acquires and releases; `orderAtomicsSequentially` has done the rest.
uint32_t semanticsOf(AtomicOrdering ordering, bool reads, bool writes) {
  bool acquires = reads && isAcquireOrStronger(ordering);
  bool releases = writes && isReleaseOrStronger(ordering);
  if (!acquires && !releases)
    return spv::MemorySemanticsMaskNone;
  return (!releases   ? spv::MemorySemanticsAcquireMask
          : !acquires ? spv::MemorySemanticsReleaseMask
                      : spv::MemorySemanticsAcquireReleaseMask) |
         spv::MemorySemanticsUniformMemoryMask | spv::MemorySemanticsWorkgroupMemoryMask;
}

} // namespace

void VulkanWriter::writeAccess(const Instruction &access) {
  Pointer pointer = emitPointer(getLoadStorePointerOperand(&access), getLoadStoreType(&access));
  IdList operands = {pointer.id};
  if (isa<StoreInst>(access))
    operands.push_back(idOf(access.getOperand(0)));
  operands.append(memoryOperands(pointer, isa<StoreInst>(access), access.isVolatile(),
                                 getLoadStoreAlignment(&access)));
  if (isa<StoreInst>(access))
    add(spv::OpStore, operands);
  else
    define(access, spv::OpLoad, operands);
}

Id VulkanWriter::scopeOf(const Instruction &atomic) {
  StringRef name =
      atomic.getContext().getSyncScopeName(*getAtomicSyncScopeID(&atomic)).value_or("");
  if (name == "subgroup" && builder.hasCapability(spv::CapabilityGroupNonUniform))
    return builder.uintConstant(spv::ScopeSubgroup);
  bool isWithinGroup = name == "workgroup" || name == "subgroup" || name == "singlethread";
  return memoryScope(isWithinGroup ? spv::ScopeWorkgroup : spv::ScopeDevice);
}

void VulkanWriter::writeAtomic(const Instruction &atomic) {
  auto semantics = [&](AtomicOrdering ordering, bool reads, bool writes) {
    return builder.uintConstant(semanticsOf(ordering, reads, writes));
  };
  Id scope = scopeOf(atomic);
  if (const auto *fence = dyn_cast<FenceInst>(&atomic)) {
    add(spv::OpMemoryBarrier, {scope, semantics(fence->getOrdering(), true, true)});
    return;
  }
  bool isPlain = isa<LoadInst, StoreInst>(atomic);
  Type *type = isPlain ? getLoadStoreType(&atomic) : atomic.getOperand(1)->getType();
  if (type->isIntegerTy(64))
    builder.requireCapability(spv::CapabilityInt64Atomics);
  Id pointer =
      emitPointer(isPlain ? getLoadStorePointerOperand(&atomic) : atomic.getOperand(0), type).id;

  if (const auto *load = dyn_cast<LoadInst>(&atomic)) {
    define(atomic, spv::OpAtomicLoad,
           {pointer, scope, semantics(load->getOrdering(), true, false)});
  } else if (const auto *store = dyn_cast<StoreInst>(&atomic)) {
    add(spv::OpAtomicStore, {pointer, scope, semantics(store->getOrdering(), false, true),
                             idOf(store->getValueOperand())});
  } else if (const auto *update = dyn_cast<AtomicRMWInst>(&atomic)) {
    if (update->isFloatingPointOperation()) {
      builder.requireCapability(spv::CapabilityAtomicFloat32AddEXT);
      builder.requireExtension("SPV_EXT_shader_atomic_float_add");
    }
    define(atomic, atomicOpcode(update->getOperation()),
           {pointer, scope, semantics(update->getOrdering(), true, true),
            idOf(update->getValOperand())});
  } else {
    const auto &exchange = cast<AtomicCmpXchgInst>(atomic);
    Id expected = idOf(exchange.getCompareOperand());
    Id old = emit(spv::OpAtomicCompareExchange, typeOf(type),
                  {pointer, scope, semantics(exchange.getMergedOrdering(), true, true),
                   semantics(exchange.getFailureOrdering(), true, false),
                   idOf(exchange.getNewValOperand()), expected});
    define(atomic, spv::OpCompositeConstruct,
           {old, emit(spv::OpIEqual, builder.type(spv::OpTypeBool), {old, expected})});
  }
}

void VulkanWriter::writePrimitive(const CallInst &call, ir::PrimitiveCall what) {
  switch (what.primitive) {
  case ir::Primitive::SpirvOp: {
    auto opcode = static_cast<spv::Op>(what.code);
    if (writeMatrixOperation(call, opcode))
      break;
    requireCapabilitiesOf(opcode, call);
    IdList operands;
    for (unsigned index = 0; index < call.arg_size(); ++index)
      operands.push_back((what.literals >> index & 1) != 0 ? ir::constantArgument(call, index)
                                                           : idOf(call.getArgOperand(index)));
    adaptToMemoryModel(call, opcode, operands);
    if (writeSignedTexelAccess(call, opcode, operands))
      break;
    if (call.getType()->isVoidTy())
      add(opcode, operands);
    else
      define(call, opcode, operands);
    break;
  }
  case ir::Primitive::GlslOp: defineExtended(call, glslSet, what.code, idsOf(call.args())); break;
  case ir::Primitive::BuiltInVariable:
    define(call, spv::OpLoad,
           {builtInVariable(static_cast<spv::BuiltIn>(what.code), call.getType())});
    break;
  case ir::Primitive::SpecConstant:
    define(call, spv::OpCopyObject,
           {specConstant(ir::constantArgument(call, 0), ir::constantArgument(call, 1))});
    break;
  case ir::Primitive::Element: break;
  default: reportUnsupported(call);
  }
}

void VulkanWriter::writeIntrinsic(const CallInst &call) {
  Intrinsic::ID intrinsic = call.getIntrinsicID();
  GLSLstd450 instruction = glslInstruction(intrinsic);
  if (instruction == GLSLstd450Fma &&
      options.device.floatFeatures(call.getType()->getScalarSizeInBits()).fmaInstruction) {
    builder.requireCapability(static_cast<spv::Capability>(spirv::capabilityFma));
    builder.requireExtension("SPV_KHR_fma");
    define(call, static_cast<spv::Op>(spirv::opFma), idsOf(call.args()));
    return;
  }
  if (intrinsic == Intrinsic::ctpop || intrinsic == Intrinsic::bitreverse)
    define(call, intrinsic == Intrinsic::ctpop ? spv::OpBitCount : spv::OpBitReverse,
           idsOf(call.args()));
  else if (intrinsic == Intrinsic::abs)
    defineExtended(call, glslSet, instruction, {idOf(call.getArgOperand(0))});
  else if (instruction != GLSLstd450Bad)
    defineExtended(call, glslSet, instruction, idsOf(call.args()));
  else
    reportUnsupported(call);
}

void VulkanWriter::writeMerge(const BasicBlock &header) {
  auto found = structure.find(&header);
  if (found == structure.end())
    return;
  const ir::Construct &construct = found->second;
  if (construct.continueTarget)
    add(spv::OpLoopMerge,
        {idOf(construct.merge), idOf(construct.continueTarget), construct.loopControl});
  else
    add(spv::OpSelectionMerge, {idOf(construct.merge), spv::SelectionControlMaskNone});
}

/// Without the decoration, a driver may fuse and reassociate as it likes.
void VulkanWriter::forbidContraction(const Instruction &instruction) {
  // The workaround "keep-rounding-conversions": a driver may take `(int)(float)i` for `i`.
  bool converts = isa<SIToFPInst, UIToFPInst, FPTruncInst>(instruction) &&
                  !ir::isBool(instruction.getOperand(0));
  if (converts || (ir::isFloatArithmetic(instruction) &&
                   !(instruction.hasAllowContract() && instruction.hasAllowReassoc())))
    builder.decorate(idOf(&instruction), spv::DecorationNoContraction);
}

bool VulkanWriter::writeSpecific(const Instruction &instruction) {
  // Each access makes its own pointer, of the type that it needs.
  if (ir::deviceAddressOf(instruction))
    return true;
  forbidContraction(instruction);
  if (const auto *variable = dyn_cast<AllocaInst>(&instruction)) {
    add(spv::OpVariable,
        {pointerType(spv::StorageClassFunction, typeOf(variable->getAllocatedType())),
         idOf(variable), spv::StorageClassFunction});
  } else if (instruction.isAtomic()) {
    writeAtomic(instruction);
  } else if (isa<LoadInst, StoreInst>(instruction)) {
    writeAccess(instruction);
  } else if (std::optional<ir::PrimitiveCall> what = ir::asPrimitive(instruction)) {
    writePrimitive(cast<CallInst>(instruction), *what);
  } else if (isa<IntrinsicInst>(instruction)) {
    writeIntrinsic(cast<CallInst>(instruction));
  } else {
    if (instruction.isTerminator())
      writeMerge(*instruction.getParent());
    if (const Function *callee = ir::definedCallee(instruction)) {
      auto inherited = listedVariables.lookup(callee);
      listedVariables[currentFunction].insert_range(inherited);
    }
    return false;
  }
  return true;
}

} // namespace clast::writer
