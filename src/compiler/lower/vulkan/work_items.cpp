#include "compiler/lower/vulkan/work_items.h"

#include "clast/options.h"
#include "compiler/ir/primitives.h"
#include "compiler/lower/vulkan/narrow_ranges.h"
#include "model/instructions.h"

using namespace llvm;
using clast::ir::WorkItem;

namespace clast::vulkan {
namespace {

/// The last work-group of a non-uniform range is smaller than the required size.
bool hasFixedSize(const Kernel &kernel) {
  return kernel.requiredWorkGroupSize && kernel.uniformWorkGroups;
}

class WorkItemLowering {
public:
  WorkItemLowering(CallInst &call, Interface &interface, const InterfaceOptions &options)
      : builder(&call), interface(interface), kernel(interface.kernelOf(*call.getFunction())),
        options(options), dimension(ir::constantArgument(call, 0)) {}

  Value *emit(WorkItem what) {
    switch (what) {
    case WorkItem::GlobalId: return globalId();
    case WorkItem::LocalId: return builtIn(spv::BuiltInLocalInvocationId);
    case WorkItem::GroupId: return groupId();
    case WorkItem::GlobalSize: return globalSize();
    case WorkItem::LocalSize: return localSize();
    case WorkItem::EnqueuedLocalSize:
      return kernel.uniformWorkGroups ? localSize() : range(PushConstantKind::EnqueuedLocalSize);
    case WorkItem::NumGroups:
      return options.regions ? range(PushConstantKind::NumWorkGroups)
                             : builtIn(spv::BuiltInNumWorkgroups);
    case WorkItem::GlobalOffset: return globalOffset();
    case WorkItem::GlobalIdHigh:
      return idHighWord(globalId(), PushConstantKind::RegionOffset, HighWord::FirstGlobalId,
                        HighWord::LastGlobalId);
    case WorkItem::GroupIdHigh:
      return idHighWord(groupId(), PushConstantKind::RegionGroupOffset, HighWord::FirstGroupId,
                        HighWord::LastGroupId);
    case WorkItem::GlobalSizeHigh: return highWord(HighWord::GlobalSize);
    case WorkItem::NumGroupsHigh: return highWord(HighWord::NumWorkGroups);
    case WorkItem::GlobalOffsetHigh: return highWord(HighWord::GlobalOffset);
    case WorkItem::WorkDimensions:
      return options.workDimensions ? specConstant(specConstants().workDimensions, 3)
                                    : builder.getInt32(3);
    case WorkItem::MaxSubgroupSize: return specConstant(specConstants().maxSubgroupSize, 1);
    }
    return nullptr;
  }

private:
  SpecConstants &specConstants() { return interface.reflection.specConstants; }

  Value *specConstant(std::optional<uint32_t> &specId, uint32_t defaultValue) {
    if (!specId)
      specId = interface.newSpecId();
    return emitSpecConstant(builder, *specId, defaultValue);
  }

  Value *builtIn(spv::BuiltIn variable) {
    Type *type = FixedVectorType::get(builder.getInt32Ty(), 3);
    return builder.CreateExtractElement(ir::emitBuiltInVariable(builder, variable, type),
                                        dimension);
  }

  Value *range(PushConstantKind kind) {
    return ir::emitPrimitive(builder, {ir::Primitive::RangeValue, static_cast<uint32_t>(kind)},
                             builder.getInt32Ty(), {builder.getInt32(dimension)});
  }

  Value *highWord(HighWord word) {
    const std::optional<uint32_t> &first = specConstants().rangeHighWords;
    return first ? emitSpecConstant(builder, *first + reflection::indexOf(word, dimension), 0)
                 : builder.getInt32(0);
  }

  /// The low word wraps around at most once in a dispatch.
  Value *idHighWord(Value *lowWord, PushConstantKind start, HighWord first, HighWord last) {
    Value *hasWrapped = builder.CreateICmpULT(lowWord, range(start));
    Value *lastWord = highWord(last);
    return builder.CreateSelect(hasWrapped, lastWord, highWord(first));
  }

  Value *localSize() {
    if (hasFixedSize(kernel))
      return builder.getInt32((*kernel.requiredWorkGroupSize)[dimension]);
    return emitSpecConstant(builder, (*specConstants().workGroupSize)[dimension], 1);
  }

  Value *globalId() {
    Value *id = builtIn(spv::BuiltInGlobalInvocationId);
    if (options.regions)
      return builder.CreateAdd(id, range(PushConstantKind::RegionOffset));
    return options.globalOffset == GlobalOffset::None ? id : builder.CreateAdd(id, globalOffset());
  }

  Value *groupId() {
    Value *id = builtIn(spv::BuiltInWorkgroupId);
    return options.regions ? builder.CreateAdd(id, range(PushConstantKind::RegionGroupOffset)) : id;
  }

  Value *globalSize() {
    if (options.regions)
      return range(PushConstantKind::GlobalSize);
    Value *groups = builtIn(spv::BuiltInNumWorkgroups);
    return builder.CreateMul(groups, localSize());
  }

  Value *globalOffset() {
    if (options.globalOffset == GlobalOffset::None)
      return builder.getInt32(0);
    if (options.globalOffset == GlobalOffset::PushConstant || options.regions)
      return range(PushConstantKind::GlobalOffset);
    auto &specIds = specConstants().globalOffset;
    if (!specIds)
      specIds = {interface.newSpecId(), interface.newSpecId(), interface.newSpecId()};
    return emitSpecConstant(builder, (*specIds)[dimension], 0);
  }

  IRBuilder<> builder;
  Interface &interface;
  const Kernel &kernel;
  const InterfaceOptions &options;
  unsigned dimension;
};

WorkItem workItemOf(const CallInst &call) {
  return static_cast<WorkItem>(ir::asPrimitive(call)->code);
}

} // namespace

Value *emitSpecConstant(IRBuilderBase &builder, uint32_t specId, uint32_t defaultValue) {
  return ir::emitPrimitive(builder, {ir::Primitive::SpecConstant}, builder.getInt32Ty(),
                           {builder.getInt32(specId), builder.getInt32(defaultValue)});
}

void foldRequiredWorkGroupSizes(Module &module, Interface &interface) {
  for (CallInst *call : ir::callsOf(module, ir::Primitive::WorkItem)) {
    if (workItemOf(*call) != WorkItem::LocalSize || !ir::isKernel(*call->getFunction()))
      continue;
    const Kernel &kernel = interface.kernelOf(*call->getFunction());
    if (!hasFixedSize(kernel))
      continue;
    uint32_t size = (*kernel.requiredWorkGroupSize)[ir::constantArgument(*call, 0)];
    call->replaceAllUsesWith(ConstantInt::get(call->getType(), size));
    call->eraseFromParent();
  }
}

void lowerWorkItems(Module &module, Interface &interface, const Options &options) {
  if (!all_of(interface.reflection.kernels, hasFixedSize))
    interface.reflection.specConstants.workGroupSize = {0, 1, 2};
  if (options.interface.regions && module.getDataLayout().getPointerSizeInBits(ir::Global) == 64) {
    const uint32_t first = interface.newSpecId();
    for (uint32_t word = 1; word < reflection::highWordCount; ++word)
      interface.newSpecId();
    interface.reflection.specConstants.rangeHighWords = first;
    favourNarrowRanges(module, first + reflection::indexOf(HighWord::Any, 0));
  }
  for (CallInst *call : ir::callsOf(module, ir::Primitive::WorkItem)) {
    if (!call->use_empty())
      call->replaceAllUsesWith(
          WorkItemLowering(*call, interface, options.interface).emit(workItemOf(*call)));
    call->eraseFromParent();
  }
}

} // namespace clast::vulkan
