#include "compiler/import/spirv/state.h"

#include <llvm/Analysis/VectorUtils.h>

using namespace llvm;

namespace clast::reader {
namespace {

// Beyond this, a copy between different array types is not worth its instructions.
constexpr uint64_t maxCopiedMembers = 1 << 16;

uint64_t memberCount(Type *type) {
  if (auto *vector = dyn_cast<FixedVectorType>(type))
    return vector->getNumElements();
  require(type->isAggregateType(), "a composite is expected");
  return type->isArrayTy() ? type->getArrayNumElements() : type->getStructNumElements();
}

Type *memberType(Type *type, uint64_t index) {
  require(index < memberCount(type), "an index is out of range");
  return GetElementPtrInst::getTypeAtIndex(type, index);
}

Value *extract(State &state, Value *composite, uint32_t index) {
  memberType(composite->getType(), index);
  return composite->getType()->isVectorTy()
             ? state.builder.CreateExtractElement(composite, state.builder.getInt32(index))
             : state.builder.CreateExtractValue(composite, index);
}

Value *insert(State &state, Value *composite, Value *member, uint32_t index) {
  require(member->getType() == memberType(composite->getType(), index),
          "a member has the wrong type");
  return composite->getType()->isVectorTy()
             ? state.builder.CreateInsertElement(composite, member, state.builder.getInt32(index))
             : state.builder.CreateInsertValue(composite, member, index);
}

Value *extractPath(State &state, Value *composite, Words path) {
  for (uint32_t index : path)
    composite = extract(state, composite, index);
  return composite;
}

Value *insertPath(State &state, Value *composite, Value *member, Words path) {
  if (path.empty())
    return member;
  if (path.size() > 1)
    member = insertPath(state, extract(state, composite, path[0]), member, path.subspan(1));
  return insert(state, composite, member, path[0]);
}

Value *construct(State &state, const Op &op) {
  Type *type = state.sizedType(op.type);
  Value *result = PoisonValue::get(type);
  uint32_t next = 0;
  for (Id id : op.operands) {
    Value *part = state.value(id);
    if (type->isVectorTy() && part->getType()->isVectorTy())
      for (uint32_t lane = 0; lane < memberCount(part->getType()); ++lane)
        result = insert(state, result, extract(state, part, lane), next++);
    else
      result = insert(state, result, part, next++);
  }
  require(next == memberCount(type), "the number of constituents is wrong");
  return result;
}

Value *shuffle(State &state, const Op &op) {
  constexpr uint32_t undefinedLane = ~0U;
  Value *first = state.value(op[0]);
  Value *second = state.value(op[1]);
  require(first->getType()->isVectorTy() && second->getType()->isVectorTy() &&
              first->getType()->getScalarType() == second->getType()->getScalarType() &&
              op.size() > 2,
          "two vectors of one component type are expected");
  // LLVM needs vectors of one length.
  uint32_t firstCount = memberCount(first->getType());
  uint32_t secondCount = memberCount(second->getType());
  uint32_t count = std::max(firstCount, secondCount);
  for (Value **vector : {&first, &second})
    if (uint32_t own = memberCount((*vector)->getType()); own < count)
      *vector =
          state.builder.CreateShuffleVector(*vector, createSequentialMask(0, own, count - own));

  SmallVector<int> mask;
  for (uint32_t lane : op.from(2)) {
    require(lane == undefinedLane || lane < firstCount + secondCount, "an index is out of range");
    // LLVM's undefined lane is poison, which would spread through a bitcast of the vector.
    mask.push_back(lane == undefinedLane ? 0
                   : lane < firstCount   ? lane
                                         : lane - firstCount + count);
  }
  return state.builder.CreateShuffleVector(first, second, mask);
}

Value *copyLogical(State &state, Value *value, Type *type, uint64_t &budget) {
  if (value->getType() == type)
    return value;
  uint64_t count = memberCount(type);
  require(count == memberCount(value->getType()), "the types do not match logically");
  if (count > budget)
    throw Refusal("a composite is too large to be copied member by member");
  budget -= count;
  Value *result = PoisonValue::get(type);
  for (uint32_t index = 0; index < count; ++index) {
    Value *member = extract(state, value, index);
    result =
        insert(state, result, copyLogical(state, member, memberType(type, index), budget), index);
  }
  return result;
}

} // namespace

Value *readComposite(State &state, const Op &op) {
  switch (op.opcode) {
  case spv::OpCompositeExtract: return extractPath(state, state.value(op[0]), op.from(1));
  case spv::OpCompositeInsert:
    return insertPath(state, state.value(op[1]), state.value(op[0]), op.from(2));
  case spv::OpCompositeConstruct:
    return state.type(op.type)->isTargetExtTy() ? nullptr : construct(state, op);
  case spv::OpVectorShuffle: return shuffle(state, op);
  case spv::OpCopyObject: return state.value(op[0]);
  case spv::OpCopyLogical: {
    uint64_t budget = maxCopiedMembers;
    return copyLogical(state, state.value(op[0]), state.sizedType(op.type), budget);
  }
  case spv::OpVectorExtractDynamic:
  case spv::OpVectorInsertDynamic: {
    Value *vector = state.value(op[0]);
    if (vector->getType()->isTargetExtTy())
      return nullptr;
    require(vector->getType()->isVectorTy(), "a vector is expected");
    if (op.opcode == spv::OpVectorExtractDynamic)
      return state.builder.CreateExtractElement(vector, state.integer(op[1]));
    Value *lane = state.value(op[1], vector->getType()->getScalarType());
    return state.builder.CreateInsertElement(vector, lane, state.integer(op[2]));
  }
  default: return nullptr;
  }
}

} // namespace clast::reader
