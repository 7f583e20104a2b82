#include "compiler/import/llvm_ir/rounding.h"

#include "clast/options.h"
#include "compiler/ir/call_graph.h"
#include "compiler/ir/decorations.h"
#include "compiler/ir/types.h"
#include "options/profile.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <array>

using namespace llvm;
using clast::ir::ConversionMode;
using clast::ir::numberAt;

namespace clast::normalize {
namespace {

// In the order of spv::FPRoundingMode.
constexpr std::array<StringLiteral, 4> modeNames = {"RTE", "RTZ", "RTP", "RTN"};
constexpr std::array<Intrinsic::ID, 4> roundings = {Intrinsic::roundeven, Intrinsic::trunc,
                                                    Intrinsic::ceil, Intrinsic::floor};

/// The built-ins take only OpenCL C's types.
Value *emitRoundingToFloat(IRBuilderBase &builder, Instruction::CastOps opcode, Value *value,
                           Type *type, ConversionMode mode) {
  if (auto *vector = dyn_cast<FixedVectorType>(type);
      vector && !is_contained({2U, 3U, 4U, 8U, 16U}, vector->getNumElements())) {
    Value *result = PoisonValue::get(type);
    for (unsigned lane = 0; lane < vector->getNumElements(); ++lane) {
      Value *converted =
          emitRoundingToFloat(builder, opcode, builder.CreateExtractElement(value, lane),
                              vector->getElementType(), mode);
      result = builder.CreateInsertElement(result, converted, lane);
    }
    return result;
  }
  const bool isSigned = opcode == Instruction::SIToFP;
  if (opcode != Instruction::FPTrunc) {
    const unsigned bits = std::max(bit_ceil(value->getType()->getScalarSizeInBits()), 8U);
    value = builder.CreateIntCast(value, value->getType()->getWithNewBitWidth(bits), isSigned);
  }
  const std::string name = opcode == Instruction::FPTrunc ? "FConvert"
                           : isSigned                     ? "ConvertSToF"
                                                          : "ConvertUToF";
  return ir::emitOverloadedCall(builder,
                                "__spirv_" + name + "_R" + ir::nameOfType(type) + mode.suffix(),
                                type, {{value, isSigned}});
}

/// Null if the call is no conversion.
Value *emitCallInMode(IRBuilderBase &builder, CallInst &call, ConversionMode mode) {
  const Intrinsic::ID id = call.getIntrinsicID();
  if (id == Intrinsic::fptosi_sat || id == Intrinsic::fptoui_sat)
    return emitConversion(builder,
                          id == Intrinsic::fptosi_sat ? Instruction::FPToSI : Instruction::FPToUI,
                          call.getArgOperand(0), call.getType(), {true, mode.rounding});
  const Function *callee = call.getCalledFunction();
  if (!callee || !callee->isDeclaration() || call.arg_size() != 1)
    return nullptr;
  StringRef name = ir::baseName(callee->getName());
  if (!name.starts_with("convert_") && !(name.starts_with("__spirv_") && name.contains("Convert")))
    return nullptr;
  const ConversionMode named = ConversionMode::fromName(name);
  name.consume_back(named.suffix());
  mode = {mode.saturates || named.saturates, mode.rounding ? mode.rounding : named.rounding};
  ir::TypedArgument argument = call.getArgOperand(0);
  if (const auto mangled = ir::demangle(callee->getName()); mangled && !mangled->parameters.empty())
    argument.type = mangled->parameters.front();
  return ir::emitOverloadedCall(builder, name.str() + mode.suffix(), call.getType(), argument);
}

/// As SPV_INTEL_rounded_divide_sqrt has them. Null for any other operation.
Value *emitRoundedDivideOrRoot(ConstrainedFPIntrinsic &call, RoundingMode mode) {
  const bool divides = call.getIntrinsicID() == Intrinsic::experimental_constrained_fdiv;
  Type *type = call.getType();
  if ((!divides && call.getIntrinsicID() != Intrinsic::experimental_constrained_sqrt) ||
      type->getScalarType()->isBFloatTy() || mode == RoundingMode::NearestTiesToAway)
    return nullptr;
  const ConversionMode named = {false, mode == RoundingMode::TowardZero ? spv::FPRoundingModeRTZ
                                       : mode == RoundingMode::TowardPositive
                                           ? spv::FPRoundingModeRTP
                                           : spv::FPRoundingModeRTN};
  SmallVector<ir::TypedArgument> arguments = {call.getArgOperand(0)};
  if (divides)
    arguments.emplace_back(call.getArgOperand(1));
  IRBuilder<> builder(&call);
  return ir::emitOverloadedCall(builder,
                                (divides ? "__spirv_FDiv_R" : "__spirv_ocl_sqrt_R") +
                                    ir::nameOfType(type) + named.suffix(),
                                type, arguments);
}

void forbidContraction(Instruction &instruction) {
  if (!isa<FPMathOperator>(instruction))
    return;
  instruction.setHasAllowContract(false);
  instruction.setHasAllowReassoc(false);
}

void refuse(const Instruction &instruction, const Twine &mode, Diagnostics &diagnostics) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  const StringRef name = call ? call->getCalledOperand()->getName() : instruction.getOpcodeName();
  diagnostics.error(ir::locationOf(instruction),
                    (mode + " is not supported on '" + name + "', in '" +
                     instruction.getFunction()->getName() + "'")
                        .str());
}

void applyDecorations(Instruction &instruction, const MDNode &list, Diagnostics &diagnostics) {
  ConversionMode mode;
  for (const Metadata *entry : list.operands()) {
    const auto *decoration = dyn_cast_or_null<MDNode>(entry);
    const std::optional<uint64_t> kind = numberAt(decoration, 0);
    mode.saturates |= kind == spv::DecorationSaturatedConversion;
    if (kind == spv::DecorationNoContraction)
      forbidContraction(instruction);
    if (kind != spv::DecorationFPRoundingMode)
      continue;
    const uint64_t rounding = numberAt(decoration, 1).value_or(modeNames.size());
    if (rounding >= modeNames.size())
      return refuse(instruction, "an unknown FPRoundingMode", diagnostics);
    mode.rounding = static_cast<spv::FPRoundingMode>(rounding);
  }
  if ((!mode.saturates && !mode.rounding) || instruction.getType()->isScalableTy())
    return;

  IRBuilder<> builder(&instruction);
  Value *replacement = nullptr;
  if (const auto *cast = dyn_cast<CastInst>(&instruction))
    replacement =
        emitConversion(builder, cast->getOpcode(), cast->getOperand(0), cast->getType(), mode);
  else if (auto *call = dyn_cast<CallInst>(&instruction))
    replacement = emitCallInMode(builder, *call, mode);

  if (replacement) {
    instruction.replaceAllUsesWith(replacement);
    instruction.eraseFromParent();
  } else if (mode.saturates) {
    refuse(instruction, "SaturatedConversion", diagnostics);
  } else if (mode.rounding != spv::FPRoundingModeRTE) {
    refuse(instruction, "the FPRoundingMode " + modeNames[*mode.rounding], diagnostics);
  }
}

void applyDirection(ConstrainedFPIntrinsic &call, RoundingMode mode, const Options &options,
                    Diagnostics &diagnostics) {
  if (target::profileOf(options).hasDirectedRounding)
    if (Value *result = emitRoundedDivideOrRoot(call, mode))
      return ir::replaceCall(call, result);
  refuse(call, "the rounding mode " + *convertRoundingModeToStr(mode), diagnostics);
}

bool hasFloatsOf(Function &kernel, uint64_t width) {
  return any_of(ir::calleesFirst(&kernel), [&](const Function *function) {
    return any_of(instructions(function), [&](const Instruction &instruction) {
      const Type *type = instruction.getType();
      return type->isFPOrFPVectorTy() && type->getScalarSizeInBits() == width;
    });
  });
}

/// Whether a Vulkan module does what the mode says. `width` is its first operand.
bool holdsOnVulkan(Function &kernel, uint32_t mode, uint32_t width, const Options &options) {
  switch (mode) {
  case spv::ExecutionModeContractionOff:
  case spv::ExecutionModeLocalSizeHint:
  case spv::ExecutionModeVecTypeHint:
  case spv::ExecutionModeRoundingModeRTE:
  case spv::ExecutionModeSignedZeroInfNanPreserve:
  case spv::ExecutionModeFloatingPointModeIEEEINTEL: return true;
  case spv::ExecutionModeLocalSize: return kernel.hasMetadata("reqd_work_group_size");
  case spv::ExecutionModeSubgroupSize: return kernel.hasMetadata("intel_reqd_sub_group_size");
  case spv::ExecutionModeInitializer:
    return kernel.getParent()->getNamedGlobal("llvm.global_ctors") != nullptr;
  case spv::ExecutionModeDenormPreserve:
    return !hasFloatsOf(kernel, width) || (options.device.floatFeatures(width).keepsDenormals &&
                                           !(options.math.denormalsAreZero && width == 32));
  case spv::ExecutionModeDenormFlushToZero: return !hasFloatsOf(kernel, width);
  default: return ir::isHintMode(mode);
  }
}

/// An entry holds a kernel, a mode and its operands.
void applyExecutionMode(const MDNode &entry, bool isForVulkan, const Options &options,
                        Diagnostics &diagnostics) {
  const std::optional<uint64_t> mode = numberAt(&entry, 1);
  auto *kernel = mode ? mdconst::dyn_extract_or_null<Function>(entry.getOperand(0)) : nullptr;
  if (!kernel)
    return;
  if (mode == spv::ExecutionModeContractionOff)
    for (Function *function : ir::calleesFirst(kernel))
      for_each(instructions(function), forbidContraction);
  if (!isForVulkan || holdsOnVulkan(*kernel, *mode, numberAt(&entry, 2).value_or(0), options))
    return;
  const ir::Enumerant *known = ir::findExecutionMode(*mode);
  diagnostics.error(ir::locationOf(*kernel),
                    "the execution mode " + (known ? std::string(known->name) : utostr(*mode)) +
                        " of '" + kernel->getName().str() + "' is not supported");
}

void checkFunctionModes(const Function &function, Diagnostics &diagnostics) {
  for (const MDNode *decoration : ir::decorationsOf(function)) {
    const uint64_t kind = *numberAt(decoration, 0);
    const bool isMode = kind == spv::DecorationFunctionRoundingModeINTEL ||
                        kind == spv::DecorationFunctionDenormModeINTEL ||
                        kind == spv::DecorationFunctionFloatingPointModeINTEL;
    if ((isMode && numberAt(decoration, 2) != 0) ||
        kind == spv::DecorationVectorComputeFunctionINTEL)
      diagnostics.error(ir::locationOf(function),
                        "the decoration " + std::string(ir::findDecoration(kind)->name) + " of '" +
                            function.getName().str() + "' is not supported");
  }
}

} // namespace

Value *emitConversion(IRBuilderBase &builder, Instruction::CastOps opcode, Value *value, Type *type,
                      ConversionMode mode) {
  switch (opcode) {
  case Instruction::FPToSI:
  case Instruction::FPToUI:
    if (mode.rounding)
      value = builder.CreateUnaryIntrinsic(roundings[*mode.rounding], value);
    if (mode.saturates)
      return builder.CreateIntrinsic(opcode == Instruction::FPToSI ? Intrinsic::fptosi_sat
                                                                   : Intrinsic::fptoui_sat,
                                     {type, value->getType()}, {value});
    break;
  case Instruction::SIToFP:
  case Instruction::UIToFP:
  case Instruction::FPTrunc:
    if (mode.rounding.value_or(spv::FPRoundingModeRTE) == spv::FPRoundingModeRTE)
      break;
    if (value->getType()->getScalarSizeInBits() > 64)
      return nullptr;
    return emitRoundingToFloat(builder, opcode, value, type, {false, mode.rounding});
  case Instruction::Trunc:
    // A `trunc` stands for OpUConvert.
    if (mode.saturates)
      value = builder.CreateBinaryIntrinsic(
          Intrinsic::umin, value,
          builder.CreateZExt(Constant::getAllOnesValue(type), value->getType()));
    break;
  default: break;
  }
  return builder.CreateCast(opcode, value, type);
}

void applyRoundingModes(Module &module, const Options &options, Diagnostics &diagnostics) {
  const unsigned decorations = module.getContext().getMDKindID(ir::decorationsMetadata);
  const bool isLowered = options.outputFormat < OutputFormat::LlvmText;
  for (Function &function : module)
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
      auto *constrained = dyn_cast<ConstrainedFPIntrinsic>(&instruction);
      if (const auto mode = constrained ? constrained->getRoundingMode() : std::nullopt;
          mode && isLowered)
        applyDirection(*constrained, *mode, options, diagnostics);
      else if (const MDNode *list = instruction.getMetadata(decorations))
        applyDecorations(instruction, *list, diagnostics);
    }
  const bool isForVulkan = isLowered && !target::profileOf(options).hasDirectedRounding;
  for (const Function &function : module)
    if (isForVulkan)
      checkFunctionModes(function, diagnostics);
  if (const NamedMDNode *modes = module.getNamedMetadata("spirv.ExecutionMode"))
    for (const MDNode *entry : modes->operands())
      applyExecutionMode(*entry, isForVulkan, options, diagnostics);
}

} // namespace clast::normalize
