#pragma once

#include "compiler/lower/transforms/regularize/legality.h"
#include "support/diagnostics.h"

#include <llvm/IR/Module.h>

/// The steps of `regularize`, in the order in which they run.
namespace clast::transforms {

/// Reports floating-point types that the target lacks and, as remarks, emulated integer types.
void checkTypes(llvm::Module &module, const Options &options, Diagnostics &diagnostics);

/// Writes intrinsics and instructions that the target lacks in terms of simpler ones, on integers
/// and vectors of any size.
///
///   uadd.sat(%a, %b)   =>   select(%a + %b < %a, -1, %a + %b)
///
/// Leaves, on the integers that the target lacks: add, sub, mul, shifts, logic, comparisons, casts
/// between integers, and instructions that only move values.
void expandOperations(llvm::Module &module, const Legality &legality);

/// Replaces each vector that the target lacks with its lanes, or an array of them where one value
/// is needed.
///
///   fadd <5 x float> %a, %b   =>   fadd float %a0, %b0 ... fadd float %a4, %b4
void splitVectors(llvm::Module &module, const Legality &legality, Diagnostics &diagnostics);

/// Replaces each integer that the target lacks with i32 limbs whose unused high bits are zero.
///
///   add i24 %a, %b   =>   and (add i32 %a, %b), 0xffffff
///
/// Needs: no vectors of such integers.
void splitIntegers(llvm::Module &module, const Legality &legality, Diagnostics &diagnostics);

} // namespace clast::transforms
