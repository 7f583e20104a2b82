#include "compiler/lower/builtins/table.h"

using namespace llvm;

namespace clast::builtins {
namespace {

/// True is 1 for a scalar and -1 in a vector.
Value *toResult(Call &call, Value *truth) {
  Type *type = call.resultType();
  if (!type->isIntOrIntVectorTy() || laneCount(type) != laneCount(truth->getType()))
    return truth;
  return call.CreateIntCast(truth, type, type->isVectorTy());
}

Value *lowerComparison(Call &call) {
  const auto predicate = static_cast<CmpInst::Predicate>(call.code);
  return toResult(call, call.CreateFCmp(predicate, call[0], call.arguments.back()));
}

Value *compareWithInfinity(Call &call, CmpInst::Predicate predicate) {
  return call.CreateFCmp(predicate, call.absolute(call[0]),
                         ConstantFP::getInfinity(call[0]->getType()));
}

Value *lowerIsInf(Call &call) { return toResult(call, call.isInfinite(call[0])); }

Value *lowerIsFinite(Call &call) {
  return toResult(call, compareWithInfinity(call, CmpInst::FCMP_OLT));
}

Value *lowerIsNormal(Call &call) {
  Type *type = call[0]->getType();
  const APFloat smallest = APFloat::getSmallestNormalized(type->getScalarType()->getFltSemantics());
  Value *large = call.CreateFCmpOGE(call.absolute(call[0]), ConstantFP::get(type, smallest));
  return toResult(call, call.CreateAnd(large, compareWithInfinity(call, CmpInst::FCMP_OLT)));
}

Value *lowerSignBit(Call &call) { return toResult(call, call.isNegative(call[0])); }

Value *lowerAnyOrAll(Call &call) {
  Value *combined = call.lane(call[0], 0);
  for (unsigned index = 1; index < laneCount(call[0]->getType()); ++index)
    combined = call.CreateBinOp(static_cast<Instruction::BinaryOps>(call.code), combined,
                                call.lane(call[0], index));
  return toResult(call, call.CreateIsNeg(combined));
}

Value *lowerBitSelect(Call &call) {
  Value *base = call.bitsOf(call[0]);
  Value *changes = call.CreateXor(base, call.bitsOf(call[1]));
  Value *result = call.CreateXor(base, call.CreateAnd(changes, call.bitsOf(call[2])));
  return call.CreateBitCast(result, call[0]->getType());
}

Value *lowerSelect(Call &call) {
  Value *second =
      call[2]->getType()->isVectorTy() ? call.CreateIsNeg(call[2]) : call.CreateIsNotNull(call[2]);
  return call.CreateSelect(second, call[1], call[0]);
}

/// The optimizer turns this into a shufflevector once the mask is a constant.
Value *lowerShuffle(Call &call) {
  const unsigned lanes = laneCount(call[0]->getType());
  if (lanes == 1)
    return nullptr;
  return call.inPieces({call.arguments.back()}, 1, [&](Values mask) {
    Value *choice = call.CreateZExtOrTrunc(mask[0], call.getInt32Ty());
    Value *index = call.CreateAnd(choice, PowerOf2Ceil(lanes) - 1);
    Value *first = call.CreateExtractElement(call[0], index);
    if (call.arguments.size() == 2)
      return first;
    Value *second = call.CreateExtractElement(call[1], index);
    return call.CreateSelect(call.CreateICmpEQ(call.CreateAnd(choice, 2 * lanes - 1), index), first,
                             second);
  });
}

// These are read as LLVM's own tests and reductions.
constexpr Form test(spv::Op opcode) { return instruction(opcode, GivesPredicate).neverRead(); }
constexpr Form ofSigns(spv::Op opcode) { return test(opcode).writtenBy(writeAnyOrAll); }

constexpr Builtin table[] = {
    {"isequal", "FF", asForVulkan, lowerComparison, CmpInst::FCMP_OEQ},
    {"isnotequal", "FF", asForVulkan, lowerComparison, CmpInst::FCMP_UNE},
    {"isgreater", "FF", asForVulkan, lowerComparison, CmpInst::FCMP_OGT},
    {"isgreaterequal", "FF", asForVulkan, lowerComparison, CmpInst::FCMP_OGE},
    {"isless", "FF", asForVulkan, lowerComparison, CmpInst::FCMP_OLT},
    {"islessequal", "FF", asForVulkan, lowerComparison, CmpInst::FCMP_OLE},
    {"islessgreater", "FF", asForVulkan, lowerComparison, CmpInst::FCMP_ONE},
    {"isordered", "FF", asForVulkan, lowerComparison, CmpInst::FCMP_ORD},
    {"isunordered", "FF", asForVulkan, lowerComparison, CmpInst::FCMP_UNO},
    {"isnan", "F", test(spv::OpIsNan), lowerComparison, CmpInst::FCMP_UNO},
    {"isinf", "F", test(spv::OpIsInf), lowerIsInf},
    {"isfinite", "F", test(spv::OpIsFinite), lowerIsFinite},
    {"isnormal", "F", test(spv::OpIsNormal), lowerIsNormal},
    {"signbit", "F", test(spv::OpSignBitSet), lowerSignBit},
    {"any", "I", ofSigns(spv::OpAny), lowerAnyOrAll, Instruction::Or},
    {"all", "I", ofSigns(spv::OpAll), lowerAnyOrAll, Instruction::And},
    {"bitselect", "NNN", openclStd, lowerBitSelect},
    {"select", "NNi", openclStd, lowerSelect},
    {"shuffle", "Ni", openclStd, lowerShuffle},
    {"shuffle2", "NNi", openclStd, lowerShuffle},
};

} // namespace

Family relationalBuiltins() { return table; }

} // namespace clast::builtins
