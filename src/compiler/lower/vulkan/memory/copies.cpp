#include "compiler/lower/vulkan/memory/simple_accesses.h"

#include "compiler/ir/conventions.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

constexpr StringLiteral copyMetadata = "clast.copy";
constexpr uint64_t widestChunk = 16;
/// Up to here a copy is straight code, whose constant offsets let an array stay in registers.
constexpr uint64_t mostChunksUnrolled = 256;
/// Outside private memory, a store of less than a word may take a dozen instructions.
constexpr uint64_t mostNarrowStoresUnrolled = 32;

/// A variable can start anywhere, so even one of packed structs is given a word's alignment.
Align alignmentOf(Value *pointer, MaybeAlign promised, const DataLayout &layout) {
  Value *object = getUnderlyingObject(pointer);
  if (isa<AllocaInst, GlobalVariable>(object))
    tryEnforceAlignment(object, Align(4), layout);
  return std::max(promised.valueOrOne(), getKnownAlignment(pointer, layout));
}

class CopyExpansion {
public:
  explicit CopyExpansion(MemIntrinsic &call)
      : call(call), transfer(dyn_cast<MemTransferInst>(&call)), builder(&call) {
    const DataLayout &layout = call.getDataLayout();
    Align alignment = alignmentOf(call.getRawDest(), call.getDestAlign(), layout);
    if (transfer)
      alignment = std::min(
          alignment, alignmentOf(transfer->getRawSource(), transfer->getSourceAlign(), layout));
    chunk = std::min(alignment.value(), widestChunk);
  }

  void run() {
    auto *length = dyn_cast<ConstantInt>(call.getLength());
    bool isCostly = chunk < 4 && call.getDestAddressSpace() != ir::Private;
    if (length && length->getZExtValue() <=
                      chunk * (isCostly ? mostNarrowStoresUnrolled : mostChunksUnrolled))
      emitStraight(length->getZExtValue());
    else
      emitLoops();
    call.eraseFromParent();
  }

private:
  Type *chunkType(uint64_t bytes) {
    if (bytes <= 4)
      return builder.getIntNTy(bytes * 8);
    return FixedVectorType::get(builder.getInt32Ty(), bytes / 4);
  }

  Instruction *mark(Instruction *access) {
    access->setMetadata(copyMetadata, MDNode::get(call.getContext(), {}));
    return access;
  }

  Value *read(Value *index, uint64_t bytes) {
    Type *type = chunkType(bytes);
    if (transfer)
      return mark(
          builder.CreateAlignedLoad(type, builder.CreateGEP(type, transfer->getRawSource(), index),
                                    Align(bytes), call.isVolatile()));
    Type *lane = type->getScalarType();
    Value *value = builder.CreateMul(
        builder.CreateZExt(cast<MemSetInst>(call).getValue(), lane),
        ConstantInt::get(lane, APInt::getSplat(lane->getIntegerBitWidth(), APInt(8, 1))));
    return bytes <= 4 ? value : builder.CreateVectorSplat(bytes / 4, value);
  }

  void write(Value *index, uint64_t bytes, Value *value) {
    mark(builder.CreateAlignedStore(value,
                                    builder.CreateGEP(value->getType(), call.getRawDest(), index),
                                    Align(bytes), call.isVolatile()));
  }

  void emitStraight(uint64_t length) {
    SmallVector<std::tuple<Value *, uint64_t, Value *>> unwritten;
    for (uint64_t offset = 0; offset < length;) {
      uint64_t bytes = std::min(chunk, bit_floor(length - offset));
      Value *index = builder.getInt32(offset / bytes);
      Value *value = read(index, bytes);
      if (isa<MemMoveInst>(call))
        unwritten.emplace_back(index, bytes, value);
      else
        write(index, bytes, value);
      offset += bytes;
    }
    for (auto [index, bytes, value] : unwritten)
      write(index, bytes, value);
  }

  /// Copies `count` units of `bytes`, starting at unit `first`; the last one first if `backward`.
  void emitLoop(Value *first, Value *count, uint64_t bytes, Value *backward) {
    BasicBlock *before = call.getParent();
    BasicBlock *after = before->splitBasicBlock(&call);
    BasicBlock *body = BasicBlock::Create(call.getContext(), "", before->getParent(), after);
    before->getTerminator()->eraseFromParent();
    builder.SetInsertPoint(before);
    builder.CreateCondBr(builder.CreateIsNull(count), after, body);

    builder.SetInsertPoint(body);
    PHINode *done = builder.CreatePHI(count->getType(), 2);
    Value *next = builder.CreateAdd(done, builder.getInt32(1));
    Value *step =
        backward ? builder.CreateSelect(backward, builder.CreateSub(count, next), done) : done;
    Value *index = builder.CreateAdd(first, step);
    write(index, bytes, read(index, bytes));
    builder.CreateCondBr(builder.CreateICmpULT(next, count), body, after);
    done->addIncoming(builder.getInt32(0), before);
    done->addIncoming(next, body);
    builder.SetInsertPoint(&call);
  }

  void emitLoops() {
    Value *length = builder.CreateZExtOrTrunc(call.getLength(), builder.getInt32Ty());
    Value *zero = builder.getInt32(0);
    if (isa<MemMoveInst>(call)) {
      // One loop, in a unit that divides the length, so that its direction is all that matters.
      auto *known = dyn_cast<ConstantInt>(length);
      uint64_t bytes = known ? MinAlign(chunk, known->getZExtValue()) : 1;
      Type *generic = builder.getPtrTy(ir::Generic);
      Value *source = builder.CreateAddrSpaceCast(transfer->getRawSource(), generic);
      Value *backward =
          builder.CreateICmpULT(source, builder.CreateAddrSpaceCast(call.getRawDest(), generic));
      emitLoop(zero, builder.CreateLShr(length, Log2_64(bytes)), bytes, backward);
      return;
    }
    emitLoop(zero, builder.CreateLShr(length, Log2_64(chunk)), chunk, nullptr);
    Value *rest = chunk == 1 ? zero : builder.CreateAnd(length, chunk - 1);
    if (rest != zero)
      emitLoop(builder.CreateSub(length, rest), rest, 1, nullptr);
  }

  MemIntrinsic &call;
  MemTransferInst *transfer;
  IRBuilder<> builder;
  uint64_t chunk;
};

} // namespace

void expandCopies(Function &function) {
  SmallVector<MemIntrinsic *> calls;
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<MemIntrinsic>(&instruction))
      calls.push_back(call);
  for (MemIntrinsic *call : reverse(calls))
    CopyExpansion(*call).run();
}

bool isPartOfCopy(const Instruction &access) { return access.hasMetadata(copyMetadata); }

} // namespace clast::vulkan
