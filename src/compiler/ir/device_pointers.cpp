#include "compiler/ir/device_pointers.h"

#include "compiler/ir/primitives.h"

using namespace llvm;

namespace clast::ir {

Value *emitPointerFromWords(IRBuilderBase &builder, Value *low, Value *high, Type *pointerType) {
  Value *words = PoisonValue::get(FixedVectorType::get(builder.getInt32Ty(), 2));
  words = builder.CreateInsertElement(words, low, builder.getInt32(0));
  words = builder.CreateInsertElement(words, high, builder.getInt32(1));
  return emitSpirvOp(builder, spv::OpBitcast, pointerType, {words});
}

Value *deviceAddressOf(const Value &pointer) {
  if (!pointer.getType()->isPointerTy())
    return nullptr;
  const bool isFromWords =
      isPrimitive(pointer, Primitive::SpirvOp) && asPrimitive(pointer)->code == spv::OpBitcast;
  return isFromWords || isa<IntToPtrInst>(pointer) ? cast<User>(pointer).getOperand(0) : nullptr;
}

} // namespace clast::ir
