#include "transforms/regularize/expansions.h"

#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/IntegerDivision.h>

using namespace llvm;

namespace clast::transforms {
namespace {

/// A function that divides unsigned integers in a loop of shifts and subtractions.
Function *longDivision(Module &module, Type *type) {
  std::string name = "__clast_udiv_i" + std::to_string(type->getIntegerBitWidth());
  auto *signature = FunctionType::get(type, {type, type}, false);
  if (Function *known = module.getFunction(name);
      known && known->getFunctionType() == signature && !known->isDeclaration())
    return known;
  Function *function = Function::Create(signature, GlobalValue::InternalLinkage, name, module);
  function->setDoesNotAccessMemory();
  function->setDoesNotThrow();
  function->setWillReturn();
  IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", function));
  Value *quotient = builder.CreateUDiv(function->getArg(0), function->getArg(1));
  builder.CreateRet(quotient);
  llvm::expandDivision(cast<BinaryOperator>(quotient));
  return function;
}

Value *signedQuotient(IRBuilderBase &builder, Value *left, Value *right) {
  Value *leftIsNegative = builder.CreateIsNeg(left);
  Value *rightIsNegative = builder.CreateIsNeg(right);
  Value *dividend = negateIf(builder, leftIsNegative, left);
  Value *quotient = builder.CreateUDiv(dividend, negateIf(builder, rightIsNegative, right));
  return negateIf(builder, builder.CreateXor(leftIsNegative, rightIsNegative), quotient);
}

} // namespace

Value *expandDivision(Expansion expansion, BinaryOperator &division) {
  auto [builder, legality] = expansion;
  Instruction::BinaryOps opcode = division.getOpcode();
  bool isSigned = opcode == Instruction::SDiv || opcode == Instruction::SRem;
  Value *left = division.getOperand(0);
  Value *right = division.getOperand(1);

  if (legality.hasArithmetic(division.getType())) {
    // Vulkan leaves the remainder of negative operands undefined.
    if (opcode != Instruction::SRem || !legality.isVulkan())
      return nullptr;
  } else if (unsigned bits = legality.containerFor(widthOf(&division))) {
    Type *wide = integersLike(&division, bits);
    Value *wideLeft = builder.CreateIntCast(left, wide, isSigned);
    Value *wideRight = builder.CreateIntCast(right, wide, isSigned);
    return builder.CreateTrunc(builder.CreateBinOp(opcode, wideLeft, wideRight),
                               division.getType());
  }

  if (opcode == Instruction::SRem || opcode == Instruction::URem) {
    Value *quotient =
        builder.CreateBinOp(isSigned ? Instruction::SDiv : Instruction::UDiv, left, right);
    return builder.CreateSub(left, builder.CreateMul(quotient, right));
  }
  if (isSigned)
    return signedQuotient(builder, left, right);
  if (division.getType()->isVectorTy())
    return scalarize(builder, division);
  if (auto *divisor = dyn_cast<ConstantInt>(right); divisor && divisor->getValue().isPowerOf2())
    return shiftRight(builder, left, divisor->getValue().logBase2());
  return builder.CreateCall(longDivision(*division.getModule(), division.getType()), {left, right});
}

} // namespace clast::transforms
