#include "compiler/import/llvm_ir/passes.h"
#include "compiler/import/llvm_ir/rounding.h"

using namespace llvm;

namespace clast::normalize {
namespace {

/// One side of a conversion.
struct Format {
  /// For a small float, the integer that holds its bits.
  Type *scalar;
  const ir::SmallFloat *small = nullptr;
  bool isSigned = true;
};

std::optional<Format> parseFormat(LLVMContext &context, StringRef name) {
  if (const ir::SmallFloat *small = ir::findSmallFloat(name))
    return Format{Type::getIntNTy(context, small->bits()), small};
  const bool isSigned = !name.consume_front("U");
  if (unsigned bits = 0;
      name.consume_front("Int") && !name.getAsInteger(10, bits) && bits >= 2 && bits <= 64)
    return Format{Type::getIntNTy(context, bits), nullptr, isSigned};
  Type *type = StringSwitch<Type *>(name)
                   .Case("BF16", Type::getBFloatTy(context))
                   .Case("FP16", Type::getHalfTy(context))
                   .Case("FP32", Type::getFloatTy(context))
                   .Case("FP64", Type::getDoubleTy(context))
                   .Default(nullptr);
  return type ? std::optional(Format{type}) : std::nullopt;
}

struct Conversion {
  Format from;
  Format to;
  ir::ConversionMode mode;
};

std::optional<Conversion> parseConversion(LLVMContext &context, StringRef name) {
  if (!name.consume_front("__builtin_spirv_"))
    return std::nullopt;
  ir::ConversionMode mode = ir::ConversionMode::fromName(name);
  name.consume_back(mode.suffix());
  mode.saturates |= name.consume_front("Clamp");
  if (!name.consume_front("Convert") || (!name.consume_back("EXT") && !name.consume_back("INTEL")))
    return std::nullopt;
  const std::optional<Format> from = parseFormat(context, name.split("To").first);
  const std::optional<Format> to = parseFormat(context, name.split("To").second);
  return from && to ? std::optional(Conversion{*from, *to, mode}) : std::nullopt;
}

/// The exponent of the smallest normal value.
int lowestExponent(const ir::SmallFloat &format) { return 2 - (1 << (format.exponentBits - 1)); }
unsigned signBit(const ir::SmallFloat &format) { return 1U << (format.bits() - 1); }
unsigned largestMagnitude(const ir::SmallFloat &format) {
  return signBit(format) - 1 - format.specials;
}

/// Every value is zero or a normal float, so this is exact.
Value *decode(IRBuilderBase &builder, Value *code, const ir::SmallFloat &format) {
  Type *words = code->getType()->getWithNewBitWidth(32);
  Type *floats = words->getWithNewType(builder.getFloatTy());
  auto number = [&](int64_t value) { return ConstantInt::getSigned(words, value); };
  code = builder.CreateZExt(code, words);
  Value *magnitude = builder.CreateAnd(code, signBit(format) - 1);
  // How many times the unit of the subnormal values is doubled.
  Value *steps = builder.CreateBinaryIntrinsic(
      Intrinsic::usub_sat, builder.CreateLShr(magnitude, format.fractionBits), number(1));
  Value *digits = builder.CreateSub(magnitude, builder.CreateShl(steps, format.fractionBits));
  Value *unit = builder.CreateShl(
      builder.CreateAdd(steps, number(127 + lowestExponent(format) - int64_t{format.fractionBits})),
      23);
  Value *bits = builder.CreateBitCast(
      builder.CreateFMul(builder.CreateUIToFP(digits, floats), builder.CreateBitCast(unit, floats)),
      words);
  const unsigned largest = largestMagnitude(format);
  if (format.specials != 0)
    bits = builder.CreateSelect(builder.CreateICmpUGT(magnitude, number(largest)),
                                number(0x7fc00000), bits);
  if (format.specials > 1)
    bits = builder.CreateSelect(builder.CreateICmpEQ(magnitude, number(largest + 1)),
                                number(0x7f800000), bits);
  Value *sign = builder.CreateShl(builder.CreateAnd(code, signBit(format)), 32 - format.bits());
  return builder.CreateBitCast(builder.CreateOr(bits, sign), floats);
}

/// Works on the bits of the value, so that a device that flushes denormals gives the same.
Value *encode(IRBuilderBase &builder, Value *value, const ir::SmallFloat &format,
              ir::ConversionMode mode) {
  const fltSemantics &semantics = value->getType()->getScalarType()->getFltSemantics();
  const unsigned width = APFloat::getSizeInBits(semantics);
  const unsigned fraction = APFloat::semanticsPrecision(semantics) - 1;
  Type *words = value->getType()->getWithNewType(builder.getIntNTy(std::max(width, 32U)));
  auto number = [&](uint64_t constant) { return ConstantInt::get(words, constant); };
  auto less = [&](Value *left, Value *right) {
    return builder.CreateBinaryIntrinsic(Intrinsic::usub_sat, left, right);
  };
  Value *bits =
      builder.CreateZExt(builder.CreateBitCast(value, words->getWithNewBitWidth(width)), words);
  Value *sign = builder.CreateLShr(bits, width - 1);
  Value *magnitude = builder.CreateAnd(bits, maskTrailingOnes<uint64_t>(width - 1));
  Value *steps = less(builder.CreateLShr(magnitude, fraction), number(1));
  Value *digits = builder.CreateSub(magnitude, builder.CreateShl(steps, fraction));

  // Below the format's normal values, more digits are lost.
  Value *lowest = number(lowestExponent(format) - APFloat::semanticsMinExponent(semantics));
  Value *lost = builder.CreateBinaryIntrinsic(
      Intrinsic::umin,
      builder.CreateAdd(less(lowest, steps), number(fraction - format.fractionBits)),
      number(fraction + 2));
  Value *lostDigits = builder.CreateSub(builder.CreateShl(number(1), lost), number(1));
  const spv::FPRoundingMode rounding = mode.rounding.value_or(spv::FPRoundingModeRTE);
  Value *goesOutward = nullptr;
  Value *increment = nullptr;
  if (rounding == spv::FPRoundingModeRTE) {
    goesOutward = ConstantInt::getTrue(words->getWithNewBitWidth(1));
    Value *isOdd = builder.CreateAnd(builder.CreateLShr(digits, lost), 1);
    increment = builder.CreateAdd(builder.CreateLShr(lostDigits, 1), isOdd);
  } else {
    goesOutward = rounding == spv::FPRoundingModeRTZ
                      ? ConstantInt::getFalse(words->getWithNewBitWidth(1))
                      : builder.CreateICmpEQ(sign, number(rounding == spv::FPRoundingModeRTN));
    increment = builder.CreateSelect(goesOutward, lostDigits, number(0));
  }
  Value *rounded = builder.CreateLShr(builder.CreateAdd(digits, increment), lost);
  Value *code =
      builder.CreateAdd(builder.CreateShl(less(steps, lowest), format.fractionBits), rounded);

  Value *infinity = number(APFloat::getInf(semantics).bitcastToAPInt().getZExtValue());
  Value *ceiling = number(largestMagnitude(format));
  if (!mode.saturates && format.specials != 0)
    ceiling = builder.CreateSelect(
        builder.CreateOr(goesOutward, builder.CreateICmpEQ(magnitude, infinity)),
        number(largestMagnitude(format) + 1), ceiling);
  code = builder.CreateBinaryIntrinsic(Intrinsic::umin, code, ceiling);
  code = builder.CreateSelect(builder.CreateICmpUGT(magnitude, infinity),
                              number(signBit(format) - 1), code);
  return builder.CreateTrunc(builder.CreateOr(code, builder.CreateShl(sign, format.bits() - 1)),
                             words->getWithNewBitWidth(format.bits()));
}

/// Null if the call does not fit its name. Several values may be packed into one integer.
Value *convert(CallInst &call, const Conversion &conversion) {
  const auto &[from, to, mode] = conversion;
  if (call.arg_size() != 1 || call.getArgOperand(0)->getType()->isScalableTy())
    return nullptr;
  Value *value = call.getArgOperand(0);
  const unsigned lanes =
      value->getType()->getPrimitiveSizeInBits() / from.scalar->getScalarSizeInBits();
  Type *source = lanes > 1 ? FixedVectorType::get(from.scalar, lanes) : from.scalar;
  Type *target = source->getWithNewType(to.scalar);
  // Only a small float or an integer has a largest value to clamp to.
  if (!CastInst::isBitCastable(value->getType(), source) ||
      !CastInst::isBitCastable(target, call.getType()) ||
      (to.scalar->isFloatingPointTy() && (!from.small || mode.saturates)))
    return nullptr;

  IRBuilder<> builder(&call);
  value = builder.CreateBitCast(value, source);
  if (from.small)
    value = decode(builder, value, *from.small);
  else if (from.scalar->isIntegerTy())
    value = builder.CreateCast(from.isSigned ? Instruction::SIToFP : Instruction::UIToFP, value,
                               source->getWithNewType(builder.getFloatTy()));
  if (to.small)
    value = encode(builder, value, *to.small, mode);
  else if (to.scalar->isIntegerTy())
    value = emitConversion(builder, to.isSigned ? Instruction::FPToSI : Instruction::FPToUI, value,
                           target, mode);
  else
    value = builder.CreateFPCast(value, target);
  return builder.CreateBitCast(value, call.getType());
}

} // namespace

void expandSmallConversions(Module &module) {
  for (Function &function : make_early_inc_range(module)) {
    const std::optional<Conversion> conversion =
        parseConversion(module.getContext(), ir::baseName(function.getName()).split('.').first);
    if (!conversion || !function.isDeclaration())
      continue;
    for (CallInst *call : ir::callsTo(function))
      if (Value *result = convert(*call, *conversion))
        ir::replaceCall(*call, result);
    if (function.use_empty())
      function.eraseFromParent();
  }
}

} // namespace clast::normalize
