#include "compiler/import/spirv/state.h"

using namespace llvm;

namespace clast::reader {
namespace {

Align checkedAlignment(uint32_t bytes) {
  require(isPowerOf2_32(bytes), "an alignment is not a power of two");
  return Align(bytes);
}

struct Access {
  Align alignment;
  bool isVolatile = false;
};

/// Takes one set of memory operands from the front of `words`, if there is one.
Access takeAccess(Words &words, Access defaults) {
  if (words.empty())
    return defaults;
  uint32_t mask = words[0];
  const uint32_t withOperand =
      spv::MemoryAccessAlignedMask | spv::MemoryAccessMakePointerAvailableMask |
      spv::MemoryAccessMakePointerVisibleMask | spv::MemoryAccessAliasScopeINTELMaskMask |
      spv::MemoryAccessNoAliasINTELMaskMask;
  size_t size = 1 + llvm::popcount(mask & withOperand);
  require(size <= words.size(), "a memory operand is missing");
  Access access = {defaults.alignment, (mask & spv::MemoryAccessVolatileMask) != 0};
  if ((mask & spv::MemoryAccessAlignedMask) && words[1] != 0)
    access.alignment = checkedAlignment(words[1]);
  words = words.subspan(size);
  return access;
}

Access accessOf(const State &state, Id pointer, Type *type, Words &words) {
  Access access = takeAccess(words, {alignmentOf(state, pointer, type)});
  access.isVolatile |= state.index.isDecorated(pointer, spv::DecorationVolatile);
  return access;
}

Type *sizedPointee(State &state, Id pointer) {
  Type *type = state.pointeeOfValue(pointer);
  require(type->isSized(), "a pointer's target has no size");
  return type;
}

Value *variable(State &state, const Op &op) {
  require(op[0] == spv::StorageClassFunction, "a variable has the wrong storage class");
  Type *type = state.sizedType(state.index.pointeeOf(op.type));
  Align alignment = alignmentOf(state, op.result, type);
  auto *slot = new AllocaInst(type, 0, nullptr, alignment, "",
                              state.function->getEntryBlock().getFirstInsertionPt());
  if (op.size() > 1)
    state.builder.CreateAlignedStore(state.value(op[1], type), slot, alignment);
  return slot;
}

Value *copy(State &state, const Op &op) {
  bool isSized = op.opcode == spv::OpCopyMemorySized;
  Type *type = isSized ? state.builder.getInt8Ty() : sizedPointee(state, op[0]);
  Value *size = isSized
                    ? state.integer(op[2])
                    : state.builder.getIntN(state.index.pointerBits,
                                            state.module.getDataLayout().getTypeAllocSize(type));
  Words words = op.from(isSized ? 3 : 2);
  Access target = accessOf(state, op[0], type, words);
  Access source = target;
  // LLVM's back end gives only the target's alignment, though one operand speaks for both.
  if (constexpr uint32_t llvmBackEnd = 43; state.index.generator == llvmBackEnd)
    source.alignment =
        std::min(source.alignment, alignmentOf(state, op[1], sizedPointee(state, op[1])));
  source = takeAccess(words, source);
  return state.builder.CreateMemCpy(state.pointer(op[0]), target.alignment, state.pointer(op[1]),
                                    source.alignment, size, target.isVolatile || source.isVolatile);
}

Value *accessChain(State &state, const Op &op, bool hasElement, bool inBounds) {
  Value *base = state.pointer(op[0]);
  Type *source = state.pointeeOfValue(op[0]);
  // Producers index a pointer to an opaque type only by zero.
  if (!source->isSized())
    source = state.builder.getInt8Ty();
  SmallVector<Value *> indices = {hasElement ? state.integer(op[1]) : state.builder.getInt32(0)};
  Type *type = source;
  for (Id id : op.from(hasElement ? 2 : 1)) {
    Value *index = state.integer(id);
    if (type->isStructTy()) {
      uint64_t member = state.constantInteger(id);
      require(member < type->getStructNumElements(), "an index is out of range");
      index = state.builder.getInt32(member);
    }
    type = GetElementPtrInst::getTypeAtIndex(type, index);
    require(type != nullptr, "an access chain has too many indices");
    indices.push_back(index);
  }
  return state.builder.CreateGEP(source, base, indices, "",
                                 inBounds ? GEPNoWrapFlags::inBounds() : GEPNoWrapFlags::none());
}

Value *difference(State &state, const Op &op) {
  Value *left = state.pointer(op[0]);
  Type *type = state.type(op.type);
  require(type->isIntegerTy(), "an integer type is expected");
  auto &builder = state.builder;
  Type *address = builder.getIntNTy(state.index.pointerBits);
  Value *end = builder.CreatePtrToInt(left, address);
  Value *bytes = builder.CreateSub(end, builder.CreatePtrToInt(state.pointer(op[1]), address));
  uint64_t size = state.module.getDataLayout().getTypeAllocSize(sizedPointee(state, op[0]));
  return builder.CreateSExtOrTrunc(builder.CreateSDiv(bytes, ConstantInt::get(address, size)),
                                   type);
}

Value *sizeOf(State &state, const Op &op) {
  Type *type = state.type(op.type);
  require(type->isIntegerTy(32), "a 32-bit integer type is expected");
  return ConstantInt::get(
      type, state.module.getDataLayout().getTypeAllocSize(sizedPointee(state, op[0])));
}

} // namespace

Align alignmentOf(const State &state, Id id, Type *type) {
  std::optional<uint32_t> bytes = state.index.decoration(id, spv::DecorationAlignment);
  return bytes && *bytes != 0 ? checkedAlignment(*bytes)
                              : state.module.getDataLayout().getABITypeAlign(type);
}

Value *readMemory(State &state, const Op &op) {
  switch (op.opcode) {
  case spv::OpVariable: return variable(state, op);
  case spv::OpLoad: {
    Type *type = state.sizedType(op.type);
    Words words = op.from(1);
    Access access = accessOf(state, op[0], type, words);
    return state.builder.CreateAlignedLoad(type, state.pointer(op[0]), access.alignment,
                                           access.isVolatile);
  }
  case spv::OpStore: {
    Value *value = state.value(op[1]);
    Words words = op.from(2);
    Access access = accessOf(state, op[0], value->getType(), words);
    return state.builder.CreateAlignedStore(value, state.pointer(op[0]), access.alignment,
                                            access.isVolatile);
  }
  case spv::OpCopyMemory:
  case spv::OpCopyMemorySized: return copy(state, op);
  case spv::OpAccessChain: return accessChain(state, op, false, false);
  case spv::OpInBoundsAccessChain: return accessChain(state, op, false, true);
  case spv::OpPtrAccessChain: return accessChain(state, op, true, false);
  case spv::OpInBoundsPtrAccessChain: return accessChain(state, op, true, true);
  case spv::OpPtrDiff: return difference(state, op);
  case spv::OpSizeOf: return sizeOf(state, op);
  default: return nullptr;
  }
}

} // namespace clast::reader
