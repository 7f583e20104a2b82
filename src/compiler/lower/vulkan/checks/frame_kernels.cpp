#include "compiler/lower/vulkan/checks/checks.h"

#include "clast/options.h"
#include "compiler/ir/branches.h"
#include "compiler/ir/call_graph.h"
#include "compiler/ir/dominance.h"
#include "compiler/ir/reach.h"
#include "compiler/lower/vulkan/checks/steps.h"
#include "compiler/lower/vulkan/faults.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace clast::checks {
namespace {

using ir::WorkItem;

/// Where a work-item stands in the loop around its kernel; then come the places after the barriers.
enum Place : uint32_t { Ended, Starting, AfterFirstBarrier };

/// Leaves a single return.
ReturnInst *joinReturns(Function &kernel) {
  BasicBlock *exit = BasicBlock::Create(kernel.getContext(), "", &kernel);
  for (BasicBlock &block : kernel)
    if (auto *end = dyn_cast_or_null<ReturnInst>(block.getTerminator())) {
      end->eraseFromParent();
      BranchInst::Create(exit, &block);
    }
  return ReturnInst::Create(kernel.getContext(), exit);
}

/// The widest scope and all the memory of the barriers that become one.
struct Ordering {
  uint32_t scope = spv::ScopeWorkgroup;
  uint32_t semantics = spv::MemorySemanticsWorkgroupMemoryMask;
};

Ordering takeBarriers(Function &kernel) {
  Ordering ordering;
  for (Instruction &instruction : make_early_inc_range(instructions(kernel)))
    if (isBarrier(instruction, spv::ScopeWorkgroup)) {
      const auto &barrier = cast<CallInst>(instruction);
      ordering.scope = std::min(ordering.scope, ir::constantArgument(barrier, 1));
      ordering.semantics |= ir::constantArgument(barrier, 2);
      instruction.eraseFromParent();
    }
  return ordering;
}

void joinBarriers(Function &kernel, ArrayRef<CallInst *> marks, ReturnInst &end) {
  LLVMContext &context = kernel.getContext();
  const Ordering ordering = takeBarriers(kernel);
  // What the entry computes before any barrier stays outside of the loop.
  BasicBlock &entry = kernel.getEntryBlock();
  BasicBlock *start = entry.splitBasicBlock(
      marks.front()->getParent() == &entry ? marks.front() : entry.getTerminator());
  BasicBlock *header = BasicBlock::Create(context, "", &kernel, start);
  BasicBlock *meeting = BasicBlock::Create(context, "", &kernel);
  BasicBlock *ending = end.getParent();
  BasicBlock *exit = ending->splitBasicBlock(&end);
  entry.getTerminator()->setSuccessor(0, header);
  ending->getTerminator()->setSuccessor(0, meeting);

  IRBuilder<> builder(meeting);
  PHINode *place = builder.CreatePHI(builder.getInt32Ty(), marks.size() + 1);
  place->addIncoming(builder.getInt32(Ended), ending);
  emitGroupBarrier(builder, ordering.scope, ordering.semantics);
  Value *verdict =
      emitStep(builder, Step::Vote, builder.getInt32Ty(), {place, vulkan::emitHasTrapped(builder)});
  Value *isOpen = builder.CreateICmpNE(place, builder.getInt32(Ended));
  builder.CreateCondBr(
      builder.CreateAnd(builder.CreateICmpEQ(verdict, builder.getInt32(Agreed)), isOpen), header,
      exit);

  builder.SetInsertPoint(header);
  PHINode *resumed = builder.CreatePHI(builder.getInt32Ty(), 2);
  resumed->addIncoming(builder.getInt32(Starting), &entry);
  resumed->addIncoming(place, meeting);
  SwitchInst *choice = builder.CreateSwitch(resumed, start, marks.size());

  builder.SetInsertPoint(&end);
  Value *diverged = builder.CreateICmpEQ(verdict, builder.getInt32(Diverged));
  for (auto [number, mark] : enumerate(marks)) {
    ConstantInt *after = builder.getInt32(AfterFirstBarrier + number);
    BasicBlock *before = mark->getParent();
    choice->addCase(after, before->splitBasicBlock(mark));
    before->getTerminator()->setSuccessor(0, meeting);
    place->addIncoming(after, before);
    emitNote(builder, ir::constantArgument(*mark, 0),
             builder.CreateAnd(diverged, builder.CreateICmpEQ(place, after)));
    mark->eraseFromParent();
  }
  // Other groups may be waiting for what this one would have done.
  ir::emitIf(builder, diverged, [&] { vulkan::emitFault(builder, LaunchFault::Trap); });
  ir::restoreDominance(kernel);
}

void emitBegin(Function &kernel, bool hasSubgroupBarriers) {
  IRBuilder<> builder(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value *size = ir::emitWorkItem(builder, WorkItem::LocalSize, 0);
  for (unsigned dimension : {1, 2})
    size = builder.CreateMul(size, ir::emitWorkItem(builder, WorkItem::LocalSize, dimension));
  Value *party = builder.getInt32(1);
  if (hasSubgroupBarriers)
    party = ir::emitWorkItem(builder, WorkItem::MaxSubgroupSize);
  emitStep(builder, Step::Begin, {size, party});
}

void emitReport(ReturnInst &end) {
  IRBuilder<> builder(&end);
  std::array<Value *, 4> ids{};
  Value *&linear = ids.back();
  for (unsigned dimension : {2, 1, 0}) {
    auto value = [&](WorkItem what) { return ir::emitWorkItem(builder, what, dimension); };
    ids[dimension] = value(WorkItem::GlobalId);
    Value *index = builder.CreateSub(ids[dimension], value(WorkItem::GlobalOffset));
    linear = linear
                 ? builder.CreateAdd(builder.CreateMul(linear, value(WorkItem::GlobalSize)), index)
                 : index;
  }
  emitStep(builder, Step::Report, ids);
}

} // namespace

void frameKernels(Module &module, const Options &options) {
  if (!options.checks.any())
    return;
  const ir::FunctionSet checking = ir::functionsReaching(
      module, [](const Instruction &instruction) { return stepOf(instruction) >= Step::Note; });
  const ir::FunctionSet shadowed =
      ir::functionsReaching(module, [](const Instruction &instruction) {
        return stepOf(instruction) == Step::LocalAccess || stepOf(instruction) == Step::Barrier;
      });
  const ir::FunctionSet inStep = ir::functionsReaching(module, [](const Instruction &instruction) {
    return isBarrier(instruction, spv::ScopeSubgroup);
  });
  for (Function *kernel : ir::kernelsOf(module)) {
    if (!checking.contains(kernel))
      continue;
    ReturnInst *end = joinReturns(*kernel);
    SmallVector<CallInst *> marks;
    for (Instruction &instruction : instructions(kernel))
      if (stepOf(instruction) == Step::Barrier)
        marks.push_back(cast<CallInst>(&instruction));
    if (!marks.empty())
      joinBarriers(*kernel, marks, *end);
    if (shadowed.contains(kernel))
      emitBegin(*kernel, inStep.contains(kernel));
    emitReport(*end);
  }
}

} // namespace clast::checks
