#include "clast/options.h"
#include "compiler/lower/builtins/group_operation.h"
#include "compiler/lower/builtins/synchronization.h"
#include "compiler/lower/builtins/work_items.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace clast::builtins {
namespace {

/// Work-group memory that all collectives of one width share. Each ends with a barrier, which frees
/// it for the next.
class Scratch {
public:
  Scratch(Emitter &emitter, Type *type, unsigned length)
      : emitter(emitter), type(type),
        word(emitter.getIntNTy(std::max(32U, type->getScalarSizeInBits()))) {
    Type *array = ArrayType::get(word, length);
    const std::string name =
        ("__clast_scratch_" + Twine(length) + "x" + Twine(word->getBitWidth())).str();
    variable = emitter.module().getOrInsertGlobal(name, array, [&] {
      auto *created = new GlobalVariable(emitter.module(), array, false,
                                         GlobalValue::InternalLinkage, UndefValue::get(array), name,
                                         nullptr, GlobalValue::NotThreadLocal, ir::Local);
      created->setAlignment(Align(word->getBitWidth() / 8));
      return created;
    });
  }

  Value *load(Value *index) {
    Value *bits = emitter.CreateLoad(word, emitter.CreateInBoundsGEP(word, variable, index));
    return emitter.CreateBitCast(emitter.CreateTrunc(bits, emitter.bitsType(type)), type);
  }

  void store(Value *index, Value *value) {
    Value *bits = emitter.CreateZExt(emitter.bitsOf(value), word);
    emitter.CreateStore(bits, emitter.CreateInBoundsGEP(word, variable, index));
  }

private:
  Emitter &emitter;
  Type *type;
  IntegerType *word;
  Value *variable = nullptr;
};

/// Leaves the inclusive scan in the scratch memory, doubling the distance that it covers each
/// round.
void scan(Call &call, Scratch &scratch, const GroupOperation &operation, Value *value, Value *id,
          Value *size) {
  scratch.store(id, value);
  emitWorkGroupBarrier(call, LocalFence);
  ir::emitLoop(
      call, {call.getInt32(1), value},
      [&](Values state) { return call.CreateICmpULT(state[0], size); },
      [&](Values state) -> ValueList {
        Value *distance = state[0];
        Value *earlier =
            scratch.load(call.CreateBinaryIntrinsic(Intrinsic::usub_sat, id, distance));
        Value *combined = operation.combine(call, earlier, state[1]);
        Value *next = call.CreateSelect(call.CreateICmpUGE(id, distance), combined, state[1]);
        emitWorkGroupBarrier(call, LocalFence);
        scratch.store(id, next);
        emitWorkGroupBarrier(call, LocalFence);
        return {call.CreateShl(distance, 1), next};
      });
}

Value *collect(Call &call, const GroupOperation &operation) {
  Type *type = call[0]->getType();
  Value *value =
      operation.isLogical ? call.CreateZExt(call.CreateIsNotNull(call[0]), type) : call[0];
  Scratch scratch(call, type, call.options.device.maxWorkGroupSize);
  Value *id = emitLocalLinearId(call);
  Value *size = emitWorkGroupSize(call);
  scan(call, scratch, operation, value, id, size);

  Value *result = nullptr;
  if (operation.kind == spv::GroupOperationExclusiveScan) {
    result = scratch.load(call.CreateBinaryIntrinsic(Intrinsic::usub_sat, id, call.getInt32(1)));
    result = call.CreateSelect(call.CreateIsNull(id), operation.identity(type), result);
  } else {
    const bool isScan = operation.kind == spv::GroupOperationInclusiveScan;
    result = scratch.load(isScan ? id : call.CreateSub(size, call.getInt32(1)));
  }
  emitWorkGroupBarrier(call, LocalFence);
  return operation.isLogical ? call.CreateAnd(result, 1) : result;
}

Value *lowerCollective(Call &call) {
  const std::optional<GroupOperation> operation = GroupOperation::of(call);
  return operation ? collect(call, *operation) : nullptr;
}

Value *lowerVote(Call &call) {
  return collect(call, {.op = static_cast<GroupOperation::Operator>(call.code), .isLogical = true});
}

Value *lowerBroadcast(Call &call) {
  Value *source = emitLocalLinearId(call, Values(call.arguments).drop_front());
  Value *isSource = call.CreateICmpEQ(emitLocalLinearId(call), source);
  return call.inPieces({call[0]}, 1, [&](Values lane) {
    Scratch scratch(call, lane[0]->getType(), 1);
    ir::emitIf(call, isSource, [&] { scratch.store(call.getInt32(0), lane[0]); });
    emitWorkGroupBarrier(call, LocalFence);
    Value *result = scratch.load(call.getInt32(0));
    emitWorkGroupBarrier(call, LocalFence);
    return result;
  });
}

/// What a pointer parameter points to. Three lanes are copied as four.
Type *copiedType(Call &call) {
  const ir::MangledType &pointee = call.name->parameters[0];
  if (pointee.bits < 8)
    return nullptr;
  Type *scalar = call.getIntNTy(pointee.bits);
  if (pointee.isFloat() && pointee.bits > 16)
    scalar = pointee.bits == 32 ? call.getFloatTy() : call.getDoubleTy();
  return pointee.lanes > 1 ? FixedVectorType::get(scalar, PowerOf2Ceil(pointee.lanes)) : scalar;
}

/// The work-items share the copying at once, so an event has nothing to stand for.
Value *lowerAsyncCopy(Call &call) {
  Type *type = copiedType(call);
  if (!type)
    return nullptr;
  Value *count = call[2];
  const auto element = [&](Value *base, Value *index) {
    if (call.arguments.size() == 5 && base->getType()->getPointerAddressSpace() != ir::Local)
      index = call.CreateMul(index, call[3]);
    return call.CreateInBoundsGEP(type, base, index);
  };
  Value *step = call.CreateZExtOrTrunc(emitWorkGroupSize(call), count->getType());
  Value *first = call.CreateZExtOrTrunc(emitLocalLinearId(call), count->getType());
  ir::emitCountedLoop(call, first, count, step, [&](Value *index) {
    Value *value = call.CreateLoad(type, element(call[1], index));
    call.CreateStore(value, element(call[0], index));
  });
  return call.arguments.back();
}

/// A global fence makes buffers coherent, which is slow, so it is used only after copies to them.
/// The copies' declarations stay in the module until all calls are expanded.
Value *lowerWait(Call &call) {
  const bool copiesToGlobal = any_of(call.module(), [](const Function &function) {
    return ir::baseName(function.getName()).starts_with("async_work_group_") &&
           !function.arg_empty() && function.getArg(0)->getType()->isPointerTy() &&
           function.getArg(0)->getType()->getPointerAddressSpace() != ir::Local;
  });
  emitWorkGroupBarrier(call, LocalFence | (copiesToGlobal ? GlobalFence : 0U));
  return call.done();
}

constexpr Builtin table[] = {
    {"work_group_all", "u", instruction(spv::OpGroupAll, InWorkGroup | Votes), lowerVote,
     Combiner::And},
    {"work_group_any", "u", instruction(spv::OpGroupAny, InWorkGroup | Votes), lowerVote,
     Combiner::Or},
    {"work_group_broadcast", "nu|uu", irregular(writeBroadcast, InWorkGroup), lowerBroadcast},
    {"work_group_{scan}_{op}", "n", irregular(writeUniformCollective, InWorkGroup),
     lowerCollective},
    {"async_work_group_copy", "ppIx", irregular(writeAsyncCopy, InWorkGroup), lowerAsyncCopy},
    {"async_work_group_strided_copy", "ppIIx", irregular(writeAsyncCopy, InWorkGroup),
     lowerAsyncCopy},
    {"wait_group_events", "up", irregular(writeWaitEvents, InWorkGroup), lowerWait},
};

} // namespace

Family workGroupBuiltins() { return table; }

} // namespace clast::builtins
