#include "compiler/lower/vulkan/flat_work_groups.h"

#include "compiler/ir/primitives.h"
#include "compiler/ir/reach.h"
#include "compiler/ir/subgroups.h"
#include "compiler/lower/vulkan/work_items.h"

#include <array>

using namespace llvm;

namespace clast::vulkan {
namespace {

using PerDimension = std::array<Value *, 3>;

PerDimension emitSize(IRBuilderBase &builder, Interface &interface) {
  const auto &specIds = interface.reflection.specConstants.workGroupSize;
  const Kernel &kernel = interface.kernelOf(*builder.GetInsertBlock()->getParent());
  PerDimension size;
  for (auto [dimension, extent] : enumerate(size))
    extent = specIds ? emitSpecConstant(builder, (*specIds)[dimension], 1)
                     : builder.getInt32((*kernel.requiredWorkGroupSize)[dimension]);
  return size;
}

/// A lane that only pads the work-group gets an ID outside it.
PerDimension emitLocalId(IRBuilderBase &builder, const PerDimension &size) {
  Value *index =
      ir::emitBuiltInVariable(builder, spv::BuiltInLocalInvocationIndex, builder.getInt32Ty());
  // The sizes are constants to a driver, so a launch in one dimension divides nothing.
  Value *isRow = builder.CreateICmpEQ(builder.CreateMul(size[1], size[2]), builder.getInt32(1));
  Value *row = builder.CreateSelect(isRow, builder.getInt32(0), builder.CreateUDiv(index, size[0]));
  Value *layer = builder.CreateUDiv(row, size[1]);
  return {builder.CreateSub(index, builder.CreateMul(row, size[0])),
          builder.CreateSub(row, builder.CreateMul(layer, size[1])), layer};
}

Value *emitId(CallInst &read, bool isGlobal, Interface &interface) {
  IRBuilder<> builder(&read);
  const PerDimension size = emitSize(builder, interface);
  Value *result = PoisonValue::get(read.getType());
  const PerDimension local = emitLocalId(builder, size);
  for (unsigned dimension = 0; dimension < 3; ++dimension) {
    Value *id = local[dimension];
    if (isGlobal) {
      Value *group = builder.CreateExtractElement(
          ir::emitBuiltInVariable(builder, spv::BuiltInWorkgroupId, read.getType()), dimension);
      id = builder.CreateAdd(builder.CreateMul(group, size[dimension]), id);
    }
    result = builder.CreateInsertElement(result, id, dimension);
  }
  return result;
}

} // namespace

void flattenWorkGroups(Module &module, Interface &interface) {
  if (ir::functionsReaching(module, ir::usesSubgroups).empty())
    return;
  module.addModuleFlag(Module::Max, ir::flatWorkGroupsFlag, 1);
  for (CallInst *read : ir::callsOf(module, ir::Primitive::BuiltInVariable)) {
    const uint32_t variable = ir::asPrimitive(*read)->code;
    if (variable != spv::BuiltInLocalInvocationId && variable != spv::BuiltInGlobalInvocationId)
      continue;
    read->replaceAllUsesWith(emitId(*read, variable == spv::BuiltInGlobalInvocationId, interface));
    read->eraseFromParent();
  }
}

} // namespace clast::vulkan
