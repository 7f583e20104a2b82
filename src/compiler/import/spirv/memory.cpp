#include "compiler/import/spirv/state.h"
#include "compiler/ir/calls.h"
#include "compiler/ir/matrices.h"
#include "spirv/newer.h"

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
  const auto [type, initializer] = contentsOf(state, op);
  Align alignment = alignmentOf(state, op.result, type);
  auto *slot = new AllocaInst(type, 0, nullptr, alignment, "",
                              state.function->getEntryBlock().getFirstInsertionPt());
  if (initializer != 0)
    state.builder.CreateAlignedStore(state.value(initializer, type), slot, alignment);
  return slot;
}

Value *variableArray(State &state, const Op &op) {
  const bool isTyped = op.opcode == spv::OpVariableLengthArrayINTEL;
  Type *element = state.sizedType(isTyped ? state.index.pointeeOf(op.type) : op[0]);
  AllocaInst *array = state.builder.CreateAlloca(element, 0, state.integer(op[isTyped ? 0 : 1]));
  array->setAlignment(alignmentOf(state, op.result, element));
  return array;
}

Value *gatherOrScatter(State &state, const Op &op) {
  const bool gathers = op.opcode == newer::OpMaskedGather;
  Value *data = state.value(op[gathers ? 3 : 0]);
  Value *pointers = state.value(op[gathers ? 0 : 1]);
  Value *mask = state.value(op[gathers ? 2 : 3]);
  auto *type = dyn_cast<FixedVectorType>(gathers ? state.type(op.type) : data->getType());
  require(type && pointers->getType()->isPtrOrPtrVectorTy() &&
              mask->getType() == CmpInst::makeCmpResultType(type) &&
              mask->getType() == CmpInst::makeCmpResultType(pointers->getType()) &&
              data->getType()->getScalarType() == type->getElementType(),
          "the operands do not match");
  const Align alignment = checkedAlignment(std::max(op[gathers ? 1 : 2], 1U));
  if (!gathers)
    return state.builder.CreateMaskedScatter(data, pointers, alignment, mask);
  if (!data->getType()->isVectorTy())
    data = state.builder.CreateVectorSplat(type->getNumElements(), data);
  require(data->getType() == type, "the operands do not match");
  return state.builder.CreateMaskedGather(type, pointers, alignment, mask, data);
}

Value *copy(State &state, const Op &op) {
  bool isSized = op.opcode == spv::OpCopyMemorySized;
  Type *type =
      isSized ? state.builder.getInt8Ty() : sizedPointee(state, op[state.isUntyped(op[0]) ? 1 : 0]);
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

/// Of a pointer, or of a vector of them.
Type *pointeeOfLanes(const State &state, Id pointers) {
  const Op &type = state.index.definition(state.index.definition(pointers).type);
  return state.pointeeOfType(type.opcode == spv::OpTypeVector ? type[0] : type.result);
}

Value *accessChain(State &state, Op op) {
  const StringRef name = op.info->name;
  const bool hasElement = name.contains("Ptr");
  Type *source = name.starts_with("Untyped") ? state.type(op[0]) : pointeeOfLanes(state, op[0]);
  op.operands = op.from(name.starts_with("Untyped") ? 1 : 0);
  Value *base = state.value(op[0]);
  require(base->getType()->isPtrOrPtrVectorTy(), "a pointer is expected");
  // Producers index a pointer to an opaque type only by zero.
  if (!source->isSized())
    source = state.builder.getInt8Ty();
  SmallVector<Value *> indices = {hasElement ? state.integer(op[1]) : state.builder.getInt32(0)};
  auto address = [&] {
    return state.builder.CreateGEP(source, base, indices, "",
                                   name.contains("InBounds") ? GEPNoWrapFlags::inBounds()
                                                             : GEPNoWrapFlags::none());
  };
  Type *type = source;
  for (const Id &id : op.from(hasElement ? 2 : 1)) {
    Value *index = state.integer(id);
    if (TargetExtType *matrix = ir::asMatrix(type); matrix && &id == &op.operands.back())
      return ir::emitCall(state.builder, "__spirv_AccessChain_" + ir::matrixName(matrix),
                          base->getType(), {address(), index});
    if (type->isStructTy()) {
      uint64_t member = state.constantInteger(id);
      require(member < type->getStructNumElements(), "an index is out of range");
      index = state.builder.getInt32(member);
    }
    type = GetElementPtrInst::getTypeAtIndex(type, index);
    require(type != nullptr, "an access chain has too many indices");
    indices.push_back(index);
  }
  return address();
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
  // Some producers give the pointer's type.
  Type *measured = state.index.definition(op[0]).opcode == spv::OpTypePointer
                       ? state.sizedType(state.index.pointeeOf(op[0]))
                       : sizedPointee(state, op[0]);
  return ConstantInt::get(type, state.module.getDataLayout().getTypeAllocSize(measured));
}

} // namespace

Align alignmentOf(const State &state, Id id, Type *type) {
  std::optional<uint32_t> bytes = state.index.decoration(id, spv::DecorationAlignment);
  return bytes && *bytes != 0 ? checkedAlignment(*bytes)
                              : state.module.getDataLayout().getABITypeAlign(type);
}

Value *readMemory(State &state, const Op &op) {
  if (StringRef(op.info->name).contains("AccessChain"))
    return accessChain(state, op);
  switch (static_cast<uint32_t>(op.opcode)) {
  case spv::OpVariable:
  case newer::OpUntypedVariable: return variable(state, op);
  case spv::OpVariableLengthArrayINTEL:
  case newer::OpUntypedVariableLengthArray: return variableArray(state, op);
  case spv::OpSaveMemoryINTEL: return state.builder.CreateStackSave();
  case spv::OpRestoreMemoryINTEL: return state.builder.CreateStackRestore(state.pointer(op[0]));
  case newer::OpMaskedGather:
  case newer::OpMaskedScatter: return gatherOrScatter(state, op);
  case spv::OpLoad: {
    if (Id sampler = literalSamplerIn(state.index, op[0]))
      return state.value(sampler);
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
  case spv::OpPtrDiff: return difference(state, op);
  case spv::OpSizeOf: return sizeOf(state, op);
  default: return nullptr;
  }
}

} // namespace clast::reader
