#include "compiler/lower/vulkan/memory/pointer_parts.h"

#include "compiler/ir/conventions.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace clast::vulkan {
namespace {

/// The low 32 bits of an index, computed in 32 bits where that gives the same.
Value *emitLowWord(IRBuilderBase &builder, Value *index, unsigned depth = 0) {
  constexpr unsigned deepest = 5;
  Type *word = builder.getInt32Ty();
  if (index->getType()->getIntegerBitWidth() <= 32)
    return builder.CreateSExt(index, word);
  if (isa<ZExtInst, SExtInst>(index))
    return builder.CreateIntCast(cast<CastInst>(index)->getOperand(0), word, isa<SExtInst>(index));
  auto *operation = dyn_cast<BinaryOperator>(index);
  bool keepsLowBits =
      operation &&
      (operation->isBitwiseLogicOp() ||
       is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul},
                    operation->getOpcode()) ||
       match(operation, m_Shl(m_Value(), m_SpecificInt_ICMP(ICmpInst::ICMP_ULT, APInt(64, 32)))));
  if (!keepsLowBits || depth == deepest)
    return builder.CreateTrunc(index, word);
  Value *left = emitLowWord(builder, operation->getOperand(0), depth + 1);
  Value *right = emitLowWord(builder, operation->getOperand(1), depth + 1);
  return builder.CreateBinOp(operation->getOpcode(), left, right);
}

/// Takes the small constants out of an index, and returns their sum. The address of `p[i + 1]` is
/// then a fixed distance from that of `p[i]`, which a GPU's load adds for free. A driver cannot do
/// this, as it does not know that an `int` never wraps.
int64_t takeConstants(Value *&index) {
  constexpr unsigned mostBits = 20;
  int64_t sum = 0;
  for (Value *rest = nullptr;; index = rest) {
    if (match(index, m_SExtLike(m_Value(rest))))
      continue;
    const bool isWide = index->getType()->isIntegerTy(64);
    const APInt *term = nullptr;
    const bool adds = isWide ? match(index, m_AddLike(m_Value(rest), m_APInt(term)))
                             : match(index, m_NSWAddLike(m_Value(rest), m_APInt(term)));
    const bool subtracts = isWide ? match(index, m_Sub(m_Value(rest), m_APInt(term)))
                                  : match(index, m_NSWSub(m_Value(rest), m_APInt(term)));
    if (!(adds || subtracts) || !term->isSignedIntN(mostBits))
      return sum;
    sum += adds ? term->getSExtValue() : -term->getSExtValue();
  }
}

Value *emitSum(IRBuilderBase &builder, Value *left, Value *right) {
  if (match(left, m_Zero()))
    return right;
  return match(right, m_Zero()) ? left : builder.CreateAdd(left, right);
}

Value *emitProduct(IRBuilderBase &builder, Value *value, uint64_t factor) {
  if (factor == 1)
    return value;
  return builder.CreateMul(value, ConstantInt::get(value->getType(), factor, false, true));
}

} // namespace

Type *PointerParts::offsetType(const PointsTo &pointsTo, const Value *pointer) {
  return Type::getIntNTy(pointer->getContext(),
                         pointsTo.isAddress(pointer) ? pointsTo.format.pointerBits : 32);
}

bool PointerParts::hasVaryingTag(const PointsTo &pointsTo, const Value *pointer) {
  const ObjectSet &objects = pointsTo.of(pointer);
  return !isa<Constant>(pointer) && objects.size() > 1 && !pointsTo.isAddress(pointer);
}

void PointerParts::defineParameter(const Value *pointer, Value *offset, Value *tag) {
  offsets[pointer] = offset;
  if (tag)
    tags[pointer] = tag;
}

Value *PointerParts::offsetOf(const Value *pointer) const {
  Value *offset = offsets.lookup(pointer);
  return offset ? offset : ConstantInt::get(offsetType(analyses.pointsTo, pointer), 0);
}

Value *PointerParts::emitByteOffset(IRBuilderBase &builder, const Value *pointer) const {
  return emitProduct(builder, offsetOf(pointer), 1U << analyses.units.of(pointer));
}

Value *PointerParts::emitOffsetLike(IRBuilderBase &builder, Value *pointer, const Value *like) {
  if (analyses.pointsTo.isAddress(like))
    return emitAddress(builder, pointer);
  return emitProduct(builder, offsetOf(pointer),
                     1U << (analyses.units.of(pointer) - analyses.units.of(like)));
}

Value *PointerParts::emitOffsetWithin(IRBuilderBase &builder, Value *pointer,
                                      ArrayRef<ObjectId> objects) {
  if (!analyses.pointsTo.isAddress(pointer))
    return offsetOf(pointer);
  Value *tag = objects.size() == 1 ? analyses.tags.emitTag(builder, objects.front(), kernel)
                                   : emitTag(builder, pointer);
  Value *base = analyses.tags.emitBase(builder, tag);
  return builder.CreateTrunc(builder.CreateSub(offsetOf(pointer), base), builder.getInt32Ty());
}

Value *PointerParts::emitStep(IRBuilderBase &builder, GetElementPtrInst &address) {
  unsigned unit = analyses.units.of(&address);
  OffsetTerms terms = offsetTermsOf(address);
  Value *offset = emitOffsetLike(builder, address.getPointerOperand(), &address);
  Type *type = offset->getType();
  for (auto [index, stride] : terms.indices) {
    if (type->isIntegerTy(64))
      terms.constant += takeConstants(index) * stride;
    Value *count = type->isIntegerTy(32) ? emitLowWord(builder, index)
                                         : builder.CreateSExtOrTrunc(index, type);
    offset = emitSum(builder, offset, emitProduct(builder, count, stride >> unit));
  }
  return emitSum(builder, offset, ConstantInt::get(type, terms.constant >> unit, true, true));
}

Value *PointerParts::emitOffset(IRBuilderBase &builder, Instruction &pointer) {
  Type *type = offsetType(analyses.pointsTo, &pointer);
  switch (pointer.getOpcode()) {
  case Instruction::GetElementPtr: return emitStep(builder, cast<GetElementPtrInst>(pointer));
  case Instruction::AddrSpaceCast:
  case Instruction::BitCast:
  case Instruction::Freeze: return emitOffsetLike(builder, pointer.getOperand(0), &pointer);
  case Instruction::PHI: return builder.CreatePHI(type, pointer.getNumOperands());
  case Instruction::Select: {
    Value *ifTrue = emitOffsetLike(builder, pointer.getOperand(1), &pointer);
    Value *ifFalse = emitOffsetLike(builder, pointer.getOperand(2), &pointer);
    return builder.CreateSelect(pointer.getOperand(0), ifTrue, ifFalse);
  }
  case Instruction::IntToPtr: return builder.CreateZExtOrTrunc(pointer.getOperand(0), type);
  default: return nullptr;
  }
}

void PointerParts::defineOffsets(Function &function) {
  IRBuilder<> builder(function.getContext());
  SmallVector<PHINode *> phis;
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function))
    for (Instruction &instruction : *block) {
      if (!instruction.getType()->isPointerTy())
        continue;
      builder.SetInsertPoint(&instruction);
      Value *offset = emitOffset(builder, instruction);
      offsets[&instruction] = offset;
      if (auto *phi = dyn_cast<PHINode>(&instruction))
        phis.push_back(phi);
    }
  for (PHINode *phi : phis) {
    auto *offset = cast<PHINode>(offsets[phi]);
    for (auto [value, source] : zip(phi->incoming_values(), phi->blocks())) {
      builder.SetInsertPoint(source->getTerminator());
      offset->addIncoming(offset->getBasicBlockIndex(source) >= 0
                              ? offset->getIncomingValueForBlock(source)
                              : emitOffsetLike(builder, value, phi),
                          source);
    }
  }
}

Value *PointerParts::emitTag(IRBuilderBase &builder, Value *pointer) {
  if (analyses.pointsTo.isAddress(pointer))
    return analyses.tags.emitTagOfAddress(builder, offsetOf(pointer));
  if (Value *known = tags.lookup(pointer))
    return known;
  if (hasVaryingTag(analyses.pointsTo, pointer))
    return emitVaryingTag(*cast<Instruction>(pointer));
  const ObjectSet &objects = analyses.pointsTo.of(pointer);
  return analyses.tags.emitTag(builder, objects.empty() ? nullObject : objects.back(), kernel);
}

Value *PointerParts::emitVaryingTag(Instruction &pointer) {
  IRBuilder<> builder(&pointer);
  if (auto *phi = dyn_cast<PHINode>(&pointer)) {
    PHINode *tag = builder.CreatePHI(builder.getInt32Ty(), phi->getNumOperands());
    tags[phi] = tag;
    for (auto [value, source] : zip(phi->incoming_values(), phi->blocks())) {
      builder.SetInsertPoint(source->getTerminator());
      tag->addIncoming(tag->getBasicBlockIndex(source) >= 0 ? tag->getIncomingValueForBlock(source)
                                                            : emitTag(builder, value),
                       source);
    }
    return tag;
  }
  Value *tag = nullptr;
  if (auto *select = dyn_cast<SelectInst>(&pointer)) {
    Value *ifTrue = emitTag(builder, select->getTrueValue());
    Value *ifFalse = emitTag(builder, select->getFalseValue());
    tag = builder.CreateSelect(select->getCondition(), ifTrue, ifFalse);
  } else {
    tag = emitTag(builder, pointer.getOperand(0));
  }
  tags[&pointer] = tag;
  return tag;
}

Value *PointerParts::emitPointsInto(IRBuilderBase &builder, Value *pointer, ObjectId object) {
  if (analyses.pointsTo.isAddress(pointer) && analyses.pointsTo.objects[object].hasLastingAddress)
    return lasting.emitIsInBuffer(builder, offsetOf(pointer), 1, object);
  Value *tag = emitTag(builder, pointer);
  return builder.CreateICmpEQ(tag, analyses.tags.emitTag(builder, object, kernel));
}

bool PointerParts::mayHaveLastingAddress(const Value *pointer) const {
  return any_of(analyses.pointsTo.of(pointer),
                [&](ObjectId id) { return analyses.pointsTo.objects[id].hasLastingAddress; });
}

Value *PointerParts::emitAddress(IRBuilderBase &builder, Value *pointer) {
  const PointsTo &pointsTo = analyses.pointsTo;
  if (pointsTo.isAddress(pointer))
    return offsetOf(pointer);
  Value *base = analyses.tags.emitBase(builder, emitTag(builder, pointer));
  for (ObjectId id : pointsTo.of(pointer)) {
    if (!pointsTo.objects[id].hasLastingAddress)
      continue;
    Value *own = lasting.emitObjectAddress(builder, id);
    base = hasVaryingTag(pointsTo, pointer)
               ? builder.CreateSelect(emitPointsInto(builder, pointer, id), own, base)
               : own;
  }
  return emitSum(builder, base,
                 analyses.tags.emitWideOffset(builder, emitByteOffset(builder, pointer)));
}

Value *PointerParts::emitComparison(IRBuilderBase &builder, ICmpInst &comparison) {
  Value *left = comparison.getOperand(0);
  Value *right = comparison.getOperand(1);
  CmpInst::Predicate predicate = comparison.getUnsignedPredicate();
  // Different objects with lasting addresses may overlap, as a sub-buffer and its parent do.
  if (analyses.pointsTo.isAddress(left) || analyses.pointsTo.isAddress(right) ||
      (!analyses.pointsTo.shareObject(left, right) &&
       (mayHaveLastingAddress(left) || mayHaveLastingAddress(right)))) {
    Value *leftAddress = emitAddress(builder, left);
    return builder.CreateICmp(predicate, leftAddress, emitAddress(builder, right));
  }
  unsigned unit = std::min(analyses.units.of(left), analyses.units.of(right));
  auto position = [&](Value *pointer) {
    Value *offset =
        emitProduct(builder, offsetOf(pointer), 1U << (analyses.units.of(pointer) - unit));
    uint32_t bias = comparison.isEquality() ? 0 : analyses.pointsTo.format.offsetBias >> unit;
    return emitSum(builder, offset, builder.getInt32(bias));
  };
  Value *leftPosition = position(left);
  Value *byOffset = builder.CreateICmp(predicate, leftPosition, position(right));
  if (analyses.pointsTo.shareObject(left, right))
    return byOffset;
  Value *leftTag = emitTag(builder, left);
  Value *rightTag = emitTag(builder, right);
  Value *sameTag = builder.CreateICmpEQ(leftTag, rightTag);
  return builder.CreateSelect(sameTag, byOffset, builder.CreateICmp(predicate, leftTag, rightTag));
}

} // namespace clast::vulkan
