#include "compiler/ir/variables.h"
#include "compiler/lower/kernel/builtins/builtin.h"
#include "compiler/lower/kernel/kernel.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace clast::kernel {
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
    return dialect::findOpenclInstruction(name) ? name : "";
  }
  }
}

/// For the intrinsics with two results, of which OpenCL.std stores the second.
Value *lowerPair(Emitter &emit, IntrinsicInst &call, StringRef name) {
  Value *operand = call.getArgOperand(0);
  Type *stored = operand->getType();
  if (name == "frexp")
    stored = stored->getWithNewType(emit.getInt32Ty());
  AllocaInst *slot = ir::createAlloca(*call.getFunction(), stored);
  Value *first = emit.extended(name, operand->getType(), {operand, slot});
  Value *second = emit.CreateLoad(stored, slot);
  if (name == "frexp")
    second = emit.CreateSExtOrTrunc(second, call.getType()->getStructElementType(1));
  return emit.pair(call.getType(), first, second);
}

/// An exponent of any width, scalar or not, as an i32 for each lane.
Value *exponentFor(Emitter &emit, Value *exponent, Type *type) {
  if (exponent->getType()->getScalarSizeInBits() > 32)
    exponent = emit.instruction(spv::OpSConvert, exponent->getType()->getWithNewBitWidth(32),
                                {exponent}, "_sat");
  return emit.splatLike(emit.CreateSExt(exponent, exponent->getType()->getWithNewBitWidth(32)),
                        type);
}

Value *lower(IntrinsicInst &call) {
  Emitter emit(call);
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
    Value *sine = emit.extended("sinpi", operand->getType(), {operand});
    return emit.pair(type, sine, emit.extended("cospi", operand->getType(), {operand}));
  }
  StringRef name = counterpartOf(id);
  if (name.empty())
    return nullptr;
  if (type->isStructTy())
    return lowerPair(emit, call, name);
  SmallVector<dialect::TypedArgument> operands;
  for (Value *argument : call.args())
    if (argument->getType() == type)
      operands.emplace_back(argument);
    else if (id == Intrinsic::powi || id == Intrinsic::ldexp)
      operands.emplace_back(exponentFor(emit, argument, type));
  return emit.extended(name, type, operands);
}

} // namespace

void lowerIntrinsics(Module &module) {
  for (Function &function : module)
    if (function.isIntrinsic())
      for (CallInst *call : dialect::callsTo(function))
        if (Value *result = lower(*cast<IntrinsicInst>(call)))
          dialect::replaceCall(*call, result);
}

} // namespace clast::kernel
