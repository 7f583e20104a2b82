#include "compiler/import/dialect/environment.h"
#include "compiler/lower/kernel/builtins/builtin.h"

using namespace llvm;

namespace clast::kernel {
namespace {

/// OpenCL C has an `int` where SPIR-V has a Boolean.
Value *withPredicates(Builtin &builtin, spv::Op opcode, Arguments operands, bool takes,
                      bool gives) {
  size_t first = operands.size();
  operands.append(builtin.arguments());
  if (takes && builtin.size() != 0)
    operands[first] = builtin.CreateIsNotNull(builtin[0]);
  Value *result =
      builtin.instruction(opcode, gives ? builtin.getInt1Ty() : builtin.resultType, operands);
  return gives ? builtin.truth(result) : result;
}

/// `name` is what follows the group, as in `non_uniform_scan_inclusive_add`.
Value *reduce(Builtin &builtin, Value *scope, StringRef name) {
  bool isClustered = name.consume_front("clustered_");
  ArrayRef<dialect::TypedOperation> table = isClustered || name.consume_front("non_uniform_")
                                                ? dialect::nonUniformOperations()
                                                : dialect::groupOperations();
  if (builtin.size() != (isClustered ? 2 : 1))
    return nullptr;
  for (auto [kind, prefix] : enumerate(dialect::groupOperationNames()))
    for (const dialect::TypedOperation &operation : table) {
      spv::Op opcode = builtin.opcodeFor(operation, 0);
      if (name != (prefix + "_" + operation.name).str() || opcode == spv::OpNop)
        continue;
      Value *how =
          builtin.getInt32(isClustered ? size_t{spv::GroupOperationClusteredReduce} : kind);
      return withPredicates(builtin, opcode, {scope, how}, operation.isLogical(),
                            operation.isLogical());
    }
  return nullptr;
}

Value *broadcast(Builtin &builtin, Value *scope) {
  Value *id = builtin[1];
  if (builtin.size() > 2) {
    id = PoisonValue::get(FixedVectorType::get(id->getType(), builtin.size() - 1));
    for (size_t index = 1; index < builtin.size(); ++index)
      id = builtin.CreateInsertElement(id, builtin[index], index - 1);
  }
  return builtin.instruction(spv::OpGroupBroadcast, builtin.resultType, {scope, builtin[0], id});
}

Value *rotateByShuffle(Builtin &builtin, Value *scope) {
  Type *word = builtin.getInt32Ty();
  Value *self = builtin.builtInVariable(spv::BuiltInSubgroupLocalInvocationId, word);
  Value *size =
      builtin.size() == 3 ? builtin[2] : builtin.builtInVariable(spv::BuiltInSubgroupMaxSize, word);
  Value *changed = builtin.CreateXor(self, builtin.CreateAdd(self, builtin[1]));
  Value *source = builtin.CreateXor(
      self, builtin.CreateAnd(changed, builtin.CreateSub(size, builtin.getInt32(1))));
  return builtin.instruction(spv::OpGroupNonUniformShuffle, builtin.resultType,
                             {scope, builtin[0], source});
}

Value *subgroupFunction(Builtin &builtin, Value *scope) {
  for (auto [kind, name] : enumerate(dialect::ballotCountNames()))
    if (builtin.name == name)
      return withPredicates(builtin, spv::OpGroupNonUniformBallotBitCount,
                            {scope, builtin.getInt32(kind)}, false, false);
  for (const dialect::SubgroupFunction &function : dialect::subgroupFunctions()) {
    if (builtin.name != function.name)
      continue;
    if (function.opcode == spv::OpGroupNonUniformRotateKHR && builtin.size() >= 2 &&
        !dialect::allowsExtension(builtin.options, "SPV_KHR_subgroup_rotate"))
      return rotateByShuffle(builtin, scope);
    // Before SPIR-V 1.5, the ID of a broadcast must be a constant.
    bool shuffles = function.opcode == spv::OpGroupNonUniformBroadcast && builtin.size() == 2 &&
                    !isa<Constant>(builtin[1]);
    return withPredicates(builtin, shuffles ? spv::OpGroupNonUniformShuffle : function.opcode,
                          {scope}, function.takesPredicate, function.givesPredicate);
  }
  return nullptr;
}

Value *asyncCopy(Builtin &builtin, Value *scope) {
  Arguments operands = builtin.arguments();
  if (builtin.name == "wait_group_events" && builtin.takes("up")) {
    // Clang's pointer is generic even where the language has no such pointers.
    auto *cast = dyn_cast<AddrSpaceCastInst>(builtin[1]);
    return builtin.instruction(spv::OpGroupWaitEvents, builtin.resultType,
                               {scope, builtin[0], cast ? cast->getOperand(0) : builtin[1]});
  }
  if (builtin.name == "async_work_group_copy" && builtin.takes("ppu."))
    operands.insert(operands.end() - 1, ConstantInt::get(builtin[2]->getType(), 1));
  else if (builtin.name != "async_work_group_strided_copy" || !builtin.takes("ppuu."))
    return nullptr;
  operands.insert(operands.begin(), scope);
  return builtin.instruction(spv::OpGroupAsyncCopy, builtin.resultType, operands);
}

/// A function whose arguments are its instruction's operands.
struct Direct {
  StringLiteral name;
  spv::Op opcode;
};

constexpr Direct directFunctions[] = {
    {"__read_pipe_2", spv::OpReadPipe},
    {"__write_pipe_2", spv::OpWritePipe},
    {"__read_pipe_4", spv::OpReservedReadPipe},
    {"__write_pipe_4", spv::OpReservedWritePipe},
    {"__reserve_read_pipe", spv::OpReserveReadPipePackets},
    {"__reserve_write_pipe", spv::OpReserveWritePipePackets},
    {"__commit_read_pipe", spv::OpCommitReadPipe},
    {"__commit_write_pipe", spv::OpCommitWritePipe},
    {"__get_pipe_num_packets_ro", spv::OpGetNumPipePackets},
    {"__get_pipe_num_packets_wo", spv::OpGetNumPipePackets},
    {"__get_pipe_max_packets_ro", spv::OpGetMaxPipePackets},
    {"__get_pipe_max_packets_wo", spv::OpGetMaxPipePackets},
    {"is_valid_reserve_id", spv::OpIsValidReserveId},
    {"intel_sub_group_shuffle", spv::OpSubgroupShuffleINTEL},
    {"intel_sub_group_shuffle_down", spv::OpSubgroupShuffleDownINTEL},
    {"intel_sub_group_shuffle_up", spv::OpSubgroupShuffleUpINTEL},
    {"intel_sub_group_shuffle_xor", spv::OpSubgroupShuffleXorINTEL},
};

/// The same with the group as a first operand.
constexpr Direct directGroupFunctions[] = {
    {"all", spv::OpGroupAll},
    {"any", spv::OpGroupAny},
    {"reserve_read_pipe", spv::OpGroupReserveReadPipePackets},
    {"reserve_write_pipe", spv::OpGroupReserveWritePipePackets},
    {"commit_read_pipe", spv::OpGroupCommitReadPipe},
    {"commit_write_pipe", spv::OpGroupCommitWritePipe},
};

Value *intelBlockAccess(Builtin &builtin) {
  bool reads = builtin.name.starts_with("intel_sub_group_block_read");
  if ((!reads && !builtin.name.starts_with("intel_sub_group_block_write")) || builtin.size() == 0)
    return nullptr;
  spv::Op opcode = reads ? spv::OpSubgroupBlockReadINTEL : spv::OpSubgroupBlockWriteINTEL;
  if (!builtin[0]->getType()->isPointerTy())
    opcode = reads ? spv::OpSubgroupImageBlockReadINTEL : spv::OpSubgroupImageBlockWriteINTEL;
  return builtin.instruction(opcode, builtin.resultType, builtin.arguments());
}

} // namespace

Value *lowerGroupFunction(Builtin &builtin) {
  for (auto [name, opcode] : directFunctions)
    if (builtin.name == name)
      return withPredicates(builtin, opcode, {}, false, opcode == spv::OpIsValidReserveId);
  StringRef rest = builtin.name.ltrim('_');
  bool inSubgroup = rest.consume_front("sub_group_");
  Value *scope = builtin.getInt32(inSubgroup ? spv::ScopeSubgroup : spv::ScopeWorkgroup);
  if (!inSubgroup && !rest.consume_front("work_group_"))
    return rest.starts_with("intel_") ? intelBlockAccess(builtin) : asyncCopy(builtin, scope);
  for (auto [name, opcode] : directGroupFunctions)
    if (bool votes = !name.ends_with("pipe"); rest == name)
      return withPredicates(builtin, opcode, {scope}, votes, votes);
  if (rest == "broadcast" && builtin.size() >= 2)
    return broadcast(builtin, scope);
  Value *result = reduce(builtin, scope, rest);
  return result ? result : subgroupFunction(builtin, scope);
}

} // namespace clast::kernel
