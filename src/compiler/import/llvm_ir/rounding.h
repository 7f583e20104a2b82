#pragma once

#include "compiler/ir/calls.h"
#include "options/forward.h"
#include "support/diagnostics.h"

namespace clast::normalize {

/// A cast between numbers that rounds and saturates as `mode` says, in terms that later passes
/// know. Null for a directed rounding of more than 64 bits.
llvm::Value *emitConversion(llvm::IRBuilderBase &builder, llvm::Instruction::CastOps opcode,
                            llvm::Value *value, llvm::Type *type, ir::ConversionMode mode);

/// Obeys the metadata that changes a number, which an optimizer would ignore: the decorations
/// FPRoundingMode, SaturatedConversion and NoContraction, and the execution mode ContractionOff.
///
///   sitofp i32 %i to float, !spirv.Decorations {FPRoundingMode RTP}
///     =>   call float @__spirv_ConvertSToF_Rfloat_rtp(i32 %i)
///
/// Needs: constrained intrinsics expanded where they can be. A rounding mode that is left and
/// cannot be obeyed is an error.
void applyRoundingModes(llvm::Module &module, const Options &options, Diagnostics &diagnostics);

} // namespace clast::normalize
