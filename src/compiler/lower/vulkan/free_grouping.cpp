#include "compiler/lower/vulkan/free_grouping.h"

#include "clast/options.h"
#include "compiler/ir/call_graph.h"
#include "compiler/ir/early_return.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/reach.h"
#include "compiler/ir/subgroups.h"
#include "compiler/ir/synchronization.h"

using namespace llvm;
using clast::ir::WorkItem;

namespace clast::vulkan {
namespace {

bool isOfWholeRange(WorkItem what) {
  return is_contained({WorkItem::GlobalId, WorkItem::GlobalSize, WorkItem::GlobalOffset,
                       WorkItem::GlobalIdHigh, WorkItem::GlobalSizeHigh, WorkItem::GlobalOffsetHigh,
                       WorkItem::WorkDimensions},
                      what);
}

bool isLocal(const Value *value) {
  if (value->getType()->isPointerTy() && value->getType()->getPointerAddressSpace() == ir::Local)
    return true;
  const auto *expression = dyn_cast<ConstantExpr>(value);
  return expression && any_of(expression->operand_values(), isLocal);
}

bool isAtomicWithinGroup(const Instruction &instruction) {
  const std::optional<SyncScope::ID> scope = getAtomicSyncScopeID(&instruction);
  return scope && instruction.getContext().getSyncScopeName(*scope) != "device";
}

bool seesWorkGroup(const Instruction &instruction) {
  if (ir::mayWait(instruction) || isAtomicWithinGroup(instruction) ||
      any_of(instruction.operand_values(), isLocal))
    return true;
  const std::optional<ir::PrimitiveCall> what = ir::asPrimitive(instruction);
  if (!what || (instruction.use_empty() && !instruction.mayHaveSideEffects()))
    return false;
  if (what->primitive == ir::Primitive::WorkItem)
    return !isOfWholeRange(static_cast<WorkItem>(what->code));
  return what->primitive == ir::Primitive::BuiltInVariable || ir::usesSubgroups(instruction) ||
         cast<CallInst>(instruction).isConvergent();
}

Value *emitIsPastRange(IRBuilderBase &builder, const Kernel &kernel) {
  Value *isPast = builder.getFalse();
  for (const unsigned dimension : {0, 1, 2}) {
    auto value = [&](WorkItem what) { return ir::emitWorkItem(builder, what, dimension); };
    Value *id = value(WorkItem::GlobalId);
    Value *position = builder.CreateSub(id, value(WorkItem::GlobalOffset));
    Value *isPastLowWord = builder.CreateICmpUGE(position, value(WorkItem::GlobalSize));
    // A range past 32 bits is never padded.
    if (kernel.variantOf.empty())
      isPastLowWord =
          builder.CreateAnd(isPastLowWord, builder.CreateIsNull(value(WorkItem::GlobalSizeHigh)));
    // A driver knows the group's size, and so drops the test where groups of one need no padding.
    Value *mayBePadded = builder.CreateICmpNE(value(WorkItem::LocalSize), builder.getInt32(1));
    isPast = builder.CreateOr(builder.CreateAnd(mayBePadded, isPastLowWord), isPast);
  }
  return isPast;
}

} // namespace

void freeGrouping(Module &module, Interface &interface, const Options &options) {
  if (!options.interface.variants || !options.interface.regions)
    return;
  const ir::FunctionSet grouped = ir::functionsReaching(module, seesWorkGroup);
  for (Function *function : ir::kernelsOf(module)) {
    Kernel &kernel = interface.kernelOf(*function);
    if (grouped.contains(function) || kernel.requiredWorkGroupSize)
      continue;
    kernel.ignoresWorkGroups = true;
    ir::returnEarlyIf(*function,
                      [&](IRBuilderBase &builder) { return emitIsPastRange(builder, kernel); });
  }
}

} // namespace clast::vulkan
