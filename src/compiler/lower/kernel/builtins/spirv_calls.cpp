#include "compiler/lower/kernel/builtins/builtin.h"

using namespace llvm;

namespace clast::kernel {
namespace {

bool givesBooleans(spv::Op opcode) {
  return dialect::floatPredicateOf(opcode) || (opcode >= spv::OpAny && opcode <= spv::OpSignBitSet);
}

Value *adapt(CallInst &call, const dialect::SpirvFunction &function) {
  Emitter emit(call);
  spv::Op opcode = function.opcode();
  Type *type = call.getType();
  if (Type *returned = call.getParamStructRetType(0)) {
    Value *result =
        emit.instruction(opcode, returned, Arguments(drop_begin(call.args())), function.suffix);
    return emit.CreateAlignedStore(result, call.getArgOperand(0), call.getParamAlign(0));
  }
  Value *first = call.getArgOperand(0);
  if ((opcode == spv::OpPtrCastToGeneric || opcode == spv::OpGenericCastToPtr) &&
      type->isPointerTy() && first->getType()->isPointerTy())
    return emit.CreateAddrSpaceCast(first, type);
  if (!givesBooleans(opcode) || !type->isIntOrIntVectorTy())
    return nullptr;
  Arguments operands(call.args());
  if (first->getType()->isIntOrIntVectorTy() && !first->getType()->isIntOrIntVectorTy(1))
    operands[0] = emit.CreateIsNotNull(first);
  else if (type->isIntOrIntVectorTy(1))
    return nullptr;
  return emit.CreateZExt(emit.instruction(opcode, type->getWithNewBitWidth(1), operands), type);
}

} // namespace

void adaptSpirvCalls(Function &declaration, const dialect::SpirvFunction &function) {
  if (function.isOpenclStd || declaration.arg_empty())
    return;
  for (CallInst *call : dialect::callsTo(declaration))
    if (Value *result = adapt(*call, function))
      dialect::replaceCall(*call, result);
}

} // namespace clast::kernel
