#include "compiler/import/spirv/state.h"
#include "compiler/ir/enumerations.h"
#include "spirv/newer.h"

using namespace llvm;

namespace clast::reader {
namespace {

std::optional<Instruction::BinaryOps> binaryOpcode(spv::Op opcode) {
  switch (opcode) {
  case spv::OpIAdd: return Instruction::Add;
  case spv::OpISub: return Instruction::Sub;
  case spv::OpIMul: return Instruction::Mul;
  case spv::OpUDiv: return Instruction::UDiv;
  case spv::OpSDiv: return Instruction::SDiv;
  case spv::OpUMod: return Instruction::URem;
  case spv::OpSRem: return Instruction::SRem;
  case spv::OpFAdd: return Instruction::FAdd;
  case spv::OpFSub: return Instruction::FSub;
  case spv::OpFMul: return Instruction::FMul;
  case spv::OpFDiv: return Instruction::FDiv;
  case spv::OpFRem: return Instruction::FRem;
  case spv::OpShiftLeftLogical: return Instruction::Shl;
  case spv::OpShiftRightLogical: return Instruction::LShr;
  case spv::OpShiftRightArithmetic: return Instruction::AShr;
  case spv::OpBitwiseAnd:
  case spv::OpLogicalAnd: return Instruction::And;
  case spv::OpBitwiseOr:
  case spv::OpLogicalOr: return Instruction::Or;
  case spv::OpBitwiseXor: return Instruction::Xor;
  default: return std::nullopt;
  }
}

std::optional<CmpInst::Predicate> predicateOf(spv::Op opcode) {
  switch (opcode) {
  case spv::OpIEqual:
  case spv::OpPtrEqual:
  case spv::OpLogicalEqual: return CmpInst::ICMP_EQ;
  case spv::OpINotEqual:
  case spv::OpPtrNotEqual:
  case spv::OpLogicalNotEqual: return CmpInst::ICMP_NE;
  case spv::OpUGreaterThan: return CmpInst::ICMP_UGT;
  case spv::OpSGreaterThan: return CmpInst::ICMP_SGT;
  case spv::OpUGreaterThanEqual: return CmpInst::ICMP_UGE;
  case spv::OpSGreaterThanEqual: return CmpInst::ICMP_SGE;
  case spv::OpULessThan: return CmpInst::ICMP_ULT;
  case spv::OpSLessThan: return CmpInst::ICMP_SLT;
  case spv::OpULessThanEqual: return CmpInst::ICMP_ULE;
  case spv::OpSLessThanEqual: return CmpInst::ICMP_SLE;
  default: return ir::floatPredicateOf(opcode);
  }
}

void applyDecorations(const State &state, const Op &op, Instruction &instruction) {
  if (isa<OverflowingBinaryOperator>(instruction)) {
    instruction.setHasNoSignedWrap(state.index.isDecorated(op.result, spv::DecorationNoSignedWrap));
    instruction.setHasNoUnsignedWrap(
        state.index.isDecorated(op.result, spv::DecorationNoUnsignedWrap));
  }
  if (!isa<FPMathOperator>(instruction))
    return;
  uint32_t mode = state.index.decoration(op.result, spv::DecorationFPFastMathMode).value_or(0);
  FastMathFlags flags;
  flags.setNoNaNs(mode & spv::FPFastMathModeNotNaNMask);
  flags.setNoInfs(mode & spv::FPFastMathModeNotInfMask);
  flags.setNoSignedZeros(mode & spv::FPFastMathModeNSZMask);
  flags.setAllowReciprocal(mode & spv::FPFastMathModeAllowRecipMask);
  flags.setAllowContract(state.mayContract &&
                         !state.index.isDecorated(op.result, spv::DecorationNoContraction));
  if (mode & spv::FPFastMathModeFastMask)
    flags.setFast();
  instruction.setFastMathFlags(flags);
}

Value *operandOfResultType(State &state, const Op &op, bool isFloat) {
  Type *type = state.type(op.type);
  require(isFloat ? type->isFPOrFPVectorTy() : type->isIntOrIntVectorTy(),
          "the result type does not fit the operation");
  return state.value(op[0], type);
}

Value *checkedCast(State &state, Instruction::CastOps opcode, Value *value, Type *type) {
  if (value->getType() == type)
    return value;
  require(CastInst::castIsValid(opcode, value, type), "the operand cannot become the result type");
  return state.builder.CreateCast(opcode, value, type);
}

Value *resize(State &state, Value *value, Type *type, Instruction::CastOps widen,
              Instruction::CastOps narrow = Instruction::Trunc) {
  bool widens = value->getType()->getScalarSizeInBits() < type->getScalarSizeInBits();
  return checkedCast(state, widens ? widen : narrow, value, type);
}

Value *binary(State &state, const Op &op, Instruction::BinaryOps opcode) {
  bool isFloat = op.info->name.starts_with('F');
  Value *left = operandOfResultType(state, op, isFloat);
  Value *right = Instruction::isShift(opcode)
                     ? resize(state, state.value(op[1]), left->getType(), Instruction::ZExt)
                     : state.value(op[1], left->getType());
  auto *result = cast<Instruction>(state.builder.CreateBinOp(opcode, left, right));
  applyDecorations(state, op, *result);
  return result;
}

Value *compare(State &state, const Op &op, CmpInst::Predicate predicate) {
  Value *left = state.value(op[0]);
  Type *type = left->getType();
  require(CmpInst::isFPPredicate(predicate) ? type->isFPOrFPVectorTy()
                                            : type->isIntOrIntVectorTy() || type->isPointerTy(),
          "the operands cannot be compared");
  Value *right = state.value(op[1], type);
  // This is how pointers are compared before SPIR-V 1.4, and it need not expose their addresses.
  auto *leftCast = dyn_cast<PtrToIntInst>(left);
  auto *rightCast = dyn_cast<PtrToIntInst>(right);
  if (leftCast && rightCast && leftCast->getSrcTy() == rightCast->getSrcTy() &&
      type->isIntegerTy(state.index.pointerBits) && !CmpInst::isSigned(predicate))
    return state.builder.CreateICmp(predicate, leftCast->getOperand(0), rightCast->getOperand(0));
  return state.builder.CreateCmp(predicate, left, right);
}

/// Also between a pointer and an integer or a vector.
Value *bitcast(State &state, Value *value, Type *type) {
  Type *address = state.builder.getIntNTy(state.index.pointerBits);
  if (value->getType()->isPointerTy() && !type->isPointerTy())
    value = state.builder.CreatePtrToInt(value, address);
  if (type->isPointerTy() && !value->getType()->isPointerTy())
    return state.builder.CreateIntToPtr(checkedCast(state, Instruction::BitCast, value, address),
                                        type);
  return checkedCast(state, Instruction::BitCast, value, type);
}

Value *convert(State &state, const Op &op) {
  // Conversions that saturate or round in another way are built-ins.
  if (state.index.isDecorated(op.result, spv::DecorationSaturatedConversion) ||
      state.index.isDecorated(op.result, spv::DecorationFPRoundingMode))
    return nullptr;
  Value *value = state.value(op[0]);
  Type *type = state.sizedType(op.type);
  switch (op.opcode) {
  case spv::OpConvertFToU: return checkedCast(state, Instruction::FPToUI, value, type);
  case spv::OpConvertFToS: return checkedCast(state, Instruction::FPToSI, value, type);
  case spv::OpConvertSToF: return checkedCast(state, Instruction::SIToFP, value, type);
  case spv::OpConvertUToF: return checkedCast(state, Instruction::UIToFP, value, type);
  case spv::OpUConvert: return resize(state, value, type, Instruction::ZExt);
  case spv::OpSConvert: return resize(state, value, type, Instruction::SExt);
  case spv::OpFConvert:
    // Between half and bfloat.
    if (type->getScalarSizeInBits() == 16 && value->getType()->getScalarSizeInBits() == 16)
      value = checkedCast(state, Instruction::FPExt, value,
                          type->getWithNewType(state.builder.getFloatTy()));
    return resize(state, value, type, Instruction::FPExt, Instruction::FPTrunc);
  case spv::OpConvertPtrToU: return checkedCast(state, Instruction::PtrToInt, value, type);
  case spv::OpConvertUToPtr: return checkedCast(state, Instruction::IntToPtr, value, type);
  case spv::OpBitcast: return bitcast(state, value, type);
  default: return checkedCast(state, Instruction::AddrSpaceCast, value, type);
  }
}

/// The remainder that has the sign of the divisor.
Value *modulo(State &state, const Op &op) {
  auto &builder = state.builder;
  bool isFloat = op.opcode == spv::OpFMod;
  Value *left = operandOfResultType(state, op, isFloat);
  Value *right = state.value(op[1], left->getType());
  Value *zero = Constant::getNullValue(left->getType());
  Value *rest = builder.CreateBinOp(isFloat ? Instruction::FRem : Instruction::SRem, left, right);
  CmpInst::Predicate less = isFloat ? CmpInst::FCMP_OLT : CmpInst::ICMP_SLT;
  Value *restIsNegative = builder.CreateCmp(less, rest, zero);
  Value *signsDiffer = builder.CreateXor(restIsNegative, builder.CreateCmp(less, right, zero));
  Value *adjusts = builder.CreateAnd(
      signsDiffer, builder.CreateCmp(isFloat ? CmpInst::FCMP_ONE : CmpInst::ICMP_NE, rest, zero));
  Value *result = builder.CreateSelect(
      adjusts, builder.CreateBinOp(isFloat ? Instruction::FAdd : Instruction::Add, rest, right),
      rest);
  return isFloat ? builder.CreateCopySign(result, right) : result;
}

Value *scaleVector(State &state, const Op &op) {
  Value *vector = operandOfResultType(state, op, true);
  auto *type = dyn_cast<FixedVectorType>(vector->getType());
  require(type != nullptr, "a vector is expected");
  Value *factor = state.value(op[1], type->getElementType());
  return state.builder.CreateFMul(vector,
                                  state.builder.CreateVectorSplat(type->getNumElements(), factor));
}

Value *select(State &state, const Op &op) {
  Value *condition = state.value(op[0]);
  Value *chosen = state.value(op[1]);
  Value *other = state.value(op[2]);
  require(!SelectInst::areInvalidOperands(condition, chosen, other), "the operands do not match");
  return state.builder.CreateSelect(condition, chosen, other);
}

} // namespace

Value *readArithmetic(State &state, const Op &op) {
  // LLVM's instructions take no matrices.
  if (op.type != 0 && op.opcode != spv::OpSelect && state.type(op.type)->isTargetExtTy())
    return nullptr;
  if (op.opcode == newer::OpArithmeticFence) {
    Value *value = operandOfResultType(state, op, true);
    return state.builder.CreateArithmeticFence(value, value->getType());
  }
  if (std::optional<Instruction::BinaryOps> opcode = binaryOpcode(op.opcode))
    return binary(state, op, *opcode);
  if (std::optional<CmpInst::Predicate> predicate = predicateOf(op.opcode))
    return compare(state, op, *predicate);
  switch (op.opcode) {
  case spv::OpSNegate: return state.builder.CreateNeg(operandOfResultType(state, op, false));
  case spv::OpFNegate: return state.builder.CreateFNeg(operandOfResultType(state, op, true));
  case spv::OpNot:
  case spv::OpLogicalNot: return state.builder.CreateNot(operandOfResultType(state, op, false));
  case spv::OpSMod:
  case spv::OpFMod: return modulo(state, op);
  case spv::OpVectorTimesScalar: return scaleVector(state, op);
  case spv::OpSelect: return select(state, op);
  case spv::OpConvertFToU:
  case spv::OpConvertFToS:
  case spv::OpConvertSToF:
  case spv::OpConvertUToF:
  case spv::OpUConvert:
  case spv::OpSConvert:
  case spv::OpFConvert:
  case spv::OpConvertPtrToU:
  case spv::OpConvertUToPtr:
  case spv::OpPtrCastToGeneric:
  case spv::OpGenericCastToPtr:
  case spv::OpPtrCastToCrossWorkgroupINTEL:
  case spv::OpCrossWorkgroupCastToPtrINTEL:
  case spv::OpBitcast: return convert(state, op);
  default: return nullptr;
  }
}

} // namespace clast::reader
