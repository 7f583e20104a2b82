#include "compiler/lower/vulkan/workarounds/idle_lanes.h"

#include "compiler/ir/call_graph.h"
#include "compiler/ir/early_return.h"
#include "compiler/ir/primitives.h"
#include "compiler/lower/vulkan/workarounds/disguise_operands.h"
#include "options/workarounds.h"

using namespace llvm;

namespace clast::vulkan {
namespace {

/// An idle lane's ID is past the end of its row. In a row of one work-item, though, the driver
/// takes that ID for 0, and only the lane's index within the group gives it away.
Value *emitIsIdle(IRBuilderBase &builder) {
  Value *index = builder.getInt32(0);
  Value *isPastGroup = builder.getFalse();
  for (unsigned dimension : {2, 1, 0}) {
    Value *id = ir::emitWorkItem(builder, ir::WorkItem::LocalId, dimension);
    Value *size = ir::emitWorkItem(builder, ir::WorkItem::LocalSize, dimension);
    index = builder.CreateAdd(builder.CreateMul(index, size), id);
    isPastGroup = builder.CreateOr(builder.CreateICmpUGE(id, size), isPastGroup);
  }
  Value *realIndex =
      ir::emitBuiltInVariable(builder, spv::BuiltInLocalInvocationIndex, builder.getInt32Ty());
  // From a plain comparison a driver would learn the index, on which "disguise-addresses" relies.
  // In a group of one it learns this zero, so that must not be the one that the disguises use.
  realIndex = builder.CreateXor(realIndex, emitUnknownZero(builder, 1));
  return builder.CreateOr(isPastGroup, builder.CreateICmpNE(index, realIndex));
}

} // namespace

void stopIdleLanes(Module &module, const Workarounds &workarounds) {
  if (!target::applies(workarounds, "stop-idle-lanes"))
    return;
  for (Function *kernel : ir::kernelsOf(module))
    ir::returnEarlyIf(*kernel, emitIsIdle);
}

} // namespace clast::vulkan
