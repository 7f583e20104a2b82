#include "compiler/ir/conventions.h"
#include "compiler/ir/decorations.h"
#include "compiler/lower/kernel/kernel.h"
#include "options/profile.h"

#include <llvm/IR/Module.h>

using namespace llvm;
using namespace spv;

namespace clast::kernel {
namespace {

constexpr std::pair<StringLiteral, Decoration> decorations[] = {
    {"VCFunction", DecorationVectorComputeFunctionINTEL},
    {"VCCallable", DecorationVectorComputeCallableFunctionINTEL},
    {"VCStackCall", DecorationStackCallINTEL},
    {"VCSIMTCall", DecorationSIMTCallINTEL},
    {"VCArgumentIOKind", DecorationFuncParamIOKindINTEL},
    {"VCMediaBlockIO", DecorationMediaBlockIOINTEL},
    {"VCSingleElementVector", DecorationSingleElementVectorINTEL},
    {"VCGlobalVariable", DecorationVectorComputeVariableINTEL},
    {"VCByteOffset", DecorationGlobalVariableOffsetINTEL},
    {"VCVolatile", DecorationVolatile}};

std::optional<uint32_t> numberOf(Attribute attribute) {
  uint32_t number = 0;
  return attribute.getValueAsString().getAsInteger(10, number) ? std::nullopt
                                                               : std::optional(number);
}

void decorate(Value &value, AttributeSet attributes) {
  for (auto [name, decoration] : decorations) {
    if (!attributes.hasAttribute(name))
      continue;
    SmallVector<uint32_t, 2> numbers = {decoration};
    if (is_contained({DecorationSIMTCallINTEL, DecorationFuncParamIOKindINTEL,
                      DecorationGlobalVariableOffsetINTEL},
                     decoration))
      numbers.push_back(numberOf(attributes.getAttribute(name)).value_or(0));
    ir::addDecoration(value, ir::makeDecoration(value.getContext(), numbers));
  }
}

/// `control` has the bits of Intel's control register.
void applyFloatControl(Function &function, uint32_t control) {
  constexpr std::pair<FPRoundingMode, ExecutionMode> roundings[] = {
      {FPRoundingModeRTE, ExecutionModeRoundingModeRTE},
      {FPRoundingModeRTP, ExecutionModeRoundingModeRTPINTEL},
      {FPRoundingModeRTN, ExecutionModeRoundingModeRTNINTEL},
      {FPRoundingModeRTZ, ExecutionModeRoundingModeRTZ}};
  const auto [rounding, roundingMode] = roundings[control >> 4 & 3];
  const bool isAlternative = (control & 1) != 0;
  for (auto [width, denormalsBit] : {std::pair(16U, 10), {32U, 7}, {64U, 6}}) {
    auto set = [&](Decoration decoration, uint32_t operand, ExecutionMode mode) {
      ir::addDecoration(function,
                        ir::makeDecoration(function.getContext(), {decoration, width, operand}));
      if (ir::isKernel(function))
        ir::addExecutionMode(function, {mode, width});
    };
    const bool flushes = (control >> denormalsBit & 1) == 0;
    set(DecorationFunctionRoundingModeINTEL, rounding, roundingMode);
    set(DecorationFunctionDenormModeINTEL, flushes,
        flushes ? ExecutionModeDenormFlushToZero : ExecutionModeDenormPreserve);
    set(DecorationFunctionFloatingPointModeINTEL, isAlternative,
        isAlternative ? ExecutionModeFloatingPointModeALTINTEL
                      : ExecutionModeFloatingPointModeIEEEINTEL);
  }
}

} // namespace

void decorateVectorCompute(Module &module, const Options &options) {
  if (!target::allowsExtension(options, "SPV_INTEL_vector_compute"))
    return;
  for (GlobalVariable &variable : module.globals())
    decorate(variable, variable.getAttributes());
  for (Function &function : module) {
    decorate(function, function.getAttributes().getFnAttrs());
    decorate(function, function.getAttributes().getRetAttrs());
    for (Argument &parameter : function.args())
      decorate(parameter, parameter.getAttributes());
    if (std::optional<uint32_t> control = numberOf(function.getFnAttribute("VCFloatControl"));
        control && target::allowsExtension(options, "SPV_INTEL_float_controls2"))
      applyFloatControl(function, *control);
    for (auto [name, mode] : {std::pair("VCSLMSize", ExecutionModeSharedLocalMemorySizeINTEL),
                              {"VCNamedBarrierCount", ExecutionModeNamedBarrierCountINTEL}})
      if (std::optional<uint32_t> number = numberOf(function.getFnAttribute(name));
          number && ir::isKernel(function))
        ir::addExecutionMode(function, {mode, *number});
  }
}

} // namespace clast::kernel
