#include "compiler/ir/device_pointers.h"
#include "compiler/lower/transforms/regularize/limbs.h"
#include "compiler/lower/transforms/regularize/passes.h"
#include "compiler/lower/transforms/regularize/splitter.h"

using namespace llvm;

namespace clast::transforms {
namespace {

unsigned limbCount(const Type *type) { return divideCeil(type->getIntegerBitWidth(), limbBits); }

/// The bits of the top limb that lie above the integer.
unsigned spareBits(const Type *type) {
  return limbCount(type) * limbBits - type->getIntegerBitWidth();
}

class IntegerSplitter final : public Splitter {
public:
  IntegerSplitter(Module &module, const Legality &legality, Diagnostics &diagnostics)
      : Splitter(module, diagnostics), legality(legality), arithmetic(builder, legality) {}

private:
  Shape shapeOf(Type *type) const override {
    if (!legality.lacksInteger(type))
      return {};
    return {Type::getInt32Ty(type->getContext()), limbCount(type)};
  }

  Constant *partOfConstant(Constant *constant, unsigned index) const override {
    const APInt &value = cast<ConstantInt>(constant)->getValue();
    return ConstantInt::get(constant->getContext(),
                            value.lshr(index * limbBits).zextOrTrunc(limbBits));
  }

  Values rewriteOperation(Instruction &instruction) override {
    if (auto *compare = dyn_cast<ICmpInst>(&instruction)) {
      Values left = limbsOf(compare->getOperand(0), compare->isSigned());
      return {arithmetic.compare(compare->getPredicate(), left,
                                 limbsOf(compare->getOperand(1), compare->isSigned()))};
    }
    if (isa<TruncInst, ZExtInst, SExtInst>(instruction))
      return resize(instruction.getOperand(0), instruction.getType(), isa<SExtInst>(instruction));
    if (auto *operation = dyn_cast<BinaryOperator>(&instruction))
      return calculate(*operation);
    if (isa<IntToPtrInst>(instruction) && legality.profile.flavour == target::Flavour::Shader) {
      Values address = limbsOf(instruction.getOperand(0), false);
      address.resize(2, builder.getInt32(0));
      return {ir::emitPointerFromWords(builder, address[0], address[1], instruction.getType())};
    }
    return {};
  }

  /// Any integer as limbs, with the top one extended.
  Values limbsOf(Value *value, bool isSigned) {
    Type *type = value->getType();
    Type *limb = builder.getInt32Ty();
    if (!legality.lacksInteger(type)) {
      Values limbs = {builder.CreateIntCast(value, limb, isSigned)};
      if (limbCount(type) == 2)
        limbs.push_back(builder.CreateTrunc(builder.CreateLShr(value, limbBits), limb));
      return limbs;
    }
    Values limbs = partsOf(value);
    if (unsigned spare = spareBits(type); spare != 0 && isSigned)
      limbs.back() = builder.CreateAShr(builder.CreateShl(limbs.back(), spare), spare);
    return limbs;
  }

  Values clearSpareBits(Values limbs, Type *type) {
    if (unsigned spare = spareBits(type))
      limbs.back() = builder.CreateAnd(limbs.back(), ~0U >> spare);
    return limbs;
  }

  Values resize(Value *value, Type *type, bool isSigned) {
    Values limbs = limbsOf(value, isSigned);
    limbs.resize(limbCount(type), isSigned ? arithmetic.signLimb(limbs) : builder.getInt32(0));
    if (legality.lacksInteger(type)) {
      bool onlyAddsZeros =
          !isSigned && type->getIntegerBitWidth() > value->getType()->getIntegerBitWidth();
      return onlyAddsZeros ? limbs : clearSpareBits(limbs, type);
    }
    Value *result = builder.CreateZExtOrTrunc(limbs[0], type);
    if (limbs.size() == 2) {
      Value *high = builder.CreateShl(builder.CreateZExt(limbs[1], type), limbBits);
      result = builder.CreateOr(result, high);
    }
    return {result};
  }

  Values calculate(BinaryOperator &operation) {
    Type *type = operation.getType();
    Instruction::BinaryOps opcode = operation.getOpcode();
    Values left = limbsOf(operation.getOperand(0), opcode == Instruction::AShr);
    Values right = limbsOf(operation.getOperand(1), false);
    switch (opcode) {
    case Instruction::Add: return clearSpareBits(arithmetic.add(left, right), type);
    case Instruction::Sub: return clearSpareBits(arithmetic.subtract(left, right), type);
    case Instruction::Mul: return clearSpareBits(arithmetic.multiply(left, right), type);
    case Instruction::Shl:
    case Instruction::AShr: return clearSpareBits(arithmetic.shift(opcode, left, right[0]), type);
    case Instruction::LShr: return arithmetic.shift(opcode, left, right[0]);
    case Instruction::And:
    case Instruction::Or:
    case Instruction::Xor: return arithmetic.bitwise(opcode, left, right);
    default: return {};
    }
  }

  const Legality &legality;
  LimbArithmetic arithmetic;
};

} // namespace

void splitIntegers(Module &module, const Legality &legality, Diagnostics &diagnostics) {
  IntegerSplitter(module, legality, diagnostics).run();
}

} // namespace clast::transforms
