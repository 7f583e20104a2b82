#include "compiler/lower/transforms/gpu_cost_model.h"

#include "compiler/ir/primitives.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetTransformInfoImpl.h>
#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace clast::transforms {
namespace {

/// An array with more bytes would not fit in registers even with constant indices.
constexpr uint64_t largestArrayInRegisters = 1024;
/// The most instructions that unrolling may make of a loop which indexes such an array.
constexpr unsigned unrolledSize = 4000;

bool indexesSmallPrivateArray(const Loop &loop) {
  for (const BasicBlock *block : loop.blocks())
    for (const Instruction &instruction : *block) {
      const auto *address = dyn_cast<GetElementPtrInst>(&instruction);
      if (!address || loop.hasLoopInvariantOperands(address))
        continue;
      const auto *array = dyn_cast<AllocaInst>(getUnderlyingObject(address));
      std::optional<TypeSize> size =
          array ? array->getAllocationSize(array->getDataLayout()) : std::nullopt;
      if (size && *size <= largestArrayInRegisters)
        return true;
    }
  return false;
}

/// The tests of checked mode multiply a loop's size, and fold away once it is unrolled.
unsigned thresholdFor(const Loop &loop) {
  auto isCheck = [](const Instruction &step) {
    return ir::isPrimitive(step, ir::Primitive::Check);
  };
  const bool hasChecks =
      any_of(loop.blocks(), [&](const BasicBlock *block) { return any_of(*block, isCheck); });
  return hasChecks ? 4 * unrolledSize : unrolledSize;
}

class GpuCostModel final : public TargetTransformInfoImplCRTPBase<GpuCostModel> {
public:
  explicit GpuCostModel(const DataLayout &layout) : TargetTransformInfoImplCRTPBase(layout) {}

  bool hasBranchDivergence(const Function *) const override { return true; }
  bool shouldBuildLookupTables() const override { return false; }

  // Drivers unroll for speed themselves, knowing their registers.
  void getUnrollingPreferences(Loop *loop, ScalarEvolution &, TTI::UnrollingPreferences &unrolling,
                               OptimizationRemarkEmitter *) const override {
    unrolling.Threshold = indexesSmallPrivateArray(*loop) ? thresholdFor(*loop) : 0;
    unrolling.MaxIterationsCountToAnalyze = 0;
  }
};

} // namespace

TargetTransformInfo gpuCostModel(const Function &function) {
  return TargetTransformInfo(std::make_unique<GpuCostModel>(function.getDataLayout()));
}

} // namespace clast::transforms
