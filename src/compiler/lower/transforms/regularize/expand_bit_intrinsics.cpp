#include "compiler/ir/primitives.h"
#include "compiler/lower/transforms/regularize/expansions.h"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace clast::transforms {
namespace {

constexpr unsigned wordBits = 32;

/// The forms here are those that drivers turn into their rotate and funnel instructions.
Value *expandFunnelShift(IRBuilderBase &builder, bool left, Value *high, Value *low,
                         Value *amount) {
  unsigned bits = widthOf(high);
  auto combine = [&](Value *upper, Value *up, Value *lower, Value *down) {
    Value *shiftedUp = builder.CreateShl(upper, up);
    return builder.CreateOr(shiftedUp, builder.CreateLShr(lower, down));
  };
  const APInt *constant = nullptr;
  if (bits == 1 || PatternMatch::match(amount, PatternMatch::m_APInt(constant))) {
    unsigned shift = constant ? constant->urem(bits) : 0;
    if (shift == 0)
      return left ? high : low;
    unsigned up = left ? shift : bits - shift;
    return combine(high, constantLike(high, up), low, constantLike(high, bits - up));
  }

  Value *width = constantLike(amount, bits);
  Value *shift =
      isPowerOf2_32(bits) ? builder.CreateAnd(amount, bits - 1) : builder.CreateURem(amount, width);
  if (high == low && isPowerOf2_32(bits)) {
    Value *rest = builder.CreateAnd(builder.CreateSub(width, amount), bits - 1);
    return left ? combine(high, shift, low, rest) : combine(high, rest, low, shift);
  }
  // Two steps, so that neither shifts by the whole width.
  Value *rest = builder.CreateSub(constantLike(amount, bits - 1), shift);
  return left ? combine(high, shift, builder.CreateLShr(low, 1), rest)
              : combine(builder.CreateShl(high, 1), rest, low, shift);
}

/// The 32-bit words of a value, lowest first.
Values wordsOf(IRBuilderBase &builder, Value *value) {
  Values words;
  for (unsigned offset = 0; offset < widthOf(value); offset += wordBits)
    words.push_back(builder.CreateZExtOrTrunc(shiftRight(builder, value, offset),
                                              integersLike(value, wordBits)));
  return words;
}

/// bswap or bitreverse of any width, from the same operation on words.
Value *reverseByWords(IRBuilderBase &builder, Intrinsic::ID id, Value *value) {
  Values words = wordsOf(builder, value);
  unsigned paddedBits = words.size() * wordBits;
  Value *result = nullptr;
  for (Value *word : words) {
    Value *reversed =
        builder.CreateZExt(builder.CreateUnaryIntrinsic(id, word), integersLike(value, paddedBits));
    result = result ? builder.CreateOr(builder.CreateShl(result, wordBits), reversed) : reversed;
  }
  return builder.CreateTrunc(shiftRight(builder, result, paddedBits - widthOf(value)),
                             value->getType());
}

Value *swapBytes(IRBuilderBase &builder, Value *value) {
  if (widthOf(value) == 16)
    return expandFunnelShift(builder, true, value, value, constantLike(value, 8));
  if (widthOf(value) != wordBits)
    return reverseByWords(builder, Intrinsic::bswap, value);
  Value *result = builder.CreateShl(value, 24);
  result = builder.CreateOr(result, builder.CreateAnd(builder.CreateShl(value, 8), 0xff0000));
  result = builder.CreateOr(result, builder.CreateAnd(builder.CreateLShr(value, 8), 0xff00));
  return builder.CreateOr(result, builder.CreateLShr(value, 24));
}

Value *reverseWord(IRBuilderBase &builder, Value *word) {
  for (auto [shift, mask] : {std::pair{1, 0x55555555}, {2, 0x33333333}, {4, 0x0f0f0f0f}}) {
    Value *up = builder.CreateShl(builder.CreateAnd(word, mask), shift);
    word = builder.CreateOr(up, builder.CreateAnd(builder.CreateLShr(word, shift), mask));
  }
  return swapBytes(builder, word);
}

Value *countOnesByWords(IRBuilderBase &builder, Value *value) {
  Value *total = nullptr;
  for (Value *word : wordsOf(builder, value)) {
    Value *count = builder.CreateUnaryIntrinsic(Intrinsic::ctpop, word);
    total = total ? builder.CreateAdd(total, count) : count;
  }
  return builder.CreateZExtOrTrunc(total, value->getType());
}

Value *countZerosByWords(IRBuilderBase &builder, Intrinsic::ID id, Value *value) {
  Values words = wordsOf(builder, value);
  unsigned padding = words.size() * wordBits - widthOf(value);
  if (id == Intrinsic::cttz) {
    if (padding != 0)
      words.back() = builder.CreateOr(words.back(), uint64_t{1} << (wordBits - padding));
    std::ranges::reverse(words);
  }
  // The last word is the one where counting starts.
  Value *total = nullptr;
  for (Value *word : words) {
    Value *count = builder.CreateBinaryIntrinsic(id, word, builder.getFalse());
    if (total) {
      Value *further = builder.CreateAdd(total, constantLike(total, wordBits));
      count = builder.CreateSelect(builder.CreateIsNull(word), further, count);
    }
    total = count;
  }
  if (id == Intrinsic::ctlz && padding != 0)
    total = builder.CreateSub(total, constantLike(total, padding));
  return builder.CreateZExtOrTrunc(total, value->getType());
}

/// Both searches give -1 for zero.
Value *countZerosWithGlsl(IRBuilderBase &builder, Intrinsic::ID id, Value *word) {
  if (id == Intrinsic::ctlz)
    return builder.CreateSub(constantLike(word, wordBits - 1),
                             ir::emitGlslOp(builder, GLSLstd450FindUMsb, word->getType(), {word}));
  return builder.CreateBinaryIntrinsic(
      Intrinsic::umin, ir::emitGlslOp(builder, GLSLstd450FindILsb, word->getType(), {word}),
      constantLike(word, wordBits));
}

} // namespace

Value *expandBitIntrinsic(Expansion expansion, IntrinsicInst &call) {
  auto [builder, legality] = expansion;
  Value *value = call.getArgOperand(0);
  bool isWord = widthOf(value) == wordBits;
  bool canCount = legality.profile.hasOpenclStd ? legality.hasArithmetic(value->getType()) : isWord;
  switch (Intrinsic::ID id = call.getIntrinsicID()) {
  case Intrinsic::fshl:
  case Intrinsic::fshr:
    return expandFunnelShift(builder, id == Intrinsic::fshl, value, call.getArgOperand(1),
                             call.getArgOperand(2));
  case Intrinsic::bswap: return swapBytes(builder, value);
  case Intrinsic::bitreverse:
    if (!isWord)
      return reverseByWords(builder, id, value);
    return legality.profile.hasBitReverse ? nullptr : reverseWord(builder, value);
  case Intrinsic::ctpop: return canCount ? nullptr : countOnesByWords(builder, value);
  case Intrinsic::ctlz:
  case Intrinsic::cttz:
    if (!canCount)
      return countZerosByWords(builder, id, value);
    if (legality.profile.hasOpenclStd)
      return nullptr;
    return legality.lacksVector(value->getType()) ? scalarize(builder, call)
                                                  : countZerosWithGlsl(builder, id, value);
  default: return nullptr;
  }
}

} // namespace clast::transforms
