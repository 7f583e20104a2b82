#include "vulkan/control_flow/loop_values.h"

#include "ir/primitives.h"
#include "ir/variables.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

Value *emitUnknownElement(IRBuilder<> &builder, AllocaInst *variable) {
  Value *counts = ir::emitBuiltInVariable(builder, spv::BuiltInNumWorkgroups,
                                          FixedVectorType::get(builder.getInt32Ty(), 3));
  Value *zero = builder.CreateLShr(builder.CreateExtractElement(counts, 2), 31);
  return ir::emitElement(builder, variable, zero);
}

void storeValuesOfLoop(BasicBlock &header, BasicBlock &merge) {
  const auto body = make_range(header.getIterator(), merge.getIterator());
  const SmallPtrSet<BasicBlock *, 16> inside(from_range, make_pointer_range(body));
  const auto isOutside = [&](const Use &use) {
    auto *user = cast<Instruction>(use.getUser());
    auto *phi = dyn_cast<PHINode>(user);
    return !inside.contains(phi ? phi->getIncomingBlock(use) : user->getParent());
  };
  IRBuilder<> builder(header.getContext());
  for (BasicBlock &block : body)
    for (Instruction &value : block) {
      Type *type = value.getType();
      const bool isNumber = type->isIntOrIntVectorTy() || type->isFPOrFPVectorTy();
      if (!isNumber || (&block == &header && isa<PHINode>(value)) ||
          none_of(value.uses(), isOutside))
        continue;
      AllocaInst *variable = ir::createAlloca(*header.getParent(), ArrayType::get(type, 2));
      builder.SetInsertPoint(merge.getFirstInsertionPt());
      value.replaceUsesWithIf(builder.CreateLoad(type, emitUnknownElement(builder, variable)),
                              isOutside);
      builder.SetInsertPoint(block.getTerminator());
      builder.CreateStore(&value, emitUnknownElement(builder, variable));
    }
}

} // namespace

void storeLoopValues(Module &module, const ir::Structure &structure, const DeviceFeatures &device) {
  if (device.int16 || device.int64)
    return;
  // Inner loops come first.
  for (Function &function : module)
    for (BasicBlock &block : reverse(function))
      if (const ir::Construct construct = structure.lookup(&block); construct.continueTarget)
        storeValuesOfLoop(block, *construct.merge);
}

} // namespace clast::vulkan
