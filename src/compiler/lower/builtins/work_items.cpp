#include "compiler/lower/builtins/work_items.h"
#include "clast/options.h"
#include "compiler/lower/builtins/table.h"

using namespace llvm;

namespace clast::builtins {
namespace {

using ir::emitWorkItem;
using ir::WorkItem;

constexpr unsigned codeOf(WorkItem what) { return static_cast<unsigned>(what); }

Value *volume(Emitter &emitter, WorkItem size) {
  Value *product = emitWorkItem(emitter, size, 0);
  for (const unsigned dimension : {1, 2})
    product = emitter.CreateNUWMul(product, emitWorkItem(emitter, size, dimension));
  return product;
}

Value *toResult(Call &call, Value *value) {
  return call.resultType()->isIntegerTy() ? call.CreateZExtOrTrunc(value, call.resultType())
                                          : value;
}

std::optional<WorkItem> highWordOf(WorkItem what) {
  switch (what) {
  case WorkItem::GlobalId: return WorkItem::GlobalIdHigh;
  case WorkItem::GroupId: return WorkItem::GroupIdHigh;
  case WorkItem::GlobalSize: return WorkItem::GlobalSizeHigh;
  case WorkItem::NumGroups: return WorkItem::NumGroupsHigh;
  case WorkItem::GlobalOffset: return WorkItem::GlobalOffsetHigh;
  default: return std::nullopt;
  }
}

/// As in `int i = get_group_id(0) * 16 + get_local_id(0)`.
bool isUsedAsWord(const Value &value, unsigned depth = 0) {
  constexpr unsigned deepest = 4;
  return all_of(value.uses(), [&](const Use &use) {
    const auto &user = *cast<Instruction>(use.getUser());
    if (isa<TruncInst>(user))
      return user.getType()->getScalarSizeInBits() <= 32;
    const bool keepsLowBits =
        user.isBitwiseLogicOp() ||
        is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul}, user.getOpcode()) ||
        (user.getOpcode() == Instruction::Shl && use.getOperandNo() == 0);
    // A promise not to overflow need not hold for the low word alone.
    return keepsLowBits && !user.hasPoisonGeneratingFlags() && depth < deepest &&
           isUsedAsWord(user, depth + 1);
  });
}

/// The value as a `size_t`. Only a host that runs a range as regions can exceed 32 bits.
Value *emitSize(Call &call, WorkItem what, unsigned dimension) {
  Value *low = toResult(call, emitWorkItem(call, what, dimension));
  const std::optional<WorkItem> high = highWordOf(what);
  if (!high || !call.options.interface.regions || !low->getType()->isIntegerTy(64) ||
      isUsedAsWord(call.original))
    return low;
  return call.CreateOr(low,
                       call.CreateShl(toResult(call, emitWorkItem(call, *high, dimension)), 32));
}

Value *lowerPerDimension(Call &call) {
  const auto what = static_cast<WorkItem>(call.code);
  const bool isSize = what == WorkItem::GlobalSize || what == WorkItem::LocalSize ||
                      what == WorkItem::EnqueuedLocalSize || what == WorkItem::NumGroups;
  Value *result = toResult(call, call.getInt32(isSize ? 1 : 0));
  if (const std::optional<uint64_t> dimension = call.constant(0))
    return *dimension < 3 ? emitSize(call, what, *dimension) : result;
  for (const unsigned dimension : {0, 1, 2}) {
    Value *asked = call.CreateICmpEQ(call[0], integerLike(call[0], dimension));
    result = call.CreateSelect(asked, emitSize(call, what, dimension), result);
  }
  return result;
}

Value *lowerWithoutDimension(Call &call) {
  return emitWorkItem(call, static_cast<WorkItem>(call.code));
}

Value *lowerGlobalLinearId(Call &call) {
  Value *result = nullptr;
  for (const unsigned dimension : {2, 1, 0}) {
    const auto value = [&](WorkItem what) { return emitSize(call, what, dimension); };
    Value *globalId = value(WorkItem::GlobalId);
    Value *id = call.CreateSub(globalId, value(WorkItem::GlobalOffset));
    result = result ? call.CreateAdd(call.CreateMul(result, value(WorkItem::GlobalSize)), id) : id;
  }
  return result;
}

Value *lowerLocalLinearId(Call &call) { return toResult(call, emitLocalLinearId(call)); }

Value *lowerBuiltInVariable(Call &call) {
  return ir::emitBuiltInVariable(call, static_cast<spv::BuiltIn>(call.builtin.form.number),
                                 call.resultType());
}

/// Vulkan tells only the size of a full subgroup; the work-group's last one may be smaller.
Value *lowerSubgroupSize(Call &call) {
  Value *full = emitWorkItem(call, WorkItem::MaxSubgroupSize);
  Value *id = ir::emitBuiltInVariable(call, spv::BuiltInSubgroupId, call.getInt32Ty());
  Value *before = call.CreateMul(id, full);
  return call.minimum(full, call.CreateSub(emitWorkGroupSize(call), before), false);
}

/// The workaround "count-subgroups": a driver may round Vulkan's own count down.
Value *lowerSubgroupCount(Call &call) {
  Value *full = emitWorkItem(call, WorkItem::MaxSubgroupSize);
  Value *last = call.CreateSub(volume(call, static_cast<WorkItem>(call.code)), call.getInt32(1));
  Value *lastSubgroup = call.CreateUDiv(last, full);
  return call.CreateAdd(lastSubgroup, call.getInt32(1));
}

constexpr Builtin table[] = {
    {"get_global_id", "u", variable(spv::BuiltInGlobalInvocationId, OfSizeT), lowerPerDimension,
     codeOf(WorkItem::GlobalId)},
    {"get_local_id", "u", variable(spv::BuiltInLocalInvocationId, OfSizeT), lowerPerDimension,
     codeOf(WorkItem::LocalId)},
    {"get_group_id", "u", variable(spv::BuiltInWorkgroupId, OfSizeT), lowerPerDimension,
     codeOf(WorkItem::GroupId)},
    {"get_global_size", "u", variable(spv::BuiltInGlobalSize, OfSizeT | IsCount), lowerPerDimension,
     codeOf(WorkItem::GlobalSize)},
    {"get_local_size", "u", variable(spv::BuiltInWorkgroupSize, OfSizeT | IsCount),
     lowerPerDimension, codeOf(WorkItem::LocalSize)},
    {"get_enqueued_local_size", "u", variable(spv::BuiltInEnqueuedWorkgroupSize, OfSizeT | IsCount),
     lowerPerDimension, codeOf(WorkItem::EnqueuedLocalSize)},
    {"get_num_groups", "u", variable(spv::BuiltInNumWorkgroups, OfSizeT | IsCount),
     lowerPerDimension, codeOf(WorkItem::NumGroups)},
    {"get_global_offset", "u", variable(spv::BuiltInGlobalOffset, OfSizeT), lowerPerDimension,
     codeOf(WorkItem::GlobalOffset)},
    {"get_work_dim", "", variable(spv::BuiltInWorkDim), lowerWithoutDimension,
     codeOf(WorkItem::WorkDimensions)},
    {"get_global_linear_id", "", variable(spv::BuiltInGlobalLinearId, OfSizeT),
     lowerGlobalLinearId},
    {"get_local_linear_id", "", variable(spv::BuiltInLocalInvocationIndex, OfSizeT),
     lowerLocalLinearId},
    {"get_max_sub_group_size", "", variable(spv::BuiltInSubgroupMaxSize), lowerWithoutDimension,
     codeOf(WorkItem::MaxSubgroupSize)},
    {"get_sub_group_size", "", variable(spv::BuiltInSubgroupSize), lowerSubgroupSize},
    {"get_enqueued_num_sub_groups", "", variable(spv::BuiltInNumEnqueuedSubgroups),
     lowerSubgroupCount, codeOf(WorkItem::EnqueuedLocalSize)},
    {"get_num_sub_groups", "", variable(spv::BuiltInNumSubgroups), lowerSubgroupCount,
     codeOf(WorkItem::LocalSize)},
    {"get_sub_group_id", "", variable(spv::BuiltInSubgroupId), lowerBuiltInVariable},
    {"get_sub_group_local_id", "", variable(spv::BuiltInSubgroupLocalInvocationId),
     lowerBuiltInVariable},
    {"get_sub_group_eq_mask", "", variable(spv::BuiltInSubgroupEqMask, IsMask),
     lowerBuiltInVariable},
    {"get_sub_group_ge_mask", "", variable(spv::BuiltInSubgroupGeMask, IsMask),
     lowerBuiltInVariable},
    {"get_sub_group_gt_mask", "", variable(spv::BuiltInSubgroupGtMask, IsMask),
     lowerBuiltInVariable},
    {"get_sub_group_le_mask", "", variable(spv::BuiltInSubgroupLeMask, IsMask),
     lowerBuiltInVariable},
    {"get_sub_group_lt_mask", "", variable(spv::BuiltInSubgroupLtMask, IsMask),
     lowerBuiltInVariable},
};

} // namespace

Value *emitLocalLinearId(Emitter &emitter, Values ids) {
  Value *result = emitter.CreateZExtOrTrunc(ids.back(), emitter.getInt32Ty());
  for (size_t dimension = ids.size() - 1; dimension-- > 0;) {
    result = emitter.CreateMul(result, emitWorkItem(emitter, WorkItem::LocalSize, dimension));
    result =
        emitter.CreateAdd(result, emitter.CreateZExtOrTrunc(ids[dimension], result->getType()));
  }
  return result;
}

Value *emitLocalLinearId(Emitter &emitter) {
  return emitLocalLinearId(emitter, {emitWorkItem(emitter, WorkItem::LocalId, 0),
                                     emitWorkItem(emitter, WorkItem::LocalId, 1),
                                     emitWorkItem(emitter, WorkItem::LocalId, 2)});
}

Value *emitWorkGroupSize(Emitter &emitter) { return volume(emitter, WorkItem::LocalSize); }

Value *emitSubgroupLocalId(Emitter &emitter) {
  return ir::emitBuiltInVariable(emitter, spv::BuiltInSubgroupLocalInvocationId,
                                 emitter.getInt32Ty());
}

Family workItemBuiltins() { return table; }

} // namespace clast::builtins
