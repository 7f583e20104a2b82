#include "compiler/lower/vulkan/checks/upper_bounds.h"

#include "compiler/ir/primitives.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>

using namespace llvm;

namespace clast::checks {
namespace {

/// Of a term that is never negative.
struct Bound {
  Value *value;
  /// What that is in the largest group. While it is small, no arithmetic wraps around.
  uint64_t most;
};

class BoundFinder {
public:
  BoundFinder(IRBuilderBase &builder, ScalarEvolution &evolution)
      : builder(builder), evolution(evolution) {}

  std::optional<Bound> of(const SCEV *term) {
    if (++visits > mostVisits || !term->getType()->isIntegerTy())
      return std::nullopt;
    const unsigned bits = std::min(term->getType()->getIntegerBitWidth(), 32U) - 1;
    if (std::optional<Bound> bound = derive(term); bound && isUIntN(bits, bound->most))
      return bound;
    const APInt most = evolution.getUnsignedRangeMax(term);
    return most.isIntN(bits) ? std::optional(constant(most.getZExtValue())) : std::nullopt;
  }

private:
  static constexpr unsigned mostVisits = 64;

  Bound constant(uint64_t value) { return {builder.getInt32(value), value}; }
  Bound sum(Bound left, Bound right) {
    return {builder.CreateAdd(left.value, right.value), left.most + right.most};
  }
  Bound product(Bound left, Bound right) {
    return {builder.CreateMul(left.value, right.value), SaturatingMultiply(left.most, right.most)};
  }
  Bound lessOne(Bound bound) {
    Value *isZero = builder.CreateIsNull(bound.value);
    Value *less = builder.CreateSub(bound.value, builder.getInt32(1));
    return {builder.CreateSelect(isZero, bound.value, less), bound.most - (bound.most != 0)};
  }

  std::optional<Bound> ofWorkItem(const Value &value) {
    if (!ir::isPrimitive(value, ir::Primitive::WorkItem))
      return std::nullopt;
    const auto what = static_cast<ir::WorkItem>(ir::asPrimitive(value)->code);
    if (what != ir::WorkItem::LocalId && what != ir::WorkItem::LocalSize)
      return std::nullopt;
    const Bound size = {ir::emitWorkItem(builder, ir::WorkItem::LocalSize,
                                         ir::constantArgument(cast<CallInst>(value), 0)),
                        largestLocalSize};
    return what == ir::WorkItem::LocalId ? lessOne(size) : size;
  }

  std::optional<Bound> ofCounter(const SCEVAddRecExpr &counter) {
    const Loop &loop = *counter.getLoop();
    const BasicBlock *header = loop.getHeader();
    const BasicBlock *here = builder.GetInsertBlock();
    // The header of a `for` loop runs once more than the rest.
    const bool isPastTest = loop.isLoopExiting(header) && loop.contains(here) && here != header;
    const SCEV *count =
        isPastTest ? evolution.getExitCount(&loop, header, ScalarEvolution::SymbolicMaximum)
                   : evolution.getSymbolicMaxBackedgeTakenCount(&loop);
    if (!counter.isAffine() || isa<SCEVCouldNotCompute>(count))
      return std::nullopt;
    const std::optional<Bound> start = of(counter.getStart());
    const std::optional<Bound> step = of(counter.getOperand(1));
    const std::optional<Bound> rounds = of(count);
    if (!start || !step || !rounds)
      return std::nullopt;
    return sum(*start, product(*step, isPastTest ? lessOne(*rounds) : *rounds));
  }

  std::optional<Bound> derive(const SCEV *term) {
    if (const auto *unknown = dyn_cast<SCEVUnknown>(term))
      return ofWorkItem(*unknown->getValue());
    if (const auto *counter = dyn_cast<SCEVAddRecExpr>(term))
      return ofCounter(*counter);
    if (const auto *conversion = dyn_cast<SCEVIntegralCastExpr>(term))
      return of(conversion->getOperand());
    if (!isa<SCEVAddExpr, SCEVMulExpr, SCEVSMaxExpr, SCEVUMaxExpr>(term))
      return std::nullopt;
    std::optional<Bound> total;
    for (const SCEV *operand : term->operands()) {
      const std::optional<Bound> next = of(operand);
      if (!next || (total && !isUInt<31>(total->most)))
        return std::nullopt;
      // A sum is also no less than the larger of two.
      total = !total ? next : isa<SCEVMulExpr>(term) ? product(*total, *next) : sum(*total, *next);
    }
    return total;
  }

  IRBuilderBase &builder;
  ScalarEvolution &evolution;
  unsigned visits = 0;
};

} // namespace

Value *emitUpperBound(IRBuilderBase &builder, Value *value, ScalarEvolution &evolution) {
  const std::optional<Bound> bound = BoundFinder(builder, evolution).of(evolution.getSCEV(value));
  return bound ? bound->value : nullptr;
}

} // namespace clast::checks
