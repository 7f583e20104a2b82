#include "compiler/ir/variables.h"
#include "compiler/lower/builtins/builtins.h"
#include "compiler/lower/builtins/to_spirv/instructions.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace clast::builtins {
namespace {

/// The instruction of OpenCL.std for an intrinsic whose operands are all like its result.
StringRef counterpartOf(Intrinsic::ID id) {
  switch (id) {
  case Intrinsic::abs: return "s_abs";
  case Intrinsic::ctlz: return "clz";
  case Intrinsic::cttz: return "ctz";
  case Intrinsic::ctpop: return "popcount";
  case Intrinsic::smin: return "s_min";
  case Intrinsic::smax: return "s_max";
  case Intrinsic::umin: return "u_min";
  case Intrinsic::umax: return "u_max";
  case Intrinsic::sadd_sat: return "s_add_sat";
  case Intrinsic::ssub_sat: return "s_sub_sat";
  case Intrinsic::uadd_sat: return "u_add_sat";
  case Intrinsic::usub_sat: return "u_sub_sat";
  case Intrinsic::fmuladd: return "mad";
  case Intrinsic::minnum: return "fmin";
  case Intrinsic::maxnum: return "fmax";
  case Intrinsic::roundeven: return "rint";
  case Intrinsic::powi: return "pown";
  default: {
    // The mathematical functions have C's names in both.
    StringRef name = Intrinsic::getBaseName(id).split('.').second;
    return ir::findOpenclInstruction(name) ? name : "";
  }
  }
}

Value *pair(IRBuilderBase &emit, Type *type, Value *first, Value *second) {
  return emit.CreateInsertValue(emit.CreateInsertValue(PoisonValue::get(type), first, 0), second,
                                1);
}

/// For the intrinsics with two results, of which OpenCL.std stores the second.
Value *lowerPair(IRBuilderBase &emit, IntrinsicInst &call, StringRef name) {
  Value *operand = call.getArgOperand(0);
  Type *stored = operand->getType();
  if (name == "frexp")
    stored = stored->getWithNewType(emit.getInt32Ty());
  AllocaInst *slot = ir::createAlloca(*call.getFunction(), stored);
  Value *first = emitExtended(emit, name, operand->getType(), {operand, slot});
  Value *second = emit.CreateLoad(stored, slot);
  if (name == "frexp")
    second = emit.CreateSExtOrTrunc(second, call.getType()->getStructElementType(1));
  return pair(emit, call.getType(), first, second);
}

/// An exponent of any width, scalar or not, as an i32 for each lane.
Value *exponentFor(IRBuilderBase &emit, Value *exponent, Type *type) {
  if (exponent->getType()->getScalarSizeInBits() > 32)
    exponent = emitInstruction(emit, spv::OpSConvert, exponent->getType()->getWithNewBitWidth(32),
                               {exponent}, "_sat");
  exponent = emit.CreateSExt(exponent, exponent->getType()->getWithNewBitWidth(32));
  return type->isVectorTy() && !exponent->getType()->isVectorTy()
             ? emit.CreateVectorSplat(laneCount(type), exponent)
             : exponent;
}

Value *lower(IntrinsicInst &call) {
  IRBuilder<> emit(&call);
  Type *type = call.getType();
  Intrinsic::ID id = call.getIntrinsicID();
  if (id == Intrinsic::ptrmask) {
    Value *mask = call.getArgOperand(1);
    Value *address = emit.CreatePtrToInt(call.getArgOperand(0), mask->getType());
    return emit.CreatePtrAdd(call.getArgOperand(0),
                             emit.CreateSub(emit.CreateAnd(address, mask), address));
  }
  if (id == Intrinsic::sincospi) {
    Value *operand = call.getArgOperand(0);
    Value *sine = emitExtended(emit, "sinpi", operand->getType(), {operand});
    return pair(emit, type, sine, emitExtended(emit, "cospi", operand->getType(), {operand}));
  }
  StringRef name = counterpartOf(id);
  if (name.empty())
    return nullptr;
  if (type->isStructTy())
    return lowerPair(emit, call, name);
  SmallVector<ir::TypedArgument> operands;
  for (Value *argument : call.args())
    if (argument->getType() == type)
      operands.emplace_back(argument);
    else if (id == Intrinsic::powi || id == Intrinsic::ldexp)
      operands.emplace_back(exponentFor(emit, argument, type));
  return emitExtended(emit, name, type, operands);
}

} // namespace

void writeIntrinsicsAsSpirvCalls(Module &module) {
  for (Function &function : module)
    if (function.isIntrinsic())
      for (CallInst *call : ir::callsTo(function))
        if (Value *result = lower(*cast<IntrinsicInst>(call)))
          ir::replaceCall(*call, result);
}

} // namespace clast::builtins
