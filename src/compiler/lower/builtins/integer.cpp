#include "clast/options.h"
#include "compiler/lower/builtins/table.h"

using namespace llvm;

namespace clast::builtins {
namespace {

Value *widen(Call &call, size_t index) {
  Type *type = call[index]->getType();
  return call.CreateIntCast(call[index], type->getWithNewBitWidth(2 * type->getScalarSizeInBits()),
                            call.isSigned(index));
}

Value *wideProduct(Call &call) {
  Value *left = widen(call, 0);
  return call.CreateMul(left, widen(call, 1));
}

Value *shiftRight(Call &call, Value *value, Value *count, bool isSigned) {
  return isSigned ? call.CreateAShr(value, count) : call.CreateLShr(value, count);
}

Value *lowerAbs(Call &call) {
  return call.isSigned() ? call.CreateBinaryIntrinsic(Intrinsic::abs, call[0], call.getFalse())
                         : call[0];
}

Value *lowerAbsDiff(Call &call) {
  Value *larger = lowerMax(call);
  return call.CreateSub(larger, lowerMin(call));
}

Value *lowerAddSat(Call &call) {
  return call.CreateBinaryIntrinsic(call.isSigned() ? Intrinsic::sadd_sat : Intrinsic::uadd_sat,
                                    call[0], call[1]);
}

Value *lowerSubSat(Call &call) {
  return call.CreateBinaryIntrinsic(call.isSigned() ? Intrinsic::ssub_sat : Intrinsic::usub_sat,
                                    call[0], call[1]);
}

Value *halfOfDifferentBits(Call &call) {
  return shiftRight(call, call.CreateXor(call[0], call[1]), integerLike(call[0], 1),
                    call.isSigned());
}

Value *lowerHadd(Call &call) {
  Value *half = halfOfDifferentBits(call);
  return call.CreateAdd(call.CreateAnd(call[0], call[1]), half);
}

Value *lowerRhadd(Call &call) {
  Value *half = halfOfDifferentBits(call);
  return call.CreateSub(call.CreateOr(call[0], call[1]), half);
}

Value *lowerCountZeros(Call &call) {
  return call.CreateBinaryIntrinsic(call.code, call[0], call.getFalse());
}

Value *plusThird(Call &call, Value *value) {
  return call.arguments.size() > 2 ? call.CreateAdd(value, call[2]) : value;
}

Value *lowerMulHi(Call &call) {
  Type *type = call[0]->getType();
  Value *high = call.CreateLShr(wideProduct(call), type->getScalarSizeInBits());
  return plusThird(call, call.CreateTrunc(high, type));
}

/// Operands that do not fit in 24 bits may give any result, so a full multiplication serves.
Value *lowerMul24(Call &call) { return plusThird(call, call.CreateMul(call[0], call[1])); }

Value *lowerMadSat(Call &call) {
  Type *type = call[0]->getType();
  const unsigned bits = type->getScalarSizeInBits();
  Value *product = wideProduct(call);
  Value *sum = call.CreateAdd(product, widen(call, 2));
  if (call.isSigned())
    sum = call.maximum(sum, integerLike(sum, minIntN(bits)), true);
  Value *largest = ConstantInt::get(sum->getType(), maxUIntN(bits - call.isSigned()));
  return call.CreateTrunc(call.minimum(sum, largest, call.isSigned()), type);
}

Value *lowerRotate(Call &call) {
  return call.CreateIntrinsic(Intrinsic::fshl, {call[0]->getType()}, {call[0], call[0], call[1]});
}

Value *lowerUpsample(Call &call) {
  Value *high = call.CreateShl(widen(call, 0), call[0]->getType()->getScalarSizeInBits());
  return call.CreateOr(high, call.CreateZExt(call[1], high->getType()));
}

/// The offset or count of a bit field, in the type of the first argument.
Value *fieldArgument(Call &call, size_t index) {
  Type *type = call[0]->getType();
  return call.splatLike(call.CreateZExtOrTrunc(call[index], type->getScalarType()), type);
}

// A field of no bits would need a shift by the whole width, so a select handles it.

Value *lowerBitfieldInsert(Call &call) {
  Value *offset = fieldArgument(call, 2);
  Value *count = fieldArgument(call, 3);
  Value *spare = call.CreateSub(integerLike(count, count->getType()->getScalarSizeInBits()), count);
  Value *mask = call.CreateShl(call.CreateLShr(integerLike(count, -1), spare), offset);
  Value *changes = call.CreateXor(call[0], call.CreateShl(call[1], offset));
  Value *result = call.CreateXor(call[0], call.CreateAnd(changes, mask));
  return call.CreateSelect(call.CreateIsNull(count), call[0], result);
}

enum Extension : unsigned { Unsigned, Signed };

Value *lowerBitfieldExtract(Call &call) {
  Value *offset = fieldArgument(call, 1);
  Value *count = fieldArgument(call, 2);
  Value *spare = call.CreateSub(integerLike(count, count->getType()->getScalarSizeInBits()), count);
  Value *atTop = call.CreateShl(call[0], call.CreateSub(spare, offset));
  Value *result = shiftRight(call, atTop, spare, call.code == Signed);
  return call.CreateSelect(call.CreateIsNull(count), count, result);
}

Value *dotOnDevice(Call &call, Value *a, bool aSigned, Value *b, bool bSigned) {
  if (bSigned && !aSigned)
    std::swap(a, b);
  const spv::Op opcode = aSigned != bSigned ? spv::OpSUDot : aSigned ? spv::OpSDot : spv::OpUDot;
  Type *word = call.getInt32Ty();
  return ir::emitSpirvOp(call, opcode, word,
                         {call.CreateBitCast(a, word), call.CreateBitCast(b, word),
                          call.getInt32(spv::PackedVectorFormatPackedVectorFormat4x8Bit)},
                         ir::Effects::None, 1U << 2);
}

Value *dotByLanes(Call &call, Value *a, bool aSigned, Value *b, bool bSigned) {
  Value *sum = call.getInt32(0);
  for (unsigned index = 0; index < laneCount(a->getType()); ++index) {
    Value *left = call.CreateIntCast(call.lane(a, index), sum->getType(), aSigned);
    Value *right = call.CreateIntCast(call.lane(b, index), sum->getType(), bSigned);
    sum = call.CreateAdd(call.CreateMul(left, right), sum);
  }
  return sum;
}

/// The packed forms take words, whose types do not tell the signs of their bytes.
enum DotProduct : unsigned { Wrapping = 0, Saturating = 1, FirstSigned = 2, SecondSigned = 4 };

Value *lowerDot(Call &call) {
  if (call[0]->getType()->getPrimitiveSizeInBits() != 32)
    return nullptr;
  const bool packed = !call[0]->getType()->isVectorTy();
  const bool aSigned = packed ? (call.code & FirstSigned) != 0 : call.isSigned(0);
  const bool bSigned = packed ? (call.code & SecondSigned) != 0 : call.isSigned(1);
  Type *type = packed ? FixedVectorType::get(call.getInt8Ty(), 4) : call[0]->getType();
  Value *a = call.CreateBitCast(call[0], type);
  Value *b = call.CreateBitCast(call[1], type);
  const bool onDevice = call.options.device.integerDotProduct && laneCount(type) == 4;
  Value *sum = (onDevice ? dotOnDevice : dotByLanes)(call, a, aSigned, b, bSigned);
  if (!(call.code & Saturating))
    return plusThird(call, sum);
  return call.CreateBinaryIntrinsic(aSigned || bSigned ? Intrinsic::sadd_sat : Intrinsic::uadd_sat,
                                    sum, call[2]);
}

constexpr Builtin table[] = {
    {"abs", "I", openclStd, lowerAbs},
    {"abs_diff", "II", openclStd, lowerAbsDiff},
    {"add_sat", "II", openclStd, lowerAddSat},
    {"sub_sat", "II", openclStd, lowerSubSat},
    {"hadd", "II", openclStd, lowerHadd},
    {"rhadd", "II", openclStd, lowerRhadd},
    {"min", "II", openclStd, lowerMin},
    {"max", "II", openclStd, lowerMax},
    {"clamp", "III", openclStd, lowerClamp},
    {"clz", "I", openclStd, lowerCountZeros, Intrinsic::ctlz},
    {"ctz", "I", openclStd, lowerCountZeros, Intrinsic::cttz},
    {"popcount", "I", openclStd, lowerToIntrinsic, Intrinsic::ctpop},
    {"mul_hi", "II", openclStd, lowerMulHi},
    {"mad_hi", "III", openclStd, lowerMulHi},
    {"mul24", "II", openclStd, lowerMul24},
    {"mad24", "III", openclStd, lowerMul24},
    {"mad_sat", "III", openclStd, lowerMadSat},
    {"rotate", "II", openclStd, lowerRotate},
    {"upsample", "II", openclStd, lowerUpsample},
    {"bit_reverse", "I", asForVulkan, lowerToIntrinsic, Intrinsic::bitreverse},
    {"bitfield_insert", "IIuu", asForVulkan, lowerBitfieldInsert},
    {"bitfield_extract_signed", "Iuu", asForVulkan, lowerBitfieldExtract, Signed},
    {"bitfield_extract_unsigned", "Iuu", asForVulkan, lowerBitfieldExtract, Unsigned},
    {"dot", "II", asForVulkan, lowerDot, Wrapping},
    {"dot_4x8packed_uu_uint", "II", asForVulkan, lowerDot, Wrapping},
    {"dot_4x8packed_su_int", "II", asForVulkan, lowerDot, Wrapping | FirstSigned},
    {"dot_4x8packed_us_int", "II", asForVulkan, lowerDot, Wrapping | SecondSigned},
    {"dot_4x8packed_ss_int", "II", asForVulkan, lowerDot, Wrapping | FirstSigned | SecondSigned},
    {"dot_acc_sat", "IIu", asForVulkan, lowerDot, Saturating},
    {"dot_acc_sat_4x8packed_uu_uint", "III", asForVulkan, lowerDot, Saturating},
    {"dot_acc_sat_4x8packed_su_int", "III", asForVulkan, lowerDot, Saturating | FirstSigned},
    {"dot_acc_sat_4x8packed_us_int", "III", asForVulkan, lowerDot, Saturating | SecondSigned},
    {"dot_acc_sat_4x8packed_ss_int", "III", asForVulkan, lowerDot,
     Saturating | FirstSigned | SecondSigned},
    {"arm_dot", "II", asForVulkan, lowerDot, Wrapping},
    {"arm_dot_acc", "IIu", asForVulkan, lowerDot, Wrapping},
    {"arm_dot_acc_sat", "IIu", asForVulkan, lowerDot, Saturating},
};

} // namespace

Family integerBuiltins() { return table; }

} // namespace clast::builtins
