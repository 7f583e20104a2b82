#include "compiler/ir/enumerations.h"
#include "compiler/ir/types.h"
#include "compiler/lower/builtins/from_spirv/spirv_call.h"

using namespace llvm;

namespace clast::builtins {
namespace {

bool takesAlike(const SpirvCall &call, StringRef classes) {
  return call.takes(classes) && call[0]->getType() == call[1]->getType();
}

Value *testFloat(const SpirvCall &call) {
  if (!call.takes("f"))
    return nullptr;
  Type *type = call[0]->getType();
  if (call.opcode() == spv::OpSignBitSet)
    return call.truth(call.builder.CreateIsNeg(call.builder.CreateBitCast(
        call[0], type->getWithNewType(call.builder.getIntNTy(type->getScalarSizeInBits())))));
  FPClassTest classes = call.opcode() == spv::OpIsNan      ? fcNan
                        : call.opcode() == spv::OpIsInf    ? fcInf
                        : call.opcode() == spv::OpIsFinite ? fcFinite
                                                           : fcNormal;
  return call.truth(call.builder.createIsFPClass(call[0], classes));
}

Value *testLanes(const SpirvCall &call) {
  if (!call.takes("i"))
    return nullptr;
  Value *lanes = call.builder.CreateIsNotNull(call[0]);
  if (!lanes->getType()->isVectorTy())
    return call.truth(lanes);
  return call.truth(call.opcode() == spv::OpAny ? call.builder.CreateOrReduce(lanes)
                                                : call.builder.CreateAndReduce(lanes));
}

Value *convert(const SpirvCall &call) {
  StringRef name = call.name();
  bool fromUnsigned = name == "UConvert" || name.contains("UTo");
  bool toUnsigned = name == "UConvert" || name.ends_with("ToU");
  ir::ConversionMode mode = ir::ConversionMode::fromName(call.suffix);
  mode.saturates |= name.starts_with("Sat");
  return call.call("convert_" + ir::nameOfType(call.resultType, !toUnsigned) + mode.suffix(),
                   {{call[0], !fromUnsigned}});
}

/// The instructions whose result is a struct of a low and a high part.
Value *extended(const SpirvCall &call) {
  auto *record = dyn_cast<StructType>(call.resultType);
  if (!takesAlike(call, "ii") || !record ||
      !equal(record->elements(), SmallVector<Type *>(2, call[0]->getType())))
    return nullptr;
  IRBuilderBase &builder = call.builder;
  Type *type = call[0]->getType();
  Value *low = nullptr;
  Value *high = nullptr;
  if (call.opcode() == spv::OpIAddCarry) {
    low = builder.CreateAdd(call[0], call[1]);
    high = builder.CreateZExt(builder.CreateICmpULT(low, call[0]), type);
  } else if (call.opcode() == spv::OpISubBorrow) {
    low = builder.CreateSub(call[0], call[1]);
    high = builder.CreateZExt(builder.CreateICmpULT(call[0], call[1]), type);
  } else {
    bool isSigned = call.opcode() == spv::OpSMulExtended;
    low = builder.CreateMul(call[0], call[1]);
    high = call.call("mul_hi", {{call[0], isSigned}, {call[1], isSigned}}, type);
  }
  return builder.CreateInsertValue(builder.CreateInsertValue(PoisonValue::get(record), low, 0),
                                   high, 1);
}

Value *integerDot(const SpirvCall &call) {
  StringRef name = call.name();
  bool accumulates = name.contains("AccSat");
  Type *type = call.resultType;
  if (!takesAlike(call, "ii") || !type->isIntegerTy() ||
      (accumulates && call[2]->getType() != type))
    return nullptr;
  IRBuilderBase &builder = call.builder;
  auto widen = [&](Value *operand, bool isSigned) {
    if (operand->getType()->isIntegerTy(32))
      operand = builder.CreateBitCast(operand, FixedVectorType::get(builder.getInt8Ty(), 4));
    return builder.CreateIntCast(operand, operand->getType()->getWithNewType(type), isSigned);
  };
  bool isSigned = name.starts_with("S");
  Value *left = widen(call[0], isSigned);
  Value *products = builder.CreateMul(left, widen(call[1], name.starts_with("SDot")));
  Value *sum = products->getType()->isVectorTy() ? builder.CreateAddReduce(products) : products;
  if (!accumulates)
    return sum;
  return builder.CreateBinaryIntrinsic(isSigned ? Intrinsic::sadd_sat : Intrinsic::uadd_sat, sum,
                                       call[2]);
}

Value *bitField(const SpirvCall &call) {
  bool inserts = call.opcode() == spv::OpBitFieldInsert;
  if (!call.takes(inserts ? "iiuu" : "iuu"))
    return nullptr;
  SmallVector<ir::TypedArgument, 4> arguments(call.operands.take_front(inserts ? 2 : 1));
  for (Value *count : call.operands.slice(arguments.size(), 2))
    arguments.emplace_back(call.builder.CreateZExtOrTrunc(count, call.builder.getInt32Ty()), false);
  return call.call(inserts                                    ? "bitfield_insert"
                   : call.opcode() == spv::OpBitFieldSExtract ? "bitfield_extract_signed"
                                                              : "bitfield_extract_unsigned",
                   arguments);
}

Value *countBits(const SpirvCall &call) {
  if (!call.takes("i") || !call.resultType->isIntOrIntVectorTy() ||
      call.resultType->getWithNewBitWidth(1) != call[0]->getType()->getWithNewBitWidth(1))
    return nullptr;
  Intrinsic::ID id = call.opcode() == spv::OpBitCount ? Intrinsic::ctpop : Intrinsic::bitreverse;
  return call.builder.CreateZExtOrTrunc(call.builder.CreateUnaryIntrinsic(id, call[0]),
                                        call.resultType);
}

/// A narrower type is calculated in float, whose exponential does not overflow so early.
Value *sigmoid(const SpirvCall &call) {
  if (!call.takes("f") || call[0]->getType() != call.resultType)
    return nullptr;
  IRBuilderBase &builder = call.builder;
  Type *wide = call.resultType->getScalarSizeInBits() < 32
                   ? call.resultType->getWithNewType(builder.getFloatTy())
                   : call.resultType;
  Value *one = ConstantFP::get(wide, 1);
  Value *power = call.call("exp", {builder.CreateFNeg(builder.CreateFPExt(call[0], wide))}, wide);
  return builder.CreateFPTrunc(builder.CreateFDiv(one, builder.CreateFAdd(one, power)),
                               call.resultType);
}

} // namespace

Value *rewriteArithmetic(const SpirvCall &call) {
  if (call.name() == "FSigmoidINTEL")
    return sigmoid(call);
  if (call.name() == "FmaKHR" && takesAlike(call, "fff") &&
      call[2]->getType() == call[0]->getType())
    return call.builder.CreateFMA(call[0], call[1], call[2]);
  spv::Op opcode = call.opcode();
  if (std::optional<CmpInst::Predicate> predicate = ir::floatPredicateOf(opcode))
    return takesAlike(call, "ff")
               ? call.truth(call.builder.CreateFCmp(*predicate, call[0], call[1]))
               : nullptr;
  if (opcode >= spv::OpIsNan && opcode <= spv::OpSignBitSet)
    return testFloat(call);
  if ((opcode >= spv::OpConvertFToU && opcode <= spv::OpFConvert) ||
      call.name().starts_with("SatConvert"))
    return convert(call);
  if (opcode >= spv::OpIAddCarry && opcode <= spv::OpSMulExtended)
    return extended(call);
  if (opcode >= spv::OpSDot && opcode <= spv::OpSUDotAccSat)
    return integerDot(call);
  if (opcode >= spv::OpBitFieldInsert && opcode <= spv::OpBitFieldUExtract)
    return bitField(call);
  switch (opcode) {
  case spv::OpAny:
  case spv::OpAll: return testLanes(call);
  case spv::OpBitCount:
  case spv::OpBitReverse: return countBits(call);
  default: return nullptr;
  }
}

} // namespace clast::builtins
