#include "compiler/lower/transforms/unroll_loops.h"

#include "compiler/ir/call_graph.h"
#include "compiler/ir/distinct_pointers.h"
#include "compiler/ir/primitives.h"
#include "compiler/lower/transforms/strided_updates.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Scalar/LoopUnrollPass.h>
#include <llvm/Transforms/Utils/LoopRotationUtils.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

using namespace llvm;

namespace clast::transforms {
namespace {

bool hasPrivateMemory(const Function &function) {
  return any_of(function.getEntryBlock(), IsaPred<AllocaInst>);
}

/// The most instructions that unrolling may make of a loop. LLVM bounds it, unless a pragma gives
/// a count.
uint64_t unrolledSize(const Loop &loop, const LoopInfo &loops, ScalarEvolution &evolution) {
  constexpr uint64_t boundOfLlvm = 16 << 10;
  uint64_t size = 0;
  for (const BasicBlock *block : loop.blocks())
    if (loops.getLoopFor(block) == &loop)
      size += block->size();
  for (const Loop *inner : loop)
    size = SaturatingAdd(size, unrolledSize(*inner, loops, evolution));
  if (std::optional<int> count = getOptionalIntLoopAttribute(&loop, "llvm.loop.unroll.count"))
    return SaturatingMultiply<uint64_t>(size, std::max(*count, 1));
  uint64_t whole =
      SaturatingMultiply<uint64_t>(size, evolution.getSmallConstantMaxTripCount(&loop));
  return std::max(size, std::min(whole, boundOfLlvm));
}

/// Unrolling is only ever a hint, so past the limit it is left out and not refused.
bool mayUnroll(Function &function, PassRunner &runner, uint64_t budget) {
  if (!hasPrivateMemory(function) || function.size() == 1)
    return false;
  LoopInfo &loops = runner.analysis<LoopAnalysis>(function);
  // For each loop, LLVM's pass takes time for all the code before and after it.
  constexpr size_t manyLoops = 400;
  if (loops.getTopLevelLoops().size() > manyLoops)
    return false;
  uint64_t size = 0;
  for (const Loop *loop : loops)
    size = SaturatingAdd(
        size, unrolledSize(*loop, loops, runner.analysis<ScalarEvolutionAnalysis>(function)));
  return size != 0 && size <= budget;
}

/// A `for` loop's header runs once more than its body, so `#pragma unroll N` on N rounds would
/// leave a loop behind.
void completeUnrollCounts(Function &function, PassRunner &runner) {
  constexpr const char *attribute = "llvm.loop.unroll.count";
  auto &evolution = runner.analysis<ScalarEvolutionAnalysis>(function);
  for (Loop *loop : runner.analysis<LoopAnalysis>(function).getLoopsInPreorder())
    if (std::optional<int> count = getOptionalIntLoopAttribute(loop, attribute);
        count && *count + 1U == evolution.getSmallConstantTripCount(loop))
      addStringMetadataToLoop(loop, attribute, *count + 1U);
}

uint64_t bytesLoadedFromBuffers(const Loop &loop) {
  uint64_t bytes = 0;
  for (const BasicBlock *block : loop.blocks())
    for (const Instruction &instruction : *block)
      if (const auto *load = dyn_cast<LoadInst>(&instruction);
          load && load->getPointerAddressSpace() != ir::Private &&
          load->getPointerAddressSpace() != ir::Local)
        bytes += load->getDataLayout().getTypeStoreSize(load->getType());
  return bytes;
}

/// Such a count tends to be small and to differ between lanes, like that of a sparse matrix's row.
bool isLoaded(const SCEV *count) {
  return SCEVExprContains(count, [](const SCEV *term) {
    const auto *opaque = dyn_cast<SCEVUnknown>(term);
    return opaque && isa<LoadInst>(opaque->getValue());
  });
}

/// Nothing if the loop has an instruction that is costly to copy, or must not be.
std::optional<unsigned> sizeIfCopied(const Loop &loop) {
  if (!loop.isInnermost() || hasUnrollTransformation(&loop) & TM_Disable ||
      bytesLoadedFromBuffers(loop) == 0)
    return std::nullopt;
  unsigned size = 0;
  for (const BasicBlock *block : loop.blocks())
    for (const Instruction &instruction : *block) {
      if (ir::isPrimitive(instruction, ir::Primitive::Check) &&
          !cast<CallInst>(instruction).isConvergent())
        continue;
      // A call or a division may stand for a long function.
      if ((isa<CallBase>(instruction) && !isa<IntrinsicInst>(instruction)) ||
          instruction.getOpcode() == Instruction::FDiv || instruction.isAtomic() ||
          instruction.isVolatile())
        return std::nullopt;
      ++size;
    }
  return size;
}

/// How many copies of its body a loop should get; 1 leaves it alone.
unsigned copiesFor(const Loop &loop, ScalarEvolution &evolution, bool knowsBuffers) {
  constexpr unsigned sizeOfShortBody = 25;
  constexpr unsigned sizeOfSearch = 14;
  const std::optional<unsigned> size = sizeIfCopied(loop);
  if (!size || loop.getNumBlocks() > 3)
    return 1;
  // A search keeps its tests, and so gains only that its addresses are offsets from one.
  if (!loop.getExitingBlock())
    return knowsBuffers && *size <= sizeOfSearch ? 4 : 1;
  const SCEV *count = evolution.getBackedgeTakenCount(&loop);
  if (loop.getNumBlocks() > 2 || isa<SCEVCouldNotCompute, SCEVConstant>(count))
    return 1;
  // Where buffers differ, more of the loads can be in flight together.
  const unsigned most = knowsBuffers && !isLoaded(count) ? 16 : 8;
  return std::clamp(bit_floor(most * sizeOfShortBody / *size), 1U, most);
}

/// Estimates how many machine instructions a driver makes of code, with calls inlined.
class HintGiver {
public:
  explicit HintGiver(PassRunner &runner) : runner(runner) {}

  /// Callees must come first.
  void visit(Function &function) {
    uint64_t size = 0;
    const LoopInfo *loops =
        function.size() > 1 ? &runner.analysis<LoopAnalysis>(function) : nullptr;
    for (const BasicBlock &block : function)
      if (!loops || !loops->getLoopFor(&block))
        size += sizeOf(block);
    if (loops)
      for (Loop *loop : *loops)
        size += visit(*loop, *loops);
    functionSizes[&function] = std::min(size, largestResult + 1);
    runner.forget(function);
  }

private:
  /// Half of what a GPU's instruction cache holds.
  static constexpr uint64_t largestResult = 4096;
  /// A driver hoists the loads, and these fill half of a work-item's registers.
  static constexpr uint64_t mostBytesInFlight = 512;
  static constexpr unsigned mostIterations = 64;
  static constexpr uint64_t libraryFunctionSize = 30;

  /// No device has vectors of more than four lanes, so these count by their words.
  static uint64_t sizeOf(const Instruction &instruction) {
    const bool isAccess = isa<LoadInst, StoreInst>(instruction);
    const auto *vector = dyn_cast<FixedVectorType>(isAccess ? getLoadStoreType(&instruction)
                                                            : instruction.getType());
    if (!vector || vector->getNumElements() <= 4)
      return 1;
    return vector->getNumElements() * divideCeil(vector->getScalarSizeInBits(), 32) *
           (isAccess ? 2 : 1);
  }

  uint64_t sizeOf(const BasicBlock &block) const {
    uint64_t size = 0;
    for (const Instruction &instruction : block) {
      const auto *call = dyn_cast<CallInst>(&instruction);
      if (call && !isa<IntrinsicInst>(call) && !ir::asPrimitive(*call))
        size += functionSizes.lookup_or(call->getCalledFunction(), libraryFunctionSize);
      else if (!isa<PHINode, CastInst, ExtractElementInst, InsertElementInst, ShuffleVectorInst,
                    ExtractValueInst, InsertValueInst>(instruction))
        size += sizeOf(instruction);
    }
    return size;
  }

  uint64_t visit(Loop &loop, const LoopInfo &loops) {
    uint64_t size = 0;
    for (const BasicBlock *block : loop.blocks())
      if (loops.getLoopFor(block) == &loop)
        size += sizeOf(*block);
    for (Loop *inner : loop)
      size += visit(*inner, loops);
    if (size > largestResult / 2 || hasUnrollTransformation(&loop) & TM_Disable)
      return size;
    // The header runs once more than the body.
    unsigned count = runner.analysis<ScalarEvolutionAnalysis>(*loop.getHeader()->getParent())
                         .getSmallConstantTripCount(&loop);
    if (count == 0 || count > mostIterations + 1 || size * count > largestResult ||
        bytesLoadedFromBuffers(loop) * (count - 1) > mostBytesInFlight)
      return size;
    addStringMetadataToLoop(&loop, "llvm.loop.unroll.enable", 1);
    return size * count;
  }

  PassRunner &runner;
  DenseMap<const Function *, uint64_t> functionSizes;
};

} // namespace

void hintUnrolling(Module &module, PassRunner &runner) {
  HintGiver giver(runner);
  for (Function *function : ir::calleesFirst(ir::kernelsOf(module)))
    giver.visit(*function);
}

void unrollArrayLoops(Function &function, PassRunner &runner, uint64_t &budget) {
  // Unrolling an outer loop can make the trip counts of the inner ones constant.
  constexpr int rounds = 3;
  LoopUnrollOptions unrolling;
  unrolling.setPartial(false).setPeeling(false).setRuntime(false).setUpperBound(true);
  for (int round = 0; round < rounds && mayUnroll(function, runner, budget); ++round) {
    completeUnrollCounts(function, runner);
    unsigned before = function.getInstructionCount();
    runner.run(function, LoopUnrollPass(unrolling));
    unsigned after = function.getInstructionCount();
    runner.simplify(function);
    budget -= std::min<uint64_t>(budget, after - std::min(before, after));
    if (after == before)
      break;
  }
}

void unrollLoadingLoops(Function &function, PassRunner &runner) {
  LoopInfo &loops = runner.analysis<LoopAnalysis>(function);
  const bool knowsBuffers = any_of(function.args(), ir::isDistinct);
  bool changed = false;
  for (Loop *loop : loops.getLoopsInPreorder()) {
    auto &evolution = runner.analysis<ScalarEvolutionAnalysis>(function);
    const unsigned copies = copiesFor(*loop, evolution, knowsBuffers);
    if (copies == 1)
      continue;
    auto &tree = runner.analysis<DominatorTreeAnalysis>(function);
    auto &assumptions = runner.analysis<AssumptionAnalysis>(function);
    auto &costs = runner.analysis<TargetIRAnalysis>(function);
    const bool isCounted = loop->getExitingBlock() != nullptr;
    changed = true;
    simplifyLoop(loop, &tree, &loops, &evolution, &assumptions, nullptr, false);
    formLCSSARecursively(*loop->getOutermostLoop(), tree, &loops, &evolution);
    LoopRotation(loop, &loops, &costs, &assumptions, &tree, &evolution, nullptr,
                 SimplifyQuery(function.getDataLayout()), true, UINT_MAX, false);
    AAResults &aliases = runner.analysis<AAManager>(function);
    if (knowsBuffers)
      separateStridedUpdates(*loop, evolution, aliases);
    OptimizationRemarkEmitter remarks(&function);
    UnrollLoop(loop, {.Count = copies, .Runtime = isCounted, .AllowExpensiveTripCount = true},
               &loops, &evolution, &tree, &assumptions, &costs, &remarks, true, nullptr, &aliases);
  }
  if (changed) {
    runner.forget(function);
    runner.simplify(function);
  }
}

} // namespace clast::transforms
