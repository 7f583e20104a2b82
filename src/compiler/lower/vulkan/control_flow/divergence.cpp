#include "compiler/lower/vulkan/control_flow/divergence.h"

#include "compiler/ir/call_graph.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/variables.h"

#include <llvm/Analysis/CycleAnalysis.h>
#include <llvm/Analysis/TargetTransformInfoImpl.h>
#include <llvm/Analysis/UniformityAnalysis.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PassInstrumentation.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

/// Whether work-items may get different results from equal operands.
bool variesByItself(const Value &value) {
  const auto *instruction = dyn_cast<Instruction>(&value);
  if (!instruction || instruction->isAtomic())
    return true;
  if (const auto *load = dyn_cast<LoadInst>(instruction))
    return ir::privateVariableAt(load->getPointerOperand()) != nullptr;
  if (std::optional<ir::PrimitiveCall> what = ir::asPrimitive(value);
      what && what->primitive == ir::Primitive::BuiltInVariable)
    return what->code != spv::BuiltInNumWorkgroups && what->code != spv::BuiltInWorkgroupId;
  const auto *call = dyn_cast<CallInst>(instruction);
  return call && (call->isConvergent() || call->mayReadFromMemory() || ir::definedCallee(*call));
}

class DivergenceModel final : public TargetTransformInfoImplCRTPBase<DivergenceModel> {
public:
  explicit DivergenceModel(const DataLayout &layout) : TargetTransformInfoImplCRTPBase(layout) {}

  bool hasBranchDivergence(const Function *) const override { return true; }
  InstructionUniformity getInstructionUniformity(const Value *value) const override {
    return variesByItself(*value) ? InstructionUniformity::NeverUniform
                                  : InstructionUniformity::Default;
  }
};

TargetTransformInfo divergenceModel(const Function &function) {
  return TargetTransformInfo(std::make_unique<DivergenceModel>(function.getDataLayout()));
}

} // namespace

std::vector<BasicBlock *> findDivergentLoops(Function &function, const ir::Structure &structure) {
  std::vector<BasicBlock *> headers;
  for (BasicBlock &block : function)
    if (structure.lookup(&block).continueTarget)
      headers.push_back(&block);
  // LLVM's analysis may walk the whole function for each branch.
  constexpr size_t manyBlocks = 2048;
  if (headers.empty() || function.size() > manyBlocks)
    return headers;

  FunctionAnalysisManager analyses;
  analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  analyses.registerPass([] { return DominatorTreeAnalysis(); });
  analyses.registerPass([] { return CycleAnalysis(); });
  analyses.registerPass([] { return TargetIRAnalysis(divergenceModel); });
  UniformityInfo uniformity = UniformityInfoAnalysis().run(function, analyses);

  struct OpenConstruct {
    const BasicBlock *merge = nullptr;
    /// Work-items may have parted since the start of the innermost loop.
    bool apart = false;
  };
  std::vector<OpenConstruct> open(1);
  DenseSet<const BasicBlock *> reachedApart;
  for (const BasicBlock &block : function) {
    if (open.back().merge == &block)
      open.pop_back();
    if (open.back().apart)
      reachedApart.insert(&block);
    if (ir::Construct construct = structure.lookup(&block); construct.merge)
      open.push_back(
          {construct.merge, !construct.continueTarget &&
                                (open.back().apart || uniformity.hasDivergentTerminator(block))});
  }
  std::erase_if(headers, [&](BasicBlock *header) {
    return none_of(predecessors(structure.at(header).merge),
                   [&](const BasicBlock *exit) { return reachedApart.contains(exit); });
  });
  return headers;
}

} // namespace clast::vulkan
