#include "compiler/lower/transforms/regularize/expansions.h"

using namespace llvm;

namespace clast::transforms {
namespace {

/// A reduction, with the instruction or else the intrinsic that is its step.
struct Reduction {
  Intrinsic::ID id;
  std::optional<Instruction::BinaryOps> instruction;
  Intrinsic::ID intrinsic = Intrinsic::not_intrinsic;
};

constexpr std::array<Reduction, 15> reductions = {{
    {Intrinsic::vector_reduce_add, Instruction::Add},
    {Intrinsic::vector_reduce_mul, Instruction::Mul},
    {Intrinsic::vector_reduce_and, Instruction::And},
    {Intrinsic::vector_reduce_or, Instruction::Or},
    {Intrinsic::vector_reduce_xor, Instruction::Xor},
    {Intrinsic::vector_reduce_fadd, Instruction::FAdd},
    {Intrinsic::vector_reduce_fmul, Instruction::FMul},
    {Intrinsic::vector_reduce_smin, {}, Intrinsic::smin},
    {Intrinsic::vector_reduce_smax, {}, Intrinsic::smax},
    {Intrinsic::vector_reduce_umin, {}, Intrinsic::umin},
    {Intrinsic::vector_reduce_umax, {}, Intrinsic::umax},
    {Intrinsic::vector_reduce_fmin, {}, Intrinsic::minnum},
    {Intrinsic::vector_reduce_fmax, {}, Intrinsic::maxnum},
    {Intrinsic::vector_reduce_fminimum, {}, Intrinsic::minimum},
    {Intrinsic::vector_reduce_fmaximum, {}, Intrinsic::maximum},
}};

} // namespace

Value *expandReduction(Expansion expansion, IntrinsicInst &call) {
  const auto *reduction = std::ranges::find(reductions, call.getIntrinsicID(), &Reduction::id);
  if (reduction == reductions.end())
    return nullptr;
  IRBuilderBase &builder = expansion.builder;
  IRBuilderBase::FastMathFlagGuard guard(builder);
  if (isa<FPMathOperator>(call))
    builder.setFastMathFlags(call.getFastMathFlags());

  // Sums and products of floats have a start value before the vector.
  Value *result = nullptr;
  for (Value *argument : call.args())
    for (Value *lane : extractLanes(builder, argument)) {
      if (!result)
        result = lane;
      else if (reduction->instruction)
        result = builder.CreateBinOp(*reduction->instruction, result, lane);
      else
        result = builder.CreateBinaryIntrinsic(reduction->intrinsic, result, lane);
    }
  return result;
}

} // namespace clast::transforms
