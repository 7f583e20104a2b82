#include "compiler/lower/vulkan/memory/lasting_addresses.h"

#include "compiler/ir/primitives.h"

using namespace llvm;

namespace clast::vulkan {

const llvm::Argument *LastingAddresses::argumentOf(ObjectId object) const {
  return dyn_cast<llvm::Argument>(pointsTo.objects[object].value);
}

Value *LastingAddresses::emitBufferAddress(IRBuilderBase &user, ObjectId object) {
  const llvm::Argument *argument = argumentOf(object);
  Value *&address = addresses[argument];
  if (address)
    return address;
  Function &function = *user.GetInsertBlock()->getParent();
  IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Type *word = builder.getInt32Ty();
  auto read = [&](ArgumentProperty property, unsigned index) -> Value * {
    if (argument)
      return ir::emitArgumentProperty(builder, property, argument->getArgNo());
    GlobalVariable *view = plan.storages.at(object).buffer->viewAs(*function.getParent(), word);
    return builder.CreateLoad(word, ir::emitElement(builder, view, builder.getInt32(index)));
  };
  if (pointsTo.format.pointerBits == 32)
    return address = read(ArgumentProperty::BufferNarrowAddress, 0);
  Value *halves = PoisonValue::get(FixedVectorType::get(word, 2));
  halves = builder.CreateInsertElement(halves, read(ArgumentProperty::BufferAddressLow, 0), 0UL);
  halves = builder.CreateInsertElement(halves, read(ArgumentProperty::BufferAddressHigh, 1), 1);
  return address = builder.CreateBitCast(halves, builder.getInt64Ty());
}

Value *LastingAddresses::emitObjectAddress(IRBuilderBase &builder, ObjectId object) {
  Value *buffer = emitBufferAddress(builder, object);
  if (argumentOf(object))
    return buffer;
  return builder.CreateAdd(buffer,
                           ConstantInt::get(buffer->getType(), plan.storages.at(object).start));
}

Value *LastingAddresses::emitIsInBuffer(IRBuilderBase &builder, Value *address, uint32_t bytes,
                                        ObjectId object) {
  Value *offset = builder.CreateSub(address, emitBufferAddress(builder, object));
  Value *size = builder.getInt32(plan.variableBytes);
  if (const llvm::Argument *argument = argumentOf(object))
    size = ir::emitArgumentProperty(builder, ArgumentProperty::BufferSize, argument->getArgNo());
  if (bytes > 1)
    size = builder.CreateBinaryIntrinsic(Intrinsic::usub_sat, size, builder.getInt32(bytes - 1));
  return builder.CreateICmpULT(offset, builder.CreateZExt(size, offset->getType()));
}

} // namespace clast::vulkan
