#include "compiler/lower/builtins/to_spirv/instructions.h"
#include "options/profile.h"

using namespace llvm;

namespace clast::builtins {
namespace {

Value *collect(Call &call, const Opcodes &opcodes) {
  const spv::Op opcode = opcodes.of(call[0]->getType(), call.isSigned());
  if (opcode == spv::OpNop)
    return nullptr;
  return emitWithArguments(call, opcode, {groupOf(call), call.getInt32(call.groupOperation())},
                           call.variant.combiner->isLogical ? Votes : 0U);
}

Value *accessBlock(Call &call, spv::Op inBuffer, spv::Op inImage) {
  return emitWithArguments(call, call[0]->getType()->isPointerTy() ? inBuffer : inImage, {}, 0);
}

} // namespace

Value *writeUniformCollective(Call &call) { return collect(call, call.variant.combiner->uniform); }

Value *writeNonUniformCollective(Call &call) {
  return collect(call, call.variant.combiner->nonUniform);
}

Value *writeBroadcast(Call &call) {
  const size_t dimensions = call.arguments.size() - 1;
  Value *id = call[1];
  if (dimensions > 1) {
    id = PoisonValue::get(FixedVectorType::get(id->getType(), dimensions));
    for (size_t index = 0; index < dimensions; ++index)
      id = call.CreateInsertElement(id, call[index + 1], index);
  }
  return emitInstruction(call, spv::OpGroupBroadcast, call.resultType(),
                         {groupOf(call), call[0], id});
}

/// Before SPIR-V 1.5, the ID of a broadcast must be a constant.
Value *writeNonUniformBroadcast(Call &call) {
  return isa<Constant>(call[1])
             ? writeInstruction(call)
             : emitWithArguments(call, spv::OpGroupNonUniformShuffle, {groupOf(call)}, 0);
}

Value *writeRotate(Call &call) {
  if (target::allowsExtension(call.options, "SPV_KHR_subgroup_rotate"))
    return writeInstruction(call);
  Type *word = call.getInt32Ty();
  Value *self = emitVariable(call, spv::BuiltInSubgroupLocalInvocationId, word);
  Value *size =
      call.arguments.size() == 3 ? call[2] : emitVariable(call, spv::BuiltInSubgroupMaxSize, word);
  Value *changed = call.CreateXor(self, call.CreateAdd(self, call[1]));
  Value *source =
      call.CreateXor(self, call.CreateAnd(changed, call.CreateSub(size, call.getInt32(1))));
  return emitInstruction(call, spv::OpGroupNonUniformShuffle, call.resultType(),
                         {groupOf(call), call[0], source});
}

Value *writeAsyncCopy(Call &call) {
  Operands operands = operandsOf(call);
  if (const bool lacksStride = operands.size() == 4; lacksStride)
    operands.insert(operands.end() - 1, integerLike(call[2], 1));
  operands.insert(operands.begin(), groupOf(call));
  return emitInstruction(call, spv::OpGroupAsyncCopy, call.resultType(), operands);
}

Value *writeWaitEvents(Call &call) {
  // Clang's pointer is generic even where the language has no such pointers.
  auto *cast = dyn_cast<AddrSpaceCastInst>(call[1]);
  return emitInstruction(call, spv::OpGroupWaitEvents, call.resultType(),
                         {groupOf(call), call[0], cast ? cast->getOperand(0) : call[1]});
}

Value *writeBlockRead(Call &call) {
  return accessBlock(call, spv::OpSubgroupBlockReadINTEL, spv::OpSubgroupImageBlockReadINTEL);
}

Value *writeBlockWrite(Call &call) {
  return accessBlock(call, spv::OpSubgroupBlockWriteINTEL, spv::OpSubgroupImageBlockWriteINTEL);
}

} // namespace clast::builtins
