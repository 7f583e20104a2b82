#include "compiler/lower/vulkan/control_flow/merged_calls.h"

#include "compiler/ir/call_graph.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/reach.h"
#include "compiler/ir/synchronization.h"
#include "compiler/ir/variables.h"
#include "compiler/lower/vulkan/control_flow/ssa_form.h"
#include "options/workarounds.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

/// In instructions, with all calls inlined. Below the first, the copies are left, as each may be
/// optimized for its arguments.
struct Thresholds {
  uint64_t hugeKernel;
  uint64_t largeCallee;
};
constexpr Thresholds usual = {400'000, 5'000};
constexpr Thresholds sooner = {100'000, 1'000};

/// Work-items would reach a barrier or a lock in different rounds of the new loop.
bool meetsOthers(const Instruction &instruction) {
  return ir::mayWait(instruction) ||
         (ir::asPrimitive(instruction) && cast<CallInst>(instruction).isConvergent());
}

/// Needs: no phis.
void merge(ArrayRef<CallInst *> calls) {
  Function &caller = *calls.front()->getFunction();
  Function &callee = *calls.front()->getCalledFunction();
  BasicBlock *shared = BasicBlock::Create(caller.getContext(), "", &caller);
  IRBuilder<> builder(shared);
  builder.SetCurrentDebugLocation(calls.front()->getDebugLoc());
  SmallVector<AllocaInst *> parameters;
  SmallVector<Value *> arguments;
  for (Type *type : callee.getFunctionType()->params()) {
    parameters.push_back(ir::createAlloca(caller, type));
    arguments.push_back(builder.CreateLoad(type, parameters.back()));
  }
  CallInst *merged = builder.CreateCall(&callee, arguments);
  merged->setCallingConv(callee.getCallingConv());
  AllocaInst *result = nullptr;
  if (!merged->getType()->isVoidTy())
    builder.CreateStore(merged, result = ir::createAlloca(caller, merged->getType()));
  AllocaInst *origin = ir::createAlloca(caller, builder.getInt32Ty());
  SwitchInst *back = builder.CreateSwitch(builder.CreateLoad(builder.getInt32Ty(), origin), shared);

  for (auto [number, call] : enumerate(calls)) {
    BasicBlock *before = call->getParent();
    BasicBlock *after = before->splitBasicBlock(call);
    before->getTerminator()->setSuccessor(0, shared);
    builder.SetInsertPoint(before->getTerminator());
    for (auto [argument, parameter] : zip(call->args(), parameters))
      builder.CreateStore(argument, parameter);
    builder.CreateStore(builder.getInt32(number), origin);
    if (number == 0)
      back->setDefaultDest(after);
    else
      back->addCase(builder.getInt32(number), after);
    builder.SetInsertPoint(call);
    if (result)
      call->replaceAllUsesWith(builder.CreateLoad(call->getType(), result));
    call->eraseFromParent();
  }
}

void mergeCallsIn(Function &function, const ir::InlinedSizes &sizes, uint64_t largeCallee) {
  removeUnreachableBlocks(function);
  MapVector<const Function *, SmallVector<CallInst *>> byCallee;
  for (Instruction &instruction : instructions(function))
    if (const Function *callee = ir::definedCallee(instruction);
        sizes.lookup(callee) >= largeCallee)
      byCallee[callee].push_back(cast<CallInst>(&instruction));
  byCallee.remove_if([](const auto &entry) { return entry.second.size() < 2; });
  if (byCallee.empty())
    return;
  SuspendedPhis phis(function);
  for (ArrayRef<CallInst *> calls : byCallee.values())
    merge(calls);
  phis.restore();
}

} // namespace

void mergeCalls(Module &module, const Workarounds &workarounds) {
  const Thresholds from = target::applies(workarounds, "merge-calls-sooner") ? sooner : usual;
  std::vector<Function *> kernels = ir::kernelsOf(module);
  const ir::InlinedSizes sizes = ir::inlinedSizes(kernels);
  erase_if(kernels, [&](const Function *kernel) { return sizes.lookup(kernel) < from.hugeKernel; });
  if (kernels.empty())
    return;
  const auto meeting = ir::functionsReaching(module, meetsOthers);
  for (Function *function : ir::calleesFirst(kernels))
    if (!meeting.contains(function))
      mergeCallsIn(*function, sizes, from.largeCallee);
}

} // namespace clast::vulkan
