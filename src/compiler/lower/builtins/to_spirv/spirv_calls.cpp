#include "compiler/ir/enumerations.h"
#include "compiler/lower/builtins/to_spirv/instructions.h"

using namespace llvm;

namespace clast::builtins {
namespace {

bool givesBooleans(spv::Op opcode) {
  return ir::floatPredicateOf(opcode) || (opcode >= spv::OpAny && opcode <= spv::OpSignBitSet);
}

Value *adapt(CallInst &call, const ir::SpirvFunction &function) {
  IRBuilder<> emit(&call);
  spv::Op opcode = function.opcode();
  Type *type = call.getType();
  if (Type *returned = call.getParamStructRetType(0)) {
    Value *result =
        emitInstruction(emit, opcode, returned, Operands(drop_begin(call.args())), function.suffix);
    return emit.CreateAlignedStore(result, call.getArgOperand(0), call.getParamAlign(0));
  }
  Value *first = call.getArgOperand(0);
  if ((opcode == spv::OpPtrCastToGeneric || opcode == spv::OpGenericCastToPtr) &&
      type->isPointerTy() && first->getType()->isPointerTy())
    return emit.CreateAddrSpaceCast(first, type);
  if (!givesBooleans(opcode) || !type->isIntOrIntVectorTy())
    return nullptr;
  Operands operands(call.args());
  if (first->getType()->isIntOrIntVectorTy() && !first->getType()->isIntOrIntVectorTy(1))
    operands[0] = emit.CreateIsNotNull(first);
  else if (type->isIntOrIntVectorTy(1))
    return nullptr;
  return emit.CreateZExt(emitInstruction(emit, opcode, type->getWithNewBitWidth(1), operands),
                         type);
}

} // namespace

void adaptSpirvCalls(Function &declaration, const ir::SpirvFunction &function) {
  if (function.isOpenclStd || declaration.arg_empty())
    return;
  for (CallInst *call : ir::callsTo(declaration))
    if (Value *result = adapt(*call, function))
      ir::replaceCall(*call, result);
}

} // namespace clast::builtins
