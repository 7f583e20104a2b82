#include "compiler/emit/module_writer.h"

#include "compiler/ir/conventions.h"

#include <llvm/ADT/SmallPtrSet.h>

using namespace llvm;

namespace clast::writer {
namespace {

using ir::isBool;

spv::Op arithmeticOpcode(const Instruction &instruction) {
  bool logical = isBool(&instruction);
  switch (instruction.getOpcode()) {
  case Instruction::Add: return spv::OpIAdd;
  case Instruction::Sub: return spv::OpISub;
  case Instruction::Mul: return spv::OpIMul;
  case Instruction::UDiv: return spv::OpUDiv;
  case Instruction::SDiv: return spv::OpSDiv;
  case Instruction::URem: return spv::OpUMod;
  case Instruction::SRem: return spv::OpSRem;
  case Instruction::Shl: return spv::OpShiftLeftLogical;
  case Instruction::LShr: return spv::OpShiftRightLogical;
  case Instruction::AShr: return spv::OpShiftRightArithmetic;
  case Instruction::And: return logical ? spv::OpLogicalAnd : spv::OpBitwiseAnd;
  case Instruction::Or: return logical ? spv::OpLogicalOr : spv::OpBitwiseOr;
  case Instruction::Xor: return logical ? spv::OpLogicalNotEqual : spv::OpBitwiseXor;
  case Instruction::FNeg: return spv::OpFNegate;
  case Instruction::FAdd: return spv::OpFAdd;
  case Instruction::FSub: return spv::OpFSub;
  case Instruction::FMul: return spv::OpFMul;
  case Instruction::FDiv: return spv::OpFDiv;
  default: return spv::OpFRem;
  }
}

spv::Op comparisonOpcode(const CmpInst &comparison) {
  bool logical = isBool(comparison.getOperand(0));
  switch (comparison.getPredicate()) {
  case CmpInst::ICMP_EQ: return logical ? spv::OpLogicalEqual : spv::OpIEqual;
  case CmpInst::ICMP_NE: return logical ? spv::OpLogicalNotEqual : spv::OpINotEqual;
  case CmpInst::ICMP_UGT: return spv::OpUGreaterThan;
  case CmpInst::ICMP_UGE: return spv::OpUGreaterThanEqual;
  case CmpInst::ICMP_ULT: return spv::OpULessThan;
  case CmpInst::ICMP_ULE: return spv::OpULessThanEqual;
  case CmpInst::ICMP_SGT: return spv::OpSGreaterThan;
  case CmpInst::ICMP_SGE: return spv::OpSGreaterThanEqual;
  case CmpInst::ICMP_SLT: return spv::OpSLessThan;
  case CmpInst::ICMP_SLE: return spv::OpSLessThanEqual;
  case CmpInst::FCMP_OEQ: return spv::OpFOrdEqual;
  case CmpInst::FCMP_OGT: return spv::OpFOrdGreaterThan;
  case CmpInst::FCMP_OGE: return spv::OpFOrdGreaterThanEqual;
  case CmpInst::FCMP_OLT: return spv::OpFOrdLessThan;
  case CmpInst::FCMP_OLE: return spv::OpFOrdLessThanEqual;
  case CmpInst::FCMP_ONE: return spv::OpFOrdNotEqual;
  case CmpInst::FCMP_UEQ: return spv::OpFUnordEqual;
  case CmpInst::FCMP_UGT: return spv::OpFUnordGreaterThan;
  case CmpInst::FCMP_UGE: return spv::OpFUnordGreaterThanEqual;
  case CmpInst::FCMP_ULT: return spv::OpFUnordLessThan;
  case CmpInst::FCMP_ULE: return spv::OpFUnordLessThanEqual;
  default: return spv::OpFUnordNotEqual;
  }
}

spv::Op castOpcode(const CastInst &cast) {
  switch (cast.getOpcode()) {
  case Instruction::Trunc:
  case Instruction::ZExt: return spv::OpUConvert;
  case Instruction::SExt: return spv::OpSConvert;
  case Instruction::FPTrunc:
  case Instruction::FPExt: return spv::OpFConvert;
  case Instruction::FPToUI: return spv::OpConvertFToU;
  case Instruction::FPToSI: return spv::OpConvertFToS;
  case Instruction::UIToFP: return spv::OpConvertUToF;
  case Instruction::SIToFP: return spv::OpConvertSToF;
  case Instruction::BitCast:
    return cast.getSrcTy() == cast.getDestTy() ? spv::OpCopyObject : spv::OpBitcast;
  default: return spv::OpNop;
  }
}

} // namespace

void ModuleWriter::writeCast(const CastInst &cast) {
  const Value *source = cast.getOperand(0);
  Type *from = source->getType();
  spv::Op opcode = castOpcode(cast);
  if (opcode == spv::OpNop) {
    reportUnsupported(cast);
  } else if (isBool(source) && !isBool(&cast)) {
    int one = isa<SExtInst, SIToFPInst>(cast) ? -1 : 1;
    define(cast, spv::OpSelect,
           {idOf(source), constantLike(cast.getType(), one), constantLike(cast.getType(), 0)});
  } else if (isa<TruncInst>(cast) && isBool(&cast)) {
    Id bit = emit(spv::OpBitwiseAnd, typeOf(from), {idOf(source), constantLike(from, 1)});
    define(cast, spv::OpINotEqual, {bit, constantLike(from, 0)});
  } else {
    define(cast, opcode, {idOf(source)});
  }
}

void ModuleWriter::writeFloatComparison(const FCmpInst &comparison) {
  CmpInst::Predicate predicate = comparison.getPredicate();
  Type *type = comparison.getType();
  if (predicate == CmpInst::FCMP_TRUE || predicate == CmpInst::FCMP_FALSE) {
    define(comparison, spv::OpCopyObject, {constantLike(type, predicate == CmpInst::FCMP_TRUE)});
    return;
  }
  IdList operands = idsOf(comparison.operands());
  if (predicate != CmpInst::FCMP_ORD && predicate != CmpInst::FCMP_UNO) {
    define(comparison, comparisonOpcode(comparison), operands);
    return;
  }
  for (Id &operand : operands)
    operand = emit(spv::OpIsNan, typeOf(type), {operand});
  if (predicate == CmpInst::FCMP_UNO)
    define(comparison, spv::OpLogicalOr, operands);
  else
    define(comparison, spv::OpLogicalNot, {emit(spv::OpLogicalOr, typeOf(type), operands)});
}

/// Before SPIR-V 1.4, OpSelect takes no aggregate, and a vector only with a condition for each
/// lane.
Id ModuleWriter::emitSelect(Type *type, const Value *condition, Id ifTrue, Id ifFalse, Id result) {
  if (type->isAggregateType()) {
    IdList words = {typeOf(type), result};
    uint64_t count =
        type->isStructTy() ? type->getStructNumElements() : type->getArrayNumElements();
    if (count == 0) {
      add(spv::OpCopyObject, {typeOf(type), result, ifTrue});
      return result;
    }
    for (uint32_t index = 0; index < count; ++index) {
      Type *member = GetElementPtrInst::getTypeAtIndex(type, index);
      Id first = emit(spv::OpCompositeExtract, typeOf(member), {ifTrue, index});
      Id second = emit(spv::OpCompositeExtract, typeOf(member), {ifFalse, index});
      words.push_back(emitSelect(member, condition, first, second, builder.newId()));
    }
    add(spv::OpCompositeConstruct, words);
    return result;
  }
  Id choice = idOf(condition);
  if (auto *vector = dyn_cast<FixedVectorType>(type); vector && !condition->getType()->isVectorTy())
    choice = emit(spv::OpCompositeConstruct, typeOf(CmpInst::makeCmpResultType(type)),
                  IdList(vector->getNumElements(), choice));
  add(spv::OpSelect, {typeOf(type), result, choice, ifTrue, ifFalse});
  return result;
}

void ModuleWriter::writeLaneAccess(const Instruction &access) {
  const auto *index = dyn_cast<ConstantInt>(access.getOperand(access.getNumOperands() - 1));
  bool extracts = isa<ExtractElementInst>(access);
  if (!index) {
    define(access, extracts ? spv::OpVectorExtractDynamic : spv::OpVectorInsertDynamic,
           idsOf(access.operands()));
    return;
  }
  // A lane past the end gives poison, so any will do.
  const Value *vector = access.getOperand(0);
  uint32_t lane =
      index->getLimitedValue(cast<FixedVectorType>(vector->getType())->getNumElements() - 1);
  if (extracts)
    define(access, spv::OpCompositeExtract, {idOf(vector), lane});
  else
    define(access, spv::OpCompositeInsert, {idOf(access.getOperand(1)), idOf(vector), lane});
}

void ModuleWriter::writePhi(const PHINode &phi) {
  IdList operands;
  SmallPtrSet<const BasicBlock *, 8> listed;
  for (auto [value, source] : zip(phi.incoming_values(), phi.blocks()))
    if (listed.insert(source).second)
      operands.append({idOf(value), idOf(source)});
  define(phi, spv::OpPhi, operands);
}

void ModuleWriter::writeTerminator(const Instruction &terminator) {
  if (const auto *branch = dyn_cast<BranchInst>(&terminator)) {
    if (branch->isUnconditional() || branch->getSuccessor(0) == branch->getSuccessor(1))
      add(spv::OpBranch, {idOf(branch->getSuccessor(0))});
    else
      add(spv::OpBranchConditional, {idOf(branch->getCondition()), idOf(branch->getSuccessor(0)),
                                     idOf(branch->getSuccessor(1))});
  } else if (const auto *choice = dyn_cast<SwitchInst>(&terminator)) {
    IdList operands = {idOf(choice->getCondition()), idOf(choice->getDefaultDest())};
    for (const auto &label : choice->cases()) {
      uint64_t value = label.getCaseValue()->getLimitedValue();
      operands.push_back(Lo_32(value));
      if (label.getCaseValue()->getBitWidth() > 32)
        operands.push_back(Hi_32(value));
      operands.push_back(idOf(label.getCaseSuccessor()));
    }
    add(spv::OpSwitch, operands);
  } else if (isa<ReturnInst>(terminator)) {
    add(terminator.getNumOperands() == 0 ? spv::OpReturn : spv::OpReturnValue,
        idsOf(terminator.operands()));
  } else if (isa<UnreachableInst>(terminator)) {
    add(spv::OpUnreachable);
  } else {
    reportUnsupported(terminator);
  }
}

void ModuleWriter::writeDirectCall(const CallInst &call) {
  IdList operands = {idOf(call.getCalledFunction())};
  operands.append(idsOf(call.args()));
  define(call, spv::OpFunctionCall, operands);
}

void ModuleWriter::writeCommon(const Instruction &instruction) {
  auto operand = [&](unsigned index) { return idOf(instruction.getOperand(index)); };
  if (instruction.isBinaryOp() || instruction.isUnaryOp()) {
    define(instruction, arithmeticOpcode(instruction), idsOf(instruction.operands()));
  } else if (const auto *conversion = dyn_cast<CastInst>(&instruction)) {
    writeCast(*conversion);
  } else if (isa<ICmpInst>(instruction)) {
    define(instruction, comparisonOpcode(cast<CmpInst>(instruction)), {operand(0), operand(1)});
  } else if (const auto *comparison = dyn_cast<FCmpInst>(&instruction)) {
    writeFloatComparison(*comparison);
  } else if (isa<SelectInst>(instruction)) {
    IdList parts = idsOf(instruction.operands());
    emitSelect(typeOfValue(instruction), instruction.getOperand(0), parts[1], parts[2],
               idOf(&instruction));
  } else if (isa<ExtractElementInst, InsertElementInst>(instruction)) {
    writeLaneAccess(instruction);
  } else if (const auto *shuffle = dyn_cast<ShuffleVectorInst>(&instruction)) {
    IdList operands = {operand(0), operand(1)};
    for (int lane : shuffle->getShuffleMask())
      operands.push_back(std::max(lane, 0));
    define(instruction, spv::OpVectorShuffle, operands);
  } else if (const auto *extract = dyn_cast<ExtractValueInst>(&instruction)) {
    IdList operands = {operand(0)};
    append_range(operands, extract->indices());
    define(instruction, spv::OpCompositeExtract, operands);
  } else if (const auto *insert = dyn_cast<InsertValueInst>(&instruction)) {
    IdList operands = {operand(1), operand(0)};
    append_range(operands, insert->indices());
    define(instruction, spv::OpCompositeInsert, operands);
  } else if (const auto *phi = dyn_cast<PHINode>(&instruction)) {
    writePhi(*phi);
  } else if (const auto *call = dyn_cast<CallInst>(&instruction);
             call && call->getCalledFunction() && !call->getCalledFunction()->isIntrinsic()) {
    writeDirectCall(*call);
  } else if (instruction.isTerminator()) {
    writeTerminator(instruction);
  } else {
    reportUnsupported(instruction);
  }
}

} // namespace clast::writer
