#include "compiler/ir/call_graph.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/variables.h"
#include "compiler/lower/vulkan/interface.h"

using namespace llvm;

namespace clast::vulkan {
namespace {

Value *emitWord(IRBuilderBase &builder, unsigned ordinal, unsigned index) {
  return ir::emitPrimitive(builder, {ir::Primitive::ArgumentWord}, builder.getInt32Ty(),
                           {builder.getInt32(ordinal), builder.getInt32(index)});
}

/// The argument in a private variable. Push constants cannot be indexed by a varying value.
Value *emitCopy(IRBuilderBase &builder, const llvm::Argument &parameter, Type *type,
                unsigned size) {
  Function &kernel = *builder.GetInsertBlock()->getParent();
  unsigned words = divideCeil(size, 4);
  AllocaInst *copy = ir::createAlloca(kernel, ArrayType::get(builder.getInt32Ty(), words));
  copy->setAlignment(std::max({Align(4), parameter.getParamAlign().valueOrOne(),
                               kernel.getDataLayout().getABITypeAlign(type)}));
  for (unsigned index = 0; index < words; ++index)
    builder.CreateStore(emitWord(builder, parameter.getArgNo(), index),
                        builder.CreateConstInBoundsGEP1_32(builder.getInt32Ty(), copy, index));
  return copy;
}

Value *emitUnpacked(IRBuilderBase &builder, const llvm::Argument &parameter, unsigned size) {
  Type *type = parameter.getType();
  if (parameter.hasByValAttr())
    return builder.CreateAddrSpaceCast(
        emitCopy(builder, parameter, parameter.getParamByValType(), size), type);
  unsigned bits = type->getPrimitiveSizeInBits();
  if (bits != 0 && bits % 32 == 0)
    return emitArgumentValue(builder, parameter.getArgNo(), type);
  if (bits != 0 && bits < 32)
    return builder.CreateBitCast(
        builder.CreateTrunc(emitWord(builder, parameter.getArgNo(), 0), builder.getIntNTy(bits)),
        type);
  return builder.CreateLoad(type, emitCopy(builder, parameter, type, size));
}

} // namespace

Value *emitArgumentValue(IRBuilderBase &builder, unsigned ordinal, Type *type) {
  unsigned count = type->getPrimitiveSizeInBits() / 32;
  if (count == 1)
    return builder.CreateBitCast(emitWord(builder, ordinal, 0), type);
  Value *words = PoisonValue::get(FixedVectorType::get(builder.getInt32Ty(), count));
  for (unsigned index = 0; index < count; ++index)
    words = builder.CreateInsertElement(words, emitWord(builder, ordinal, index), index);
  return builder.CreateBitCast(words, type);
}

void unpackValueArguments(Module &module, Interface &interface) {
  for (Function *function : ir::kernelsOf(module)) {
    BasicBlock &entry = function->getEntryBlock();
    IRBuilder<> builder(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
    for (auto [parameter, argument] :
         zip(function->args(), interface.kernelOf(*function).arguments))
      if (argument.kind == ArgumentKind::PodPushConstant && !parameter.use_empty())
        parameter.replaceAllUsesWith(emitUnpacked(builder, parameter, argument.size));
  }
}

} // namespace clast::vulkan
