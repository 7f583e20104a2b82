#include "compiler/ir/types.h"
#include "compiler/lower/builtins/from_spirv/spirv_call.h"

using namespace llvm;

namespace clast::builtins {
namespace {

using ir::TypedArgument;

Value *broadcast(const SpirvCall &call, StringRef group) {
  if (group == "sub_group_")
    return perLane(call, "sub_group_broadcast", call[1], true, indicesFrom(call, 2));
  if (!call.takes("..i"))
    return nullptr;
  IRBuilderBase &builder = call.builder;
  Type *size = builder.getIntPtrTy(builder.GetInsertBlock()->getDataLayout());
  auto *vector = dyn_cast<FixedVectorType>(call[2]->getType());
  SmallVector<TypedArgument, 3> id;
  for (unsigned lane = 0; lane < (vector ? vector->getNumElements() : 1); ++lane)
    id.emplace_back(builder.CreateZExtOrTrunc(
                        vector ? builder.CreateExtractElement(call[2], lane) : call[2], size),
                    false);
  return perLane(call, "work_group_broadcast", call[1], true, id);
}

Value *reduce(const SpirvCall &call, Opcodes Combiner::*column, StringRef prefix) {
  const Combiner *combiner = findCombiner(column, call.opcode());
  if (!combiner)
    return nullptr;
  uint64_t kind = call.constant(1).value_or(~0U);
  bool isSigned = call.opcode() == (combiner->*column).forSigned;
  if (kind == spv::GroupOperationClusteredReduce)
    return perLane(call, "sub_group_clustered_reduce_" + combiner->name, call[2], isSigned,
                   indicesFrom(call, 3));
  if (kind >= scanNames().size())
    return nullptr;
  return perLane(call, prefix + scanNames()[kind] + "_" + combiner->name, call[2], isSigned, {});
}

Value *asyncCopy(const SpirvCall &call) {
  if (!call.takes("upp") || call.parameters.empty() ||
      !ir::typeFromMangled(call.builder.getContext(), call.parameters[1]))
    return nullptr;
  ir::MangledType element = call.parameters[1];
  element.isPointer = false;
  auto spaceOf = [&](size_t index) { return call[index]->getType()->getPointerAddressSpace(); };
  SmallVector<TypedArgument> arguments = {{call[1], element.pointerIn(spaceOf(1))},
                                          {call[2], element.pointerIn(spaceOf(2), true)},
                                          {call[3], false}};
  bool isStrided = call.constant(4) != 1;
  if (isStrided)
    arguments.emplace_back(call[4], false);
  arguments.emplace_back(call[5]);
  return call.call(isStrided ? "async_work_group_strided_copy" : "async_work_group_copy",
                   arguments);
}

Value *waitEvents(const SpirvCall &call) {
  if (!call.takes("uup"))
    return nullptr;
  ir::MangledType events =
      ir::MangledType::named("ocl_event").pointerIn(call[2]->getType()->getPointerAddressSpace());
  return call.call("wait_group_events", {call[1], {call[2], events}});
}

/// Intel's relative shuffles continue into a second value at the end of the subgroup.
Value *shuffleAcross(const SpirvCall &call, bool down) {
  if (!call.takes("..u") || call[0]->getType() != call[1]->getType())
    return nullptr;
  IRBuilderBase &builder = call.builder;
  Value *self = call.call("get_sub_group_local_id", {}, builder.getInt32Ty());
  Value *size = call.call("get_max_sub_group_size", {}, builder.getInt32Ty());
  Value *delta = indicesFrom(call, 2)[0].value;
  Value *index = down ? builder.CreateAdd(self, delta)
                      : builder.CreateSub(builder.CreateAdd(self, size), delta);
  Value *inFirst = builder.CreateICmpULT(index, size);
  TypedArgument lane = {builder.CreateSelect(inFirst, index, builder.CreateSub(index, size)),
                        false};
  Value *first = perLane(call, "sub_group_shuffle", call[0], true, lane);
  return builder.CreateSelect(inFirst, first,
                              perLane(call, "sub_group_shuffle", call[1], true, lane));
}

Value *accessBlock(const SpirvCall &call, bool reads) {
  Type *type = reads ? call.resultType : call[1]->getType();
  if (!call.takes(reads ? "p" : "pi") || !type->isIntOrIntVectorTy())
    return nullptr;
  unsigned bits = type->getScalarSizeInBits();
  std::string suffix = bits == 8 ? "_uc" : bits == 16 ? "_us" : bits == 64 ? "_ul" : "";
  if (auto *vector = dyn_cast<FixedVectorType>(type))
    suffix += std::to_string(vector->getNumElements());
  TypedArgument block = {call[0],
                         ir::mangledTypeOf(type->getScalarType(), false)
                             .pointerIn(call[0]->getType()->getPointerAddressSpace(), reads)};
  return reads ? call.call("intel_sub_group_block_read" + suffix, {block})
               : call.call("intel_sub_group_block_write" + suffix, {block, {call[1], false}});
}

} // namespace

Value *perLane(const SpirvCall &call, const Twine &name, Value *value, bool isSigned,
               ArrayRef<TypedArgument> rest) {
  IRBuilderBase &builder = call.builder;
  if (auto *vector = dyn_cast<FixedVectorType>(value->getType())) {
    Value *result = PoisonValue::get(vector);
    for (unsigned lane = 0; lane < vector->getNumElements(); ++lane)
      result = builder.CreateInsertElement(
          result, perLane(call, name, builder.CreateExtractElement(value, lane), isSigned, rest),
          lane);
    return result;
  }
  if (value->getType()->isIntegerTy(1))
    return builder.CreateIsNotNull(
        perLane(call, name, builder.CreateZExt(value, builder.getInt32Ty()), true, rest));
  SmallVector<TypedArgument, 4> arguments = {{value, isSigned}};
  arguments.append(rest.begin(), rest.end());
  return call.call(name, arguments, value->getType());
}

SmallVector<TypedArgument, 2> indicesFrom(const SpirvCall &call, size_t first) {
  SmallVector<TypedArgument, 2> indices;
  for (Value *operand : call.operands.drop_front(first))
    indices.emplace_back(operand->getType()->isIntegerTy()
                             ? call.builder.CreateZExtOrTrunc(operand, call.builder.getInt32Ty())
                             : operand,
                         false);
  return indices;
}

Value *rewriteGroupOperation(const SpirvCall &call) {
  switch (call.opcode()) {
  case spv::OpSubgroupShuffleINTEL:
    return perLane(call, "sub_group_shuffle", call[0], true, indicesFrom(call, 1));
  case spv::OpSubgroupShuffleXorINTEL:
    return perLane(call, "sub_group_shuffle_xor", call[0], true, indicesFrom(call, 1));
  case spv::OpSubgroupShuffleDownINTEL: return shuffleAcross(call, true);
  case spv::OpSubgroupShuffleUpINTEL: return shuffleAcross(call, false);
  case spv::OpSubgroupBlockReadINTEL: return accessBlock(call, true);
  case spv::OpSubgroupBlockWriteINTEL: return accessBlock(call, false);
  default: break;
  }
  bool inSubgroup = call.constant(0) == spv::ScopeSubgroup;
  if (!call.name().starts_with("Group") || (!inSubgroup && call.constant(0) != spv::ScopeWorkgroup))
    return nullptr;
  StringRef group = inSubgroup ? "sub_group_" : "work_group_";
  if (Value *result = reduce(call, &Combiner::uniform, group))
    return result;
  switch (call.opcode()) {
  case spv::OpGroupBroadcast: return broadcast(call, group);
  case spv::OpGroupAsyncCopy: return inSubgroup ? nullptr : asyncCopy(call);
  case spv::OpGroupWaitEvents: return inSubgroup ? nullptr : waitEvents(call);
  default:
    return inSubgroup ? reduce(call, &Combiner::nonUniform, "sub_group_non_uniform_") : nullptr;
  }
}

} // namespace clast::builtins
