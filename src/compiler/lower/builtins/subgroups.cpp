#include "clast/options.h"
#include "compiler/lower/builtins/group_operation.h"
#include "compiler/lower/builtins/work_items.h"

using namespace llvm;
using enum spv::Op;
using enum spv::GroupOperation;

namespace clast::builtins {
namespace {

Value *subgroupOp(Call &call, spv::Op opcode, Type *result, Values operands,
                  ir::Effects effects = ir::Effects::Convergent, uint32_t literals = 0) {
  ValueList withScope = {call.getInt32(spv::ScopeSubgroup)};
  append_range(withScope, operands);
  return ir::emitSpirvOp(call, opcode, result, withScope, effects, literals << 1);
}

/// Vulkan has the same instruction as Kernel-flavour SPIR-V.
spv::Op opcodeOf(const Call &call) { return static_cast<spv::Op>(call.builtin.form.number); }

Type *maskType(Call &call) { return FixedVectorType::get(call.getInt32Ty(), 4); }

Value *ballot(Call &call, Value *predicate) {
  return subgroupOp(call, spv::OpGroupNonUniformBallot, maskType(call), {predicate});
}

Value *ballotBit(Call &call, Value *mask, Value *index) {
  Value *word = call.CreateExtractElement(mask, call.CreateAnd(call.CreateLShr(index, 5), 3));
  return call.CreateIsNotNull(call.CreateAnd(call.CreateLShr(word, call.CreateAnd(index, 31)), 1));
}

/// Applies an operation that only moves bits to each 32 bits of a value, which any device can do.
Value *onWords(Call &call, Value *value, function_ref<Value *(Value *)> operation) {
  Type *word = call.getInt32Ty();
  return call.inPieces({value}, 1, [&](Values lane) {
    Type *type = lane[0]->getType();
    if (type->getScalarSizeInBits() == 64) {
      Value *words = call.CreateBitCast(lane[0], FixedVectorType::get(word, 2));
      return call.CreateBitCast(
          call.inPieces({words}, 1, [&](Values half) { return operation(half[0]); }), type);
    }
    Value *moved = operation(call.CreateZExt(call.bitsOf(lane[0]), word));
    return call.CreateBitCast(call.CreateTrunc(moved, call.bitsType(type)), type);
  });
}

Value *move(Call &call, spv::Op opcode, Value *value, Values selector) {
  return onWords(call, value, [&](Value *word) {
    ValueList operands = {word};
    append_range(operands, selector);
    return subgroupOp(call, opcode, word->getType(), operands);
  });
}

Value *lowerMove(Call &call) {
  return move(call, opcodeOf(call), call[0], Values(call.arguments).drop_front());
}

/// Before SPIR-V 1.5, a broadcast takes only a constant index.
Value *lowerBroadcast(Call &call) {
  return move(call,
              call.constant(1) ? spv::OpGroupNonUniformBroadcast : spv::OpGroupNonUniformShuffle,
              call[0], {call[1]});
}

Value *lowerRotate(Call &call) {
  Value *size =
      call.arguments.size() > 2 ? call[2] : ir::emitWorkItem(call, ir::WorkItem::MaxSubgroupSize);
  Value *low = call.CreateSub(size, call.getInt32(1));
  Value *id = emitSubgroupLocalId(call);
  Value *changes = call.CreateAnd(call.CreateXor(call.CreateAdd(id, call[1]), id), low);
  return move(call, spv::OpGroupNonUniformShuffle, call[0], {call.CreateXor(id, changes)});
}

Value *toInt(Call &call, Value *truth) { return call.CreateZExt(truth, call.getInt32Ty()); }

Value *lowerVote(Call &call) {
  ValueList operands;
  if (!call.arguments.empty())
    operands.push_back(call.CreateIsNotNull(call[0]));
  return toInt(call, subgroupOp(call, static_cast<spv::Op>(call.code), call.getInt1Ty(), operands));
}

Value *lowerAllEqual(Call &call) {
  Value *first = move(call, spv::OpGroupNonUniformBroadcastFirst, call[0], {});
  Value *equal = first->getType()->isFPOrFPVectorTy() ? call.CreateFCmpOEQ(first, call[0])
                                                      : call.CreateICmpEQ(first, call[0]);
  return toInt(call, subgroupOp(call, spv::OpGroupNonUniformAll, call.getInt1Ty(), {equal}));
}

Value *lowerBallot(Call &call) { return ballot(call, call.CreateIsNotNull(call[0])); }

Value *lowerBallotBit(Call &call) {
  Value *index = call.arguments.size() > 1 ? call[1] : emitSubgroupLocalId(call);
  return toInt(call, ballotBit(call, call[0], index));
}

Value *lowerBallotCount(Call &call) {
  return subgroupOp(call, spv::OpGroupNonUniformBallotBitCount, call.getInt32Ty(),
                    {call.getInt32(call.code), call[0]}, ir::Effects::None, 1);
}

Value *lowerBallotFind(Call &call) {
  return subgroupOp(call, opcodeOf(call), call.getInt32Ty(), {call[0]}, ir::Effects::None);
}

Value *collectOnDevice(Call &call, const GroupOperation &operation, Value *value) {
  ValueList operands = {call.getInt32(operation.kind), value};
  if (operation.kind == spv::GroupOperationClusteredReduce)
    operands.push_back(call[1]);
  const spv::Op opcode =
      combiners()[operation.op].nonUniform.of(value->getType(), operation.isSigned);
  return subgroupOp(call, opcode, value->getType(), operands, ir::Effects::Convergent, 1);
}

Value *contributes(Call &call, const GroupOperation &operation, Value *other, Value *id) {
  switch (operation.kind) {
  case spv::GroupOperationInclusiveScan: return call.CreateICmpULE(other, id);
  case spv::GroupOperationExclusiveScan: return call.CreateICmpULT(other, id);
  case spv::GroupOperationClusteredReduce:
    return call.CreateICmpULT(call.CreateXor(other, id), call[1]);
  default: return call.getTrue();
  }
}

/// Reads each work-item's value in turn, for what the device has no instruction for.
Value *collectByShuffles(Call &call, const GroupOperation &operation, Value *value) {
  Value *active = ballot(call, call.getTrue());
  Value *id = emitSubgroupLocalId(call);
  Value *size = ir::emitWorkItem(call, ir::WorkItem::MaxSubgroupSize);
  return ir::emitLoop(
      call, {call.getInt32(0), operation.identity(value->getType())},
      [&](Values state) { return call.CreateICmpULT(state[0], size); },
      [&](Values state) -> ValueList {
        Value *other = state[0];
        Value *theirs = move(call, spv::OpGroupNonUniformShuffle, value, {other});
        Value *isActive = ballotBit(call, active, other);
        Value *counts = call.CreateAnd(isActive, contributes(call, operation, other, id));
        Value *combined = operation.combine(call, state[1], theirs);
        return {call.CreateAdd(other, call.getInt32(1)),
                call.CreateSelect(counts, combined, state[1])};
      })[1];
}

Value *collect(Call &call, const GroupOperation &operation, Value *value) {
  const DeviceFeatures &device = call.options.device;
  const bool hasType =
      !value->getType()->isIntegerTy(64) || (device.int64 && device.subgroups.extendedTypes);
  const bool hasKind = operation.kind == spv::GroupOperationClusteredReduce
                           ? device.subgroups.clustered && call.constant(1)
                           : device.subgroups.arithmetic;
  return (hasType && hasKind ? collectOnDevice : collectByShuffles)(call, operation, value);
}

Value *lowerCollective(Call &call) {
  const std::optional<GroupOperation> operation = GroupOperation::of(call);
  if (!operation)
    return nullptr;
  Type *type = call[0]->getType();
  if (operation->isLogical)
    return call.CreateAnd(collect(call, *operation, toInt(call, call.CreateIsNotNull(call[0]))), 1);
  if (type->isFloatingPointTy() || type->getIntegerBitWidth() >= 32)
    return call.halfAsFloat({call[0]}, [&](Values x) { return collect(call, *operation, x[0]); });

  const auto widen = [&](Value *value) {
    return call.CreateIntCast(value, call.getInt32Ty(), operation->isSigned);
  };
  // The first work-item of an exclusive scan must get the narrow type's identity.
  Value *result = collect(call, *operation, widen(call[0]));
  return call.CreateTrunc(operation->combine(call, result, widen(operation->identity(type))), type);
}

/// Intel's relative shuffles continue into a second value at the end of the subgroup.
Value *lowerShuffleAcross(Call &call) {
  Value *size = ir::emitWorkItem(call, ir::WorkItem::MaxSubgroupSize);
  Value *id = emitSubgroupLocalId(call);
  Value *index = opcodeOf(call) == OpSubgroupShuffleDownINTEL
                     ? call.CreateAdd(id, call[2])
                     : call.CreateSub(call.CreateAdd(id, size), call[2]);
  Value *lane = call.CreateAnd(index, call.CreateSub(size, call.getInt32(1)));
  Value *first = move(call, OpGroupNonUniformShuffle, call[0], {lane});
  Value *second = move(call, OpGroupNonUniformShuffle, call[1], {lane});
  return call.CreateSelect(call.CreateICmpULT(index, size), first, second);
}

Value *lowerIntelShuffle(Call &call) {
  return move(call, static_cast<spv::Op>(call.code), call[0], {call[1]});
}

/// A block holds every work-item's first element, then every work-item's second, and so on.
Value *addressInBlock(Call &call, Type *element, unsigned lane) {
  Value *size = ir::emitWorkItem(call, ir::WorkItem::MaxSubgroupSize);
  Value *row = call.CreateMul(size, call.getInt32(lane));
  return call.CreateGEP(element, call[0], call.CreateAdd(row, emitSubgroupLocalId(call)));
}

Value *lowerBlockRead(Call &call) {
  Type *type = call.resultType();
  if (!ir::hasClasses(call.arguments, "p") || !type->isIntOrIntVectorTy())
    return nullptr;
  Type *element = type->getScalarType();
  auto load = [&](unsigned lane) {
    return call.CreateLoad(element, addressInBlock(call, element, lane));
  };
  auto *vector = dyn_cast<FixedVectorType>(type);
  if (!vector)
    return load(0);
  Value *result = PoisonValue::get(type);
  for (unsigned lane = 0; lane < vector->getNumElements(); ++lane)
    result = call.CreateInsertElement(result, load(lane), lane);
  return result;
}

Value *lowerBlockWrite(Call &call) {
  if (!ir::hasClasses(call.arguments, "pi"))
    return nullptr;
  auto *vector = dyn_cast<FixedVectorType>(call[1]->getType());
  for (unsigned lane = 0; lane < (vector ? vector->getNumElements() : 1); ++lane) {
    Value *element = vector ? call.CreateExtractElement(call[1], lane) : call[1];
    call.CreateStore(element, addressInBlock(call, element->getType(), lane));
  }
  return call.done();
}

constexpr Form ofSubgroup(spv::Op opcode, unsigned traits = 0) {
  return instruction(opcode, InSubgroup | traits);
}
constexpr Form rotates = ofSubgroup(OpGroupNonUniformRotateKHR).writtenBy(writeRotate);
constexpr Form countsBits = ofSubgroup(OpGroupNonUniformBallotBitCount, HasCodeOperand);
constexpr Form nonUniformCollective = irregular(writeNonUniformCollective, InSubgroup);
/// These are read as Khronos's shuffles.
constexpr Form intel(spv::Op opcode) { return instruction(opcode).neverRead(); }

constexpr Builtin table[] = {
    {"sub_group_elect", "", ofSubgroup(OpGroupNonUniformElect, GivesPredicate), lowerVote,
     OpGroupNonUniformElect},
    {"sub_group_all", "u", ofSubgroup(OpGroupAll, Votes), lowerVote, OpGroupNonUniformAll},
    {"sub_group_any", "u", ofSubgroup(OpGroupAny, Votes), lowerVote, OpGroupNonUniformAny},
    {"sub_group_non_uniform_all", "u", ofSubgroup(OpGroupNonUniformAll, Votes), lowerVote,
     OpGroupNonUniformAll},
    {"sub_group_non_uniform_any", "u", ofSubgroup(OpGroupNonUniformAny, Votes), lowerVote,
     OpGroupNonUniformAny},
    {"sub_group_non_uniform_all_equal", "n", ofSubgroup(OpGroupNonUniformAllEqual, GivesPredicate),
     lowerAllEqual},
    {"sub_group_broadcast", "nu", irregular(writeBroadcast, InSubgroup), lowerBroadcast},
    {"sub_group_non_uniform_broadcast", "nu",
     ofSubgroup(OpGroupNonUniformBroadcast).writtenBy(writeNonUniformBroadcast), lowerBroadcast},
    {"sub_group_broadcast_first", "n", ofSubgroup(OpGroupNonUniformBroadcastFirst), lowerMove},
    {"sub_group_shuffle", "nu", ofSubgroup(OpGroupNonUniformShuffle), lowerMove},
    {"sub_group_shuffle_xor", "nu", ofSubgroup(OpGroupNonUniformShuffleXor), lowerMove},
    {"sub_group_shuffle_up", "nu", ofSubgroup(OpGroupNonUniformShuffleUp), lowerMove},
    {"sub_group_shuffle_down", "nu", ofSubgroup(OpGroupNonUniformShuffleDown), lowerMove},
    {"sub_group_rotate", "nu", rotates, lowerRotate},
    {"sub_group_clustered_rotate", "nuu", rotates, lowerRotate},
    {"sub_group_ballot", "u", ofSubgroup(OpGroupNonUniformBallot, TakesPredicate), lowerBallot},
    {"sub_group_inverse_ballot", "i", ofSubgroup(OpGroupNonUniformInverseBallot, GivesPredicate),
     lowerBallotBit},
    {"sub_group_ballot_bit_extract", "iu",
     ofSubgroup(OpGroupNonUniformBallotBitExtract, GivesPredicate), lowerBallotBit},
    {"sub_group_ballot_bit_count", "i", countsBits, lowerBallotCount, GroupOperationReduce},
    {"sub_group_ballot_inclusive_scan", "i", countsBits, lowerBallotCount,
     GroupOperationInclusiveScan},
    {"sub_group_ballot_exclusive_scan", "i", countsBits, lowerBallotCount,
     GroupOperationExclusiveScan},
    {"sub_group_ballot_find_lsb", "i", ofSubgroup(OpGroupNonUniformBallotFindLSB), lowerBallotFind},
    {"sub_group_ballot_find_msb", "i", ofSubgroup(OpGroupNonUniformBallotFindMSB), lowerBallotFind},
    {"sub_group_{scan}_{op}", "n", irregular(writeUniformCollective, InSubgroup), lowerCollective},
    {"sub_group_non_uniform_{scan}_{op}", "n", nonUniformCollective, lowerCollective},
    {"sub_group_clustered_reduce_{op}", "nu", nonUniformCollective, lowerCollective},
    {"intel_sub_group_shuffle", "nu", intel(OpSubgroupShuffleINTEL), lowerIntelShuffle,
     OpGroupNonUniformShuffle},
    {"intel_sub_group_shuffle_xor", "nu", intel(OpSubgroupShuffleXorINTEL), lowerIntelShuffle,
     OpGroupNonUniformShuffleXor},
    {"intel_sub_group_shuffle_up", "nnu", intel(OpSubgroupShuffleUpINTEL), lowerShuffleAcross},
    {"intel_sub_group_shuffle_down", "nnu", intel(OpSubgroupShuffleDownINTEL), lowerShuffleAcross},
    {"intel_sub_group_block_read{rest}", "x*", irregular(writeBlockRead), lowerBlockRead},
    {"intel_sub_group_block_write{rest}", "x*", irregular(writeBlockWrite), lowerBlockWrite},
};

} // namespace

Family subgroupBuiltins() { return table; }

} // namespace clast::builtins
