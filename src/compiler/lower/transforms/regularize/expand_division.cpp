#include "compiler/lower/transforms/regularize/expansions.h"
#include "options/profile.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Utils/IntegerDivision.h>

using namespace llvm;

namespace clast::transforms {
namespace {

/// Shifts and subtractions in a loop.
void defineLongDivision(IRBuilderBase &builder, Value *dividend, Value *divisor) {
  Value *quotient = builder.CreateUDiv(dividend, divisor);
  builder.CreateRet(quotient);
  llvm::expandDivision(cast<BinaryOperator>(quotient));
}

Value *highProduct(IRBuilderBase &builder, Value *left, Value *right) {
  Value *wideLeft = builder.CreateZExt(left, builder.getInt128Ty());
  Value *product = builder.CreateMul(wideLeft, builder.CreateZExt(right, builder.getInt128Ty()));
  return builder.CreateTrunc(builder.CreateLShr(product, 64), builder.getInt64Ty());
}

/// `inverse` is 2^64 / `divisor`, less at most `deficit`.
Value *divideByInverse(IRBuilderBase &builder, Value *dividend, Value *divisor, Value *inverse,
                       unsigned deficit) {
  Value *quotient = highProduct(builder, dividend, inverse);
  for (unsigned step = 0; step < deficit; ++step) {
    Value *rest = builder.CreateSub(dividend, builder.CreateMul(quotient, divisor));
    quotient = builder.CreateAdd(
        quotient, builder.CreateZExt(builder.CreateICmpUGE(rest, divisor), builder.getInt64Ty()));
  }
  return quotient;
}

Value *divideWords(IRBuilderBase &builder, Value *dividend, Value *divisor) {
  Value *word = builder.CreateTrunc(dividend, builder.getInt32Ty());
  return builder.CreateZExt(builder.CreateUDiv(word, builder.CreateTrunc(divisor, word->getType())),
                            builder.getInt64Ty());
}

/// One 32-bit division if that is enough. Otherwise 14 bits of the inverse from the divisor's top,
/// then Newton's steps, which stay below the true inverse.
void defineNewtonDivision(IRBuilderBase &builder, Value *dividend, Value *divisor) {
  Function *function = builder.GetInsertBlock()->getParent();
  BasicBlock *narrow = BasicBlock::Create(builder.getContext(), "", function);
  BasicBlock *wide = BasicBlock::Create(builder.getContext(), "", function);
  builder.CreateCondBr(
      builder.CreateIsNull(builder.CreateLShr(builder.CreateOr(dividend, divisor), 32)), narrow,
      wide);
  builder.SetInsertPoint(narrow);
  builder.CreateRet(divideWords(builder, dividend, divisor));

  builder.SetInsertPoint(wide);
  Value *zeros = builder.CreateBinaryIntrinsic(Intrinsic::ctlz, builder.CreateOr(divisor, 1),
                                               builder.getFalse());
  Value *top = builder.CreateLShr(builder.CreateShl(divisor, zeros), 48);
  Value *seed = divideWords(builder, builder.getInt64(UINT32_MAX),
                            builder.CreateAdd(top, builder.getInt64(1)));
  Value *shift = builder.CreateSub(builder.getInt64(63), zeros);
  Value *inverse = builder.CreateLShr(builder.CreateShl(seed, 47), shift);
  for (int step = 0; step < 3; ++step) {
    Value *error = builder.CreateNeg(builder.CreateMul(divisor, inverse));
    inverse = builder.CreateAdd(inverse, highProduct(builder, inverse, error));
  }
  builder.CreateRet(divideByInverse(builder, dividend, divisor, inverse, 2));
}

Function *unsignedDivision(Module &module, Type *type) {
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
  (type->isIntegerTy(64) ? defineNewtonDivision : defineLongDivision)(builder, function->getArg(0),
                                                                      function->getArg(1));
  return function;
}

Value *signedQuotient(IRBuilderBase &builder, Value *left, Value *right) {
  // The workaround "narrow-comparisons".
  auto isNegative = [&](Value *value) {
    auto *extension = dyn_cast<SExtInst>(value);
    bool hasNarrowForm = extension && extension->getSrcTy()->getScalarSizeInBits() > 1;
    return builder.CreateIsNeg(hasNarrowForm ? extension->getOperand(0) : value);
  };
  Value *leftIsNegative = isNegative(left);
  Value *rightIsNegative = isNegative(right);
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

  if (division.getType()->isVectorTy() && legality.worksAround("divide-by-lane"))
    return scalarize(builder, division);
  if (widthOf(&division) == 64 && legality.worksAround("expand-long-division")) {
    // No GPU has this instruction, so nothing is lost.
    auto fitsWord = [&](const Value *value) {
      return computeKnownBits(value, division.getDataLayout()).countMaxActiveBits() <= 32;
    };
    if (opcode == Instruction::UDiv && !division.getType()->isVectorTy() && fitsWord(left) &&
        fitsWord(right))
      return divideWords(builder, left, right);
  } else if (legality.hasArithmetic(division.getType())) {
    // Vulkan leaves the remainder of negative operands undefined.
    if (opcode != Instruction::SRem || legality.profile.hasSignedRemainder)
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
  auto *divisor = dyn_cast<ConstantInt>(right);
  if (divisor && divisor->getValue().isPowerOf2())
    return shiftRight(builder, left, divisor->getValue().logBase2());
  if (divisor && !divisor->isZero() && widthOf(right) == 64)
    return divideByInverse(builder, left, right,
                           builder.getInt64(UINT64_MAX / divisor->getZExtValue()), 1);
  return builder.CreateCall(unsignedDivision(*division.getModule(), division.getType()),
                            {left, right});
}

} // namespace clast::transforms
