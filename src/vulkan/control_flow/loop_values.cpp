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

bool isNumber(const Value &value) {
  return value.getType()->isIntOrIntVectorTy() || value.getType()->isFPOrFPVectorTy();
}

/// A phi of different values keeps them, but a driver would fold one of a value and undef away.
void defineInputsOfPhis(BasicBlock &merge) {
  for (PHINode &phi : merge.phis())
    for (Use &input : phi.incoming_values())
      if (isa<UndefValue>(input))
        input = Constant::getNullValue(phi.getType());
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
      if (!isNumber(value) || (&block == &header && isa<PHINode>(value)) ||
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
  if ((device.int16 || device.int64) && device.divergentFences)
    return;
  // Inner loops come first.
  for (Function &function : module)
    for (BasicBlock &block : reverse(function))
      if (const ir::Construct construct = structure.lookup(&block); construct.continueTarget) {
        defineInputsOfPhis(*construct.merge);
        storeValuesOfLoop(block, *construct.merge);
      }
}

} // namespace clast::vulkan
