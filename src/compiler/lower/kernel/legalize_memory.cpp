#include "compiler/ir/call_graph.h"
#include "compiler/ir/conventions.h"
#include "compiler/ir/signatures.h"
#include "compiler/lower/kernel/kernel.h"
#include "compiler/lower/kernel/memory_types.h"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace clast::kernel {
namespace {

/// Reads or writes a value in pieces that SPIR-V has.
class Access {
public:
  Access(Instruction &original, Value *pointer, Align alignment)
      : builder(&original), layout(original.getDataLayout()), pointer(pointer),
        alignment(alignment), isVolatile(original.isVolatile()) {}

  Value *load(Type *type, uint64_t offset) {
    if (isStorable(type))
      return builder.CreateAlignedLoad(type, at(offset), commonAlignment(alignment, offset),
                                       isVolatile);
    SmallVector<Member> members = membersOf(type, layout);
    if (members.empty() && !type->isAggregateType())
      return loadBits(type, offset);
    Value *result = Constant::getNullValue(type);
    for (auto [index, member] : enumerate(members)) {
      Value *part = load(member.type, offset + member.offset);
      result = type->isVectorTy() ? builder.CreateInsertElement(result, part, index)
                                  : builder.CreateInsertValue(result, part, index);
    }
    return result;
  }

  void store(Value *value, uint64_t offset) {
    Type *type = value->getType();
    if (isStorable(type)) {
      builder.CreateAlignedStore(value, at(offset), commonAlignment(alignment, offset), isVolatile);
      return;
    }
    SmallVector<Member> members = membersOf(type, layout);
    if (members.empty() && !type->isAggregateType())
      storeBits(value, offset);
    for (auto [index, member] : enumerate(members))
      store(type->isVectorTy() ? builder.CreateExtractElement(value, index)
                               : builder.CreateExtractValue(value, index),
            offset + member.offset);
  }

private:
  Value *at(uint64_t offset) {
    if (offset == 0)
      return pointer;
    return builder.CreateInBoundsPtrAdd(
        pointer, ConstantInt::get(layout.getIndexType(pointer->getType()), offset));
  }

  /// The fewest integers that cover exactly the bytes of a type.
  SmallVector<Member> wordsOf(Type *type) {
    SmallVector<Member> words;
    for (uint64_t offset = 0, size = layout.getTypeStoreSize(type); offset < size;) {
      uint64_t bytes = bit_floor(std::min<uint64_t>(size - offset, 8));
      words.push_back({builder.getIntNTy(bytes * 8), offset});
      offset += bytes;
    }
    return words;
  }

  Value *loadBits(Type *type, uint64_t offset) {
    Type *bits = builder.getIntNTy(layout.getTypeSizeInBits(type));
    Value *result = nullptr;
    for (Member word : wordsOf(type)) {
      Value *piece = builder.CreateZExtOrTrunc(load(word.type, offset + word.offset), bits);
      result = result ? builder.CreateOr(result, builder.CreateShl(piece, word.offset * 8)) : piece;
    }
    return builder.CreateBitCast(result, type);
  }

  void storeBits(Value *value, uint64_t offset) {
    Type *type = value->getType();
    Value *bits = builder.CreateBitCast(value, builder.getIntNTy(layout.getTypeSizeInBits(type)));
    for (Member word : wordsOf(type)) {
      Value *piece = word.offset == 0 ? bits : builder.CreateLShr(bits, word.offset * 8);
      store(builder.CreateZExtOrTrunc(piece, word.type), offset + word.offset);
    }
  }

  IRBuilder<> builder;
  const DataLayout &layout;
  Value *pointer;
  Align alignment;
  bool isVolatile;
};

/// OpenCL passes only structures by value through a pointer.
Type *recordOfBytes(Type *type, const DataLayout &layout) {
  return StructType::get(bytesType(type->getContext(), layout.getTypeAllocSize(type)));
}

template <class Callable> void legalizeParameterTypes(Callable &callable) {
  const DataLayout &layout = callable.getDataLayout();
  for (unsigned index = 0; index < callable.arg_size(); ++index)
    for (Attribute::AttrKind kind : {Attribute::ByVal, Attribute::StructRet}) {
      AttributeSet attributes = callable.getAttributes().getParamAttrs(index);
      if (!attributes.hasAttribute(kind))
        continue;
      Type *type = attributes.getAttribute(kind).getValueAsType();
      if (isStorable(type) && (type->isStructTy() || kind == Attribute::StructRet))
        continue;
      AttrBuilder changed(type->getContext());
      changed.addTypeAttr(kind,
                          isStorable(type) ? StructType::get(type) : recordOfBytes(type, layout));
      changed.addAlignmentAttr(layout.getValueOrABITypeAlignment(attributes.getAlignment(), type));
      callable.setAttributes(
          callable.getAttributes().addParamAttributes(type->getContext(), index, changed));
    }
}

/// The host passes bytes, so a value that OpenCL has no type for can come as a structure.
void legalizeKernelParameters(Function &kernel) {
  auto isOdd = [](Type *type) { return !isStorable(type) || type->isArrayTy(); };
  SmallVector<Type *> types(kernel.getFunctionType()->params());
  if (none_of(types, isOdd))
    return;
  LLVMContext &context = kernel.getContext();
  std::ranges::replace_if(types, isOdd, PointerType::get(context, ir::Private));
  Function *changed = ir::moveBody(kernel, FunctionType::get(kernel.getReturnType(), types, false));
  IRBuilder<> builder(context);
  builder.SetInsertPointPastAllocas(changed);
  for (auto [before, after] : zip(kernel.args(), changed->args())) {
    Type *type = before.getType();
    if (isOdd(type))
      changed->setAttributes(changed->getAttributes()
                                 .removeParamAttributes(context, after.getArgNo())
                                 .addParamAttribute(context, after.getArgNo(),
                                                    Attribute::getWithByValType(context, type)));
    before.replaceAllUsesWith(isOdd(type) ? builder.CreateLoad(type, &after) : cast<Value>(&after));
  }
  kernel.eraseFromParent();
}

void legalizeAlloca(AllocaInst &variable) {
  Type *type = variable.getAllocatedType();
  const auto *length = dyn_cast<ConstantInt>(variable.getArraySize());
  uint64_t count = length ? length->getZExtValue() : 1;
  if (count != 1)
    type = ArrayType::get(type, count);
  if (!isStorable(type))
    type = bytesType(variable.getContext(), variable.getDataLayout().getTypeAllocSize(type));
  variable.setAllocatedType(type);
  if (!length)
    return;
  variable.setOperand(0, ConstantInt::get(Type::getInt32Ty(variable.getContext()), 1));
  if (!variable.getParent()->isEntryBlock())
    variable.moveBefore(variable.getFunction()->getEntryBlock().begin());
}

Value *legalizeAddress(GetElementPtrInst &address) {
  if (!address.hasIndices())
    return address.getPointerOperand();
  if (isStorable(address.getSourceElementType()))
    return nullptr;
  IRBuilder<> builder(&address);
  return builder.CreatePtrAdd(address.getPointerOperand(),
                              emitGEPOffset(&builder, address.getDataLayout(), &address), "",
                              address.getNoWrapFlags());
}

void legalize(Instruction &instruction) {
  Value *replacement = nullptr;
  if (auto *variable = dyn_cast<AllocaInst>(&instruction)) {
    legalizeAlloca(*variable);
  } else if (auto *call = dyn_cast<CallInst>(&instruction)) {
    legalizeParameterTypes(*call);
  } else if (auto *address = dyn_cast<GetElementPtrInst>(&instruction)) {
    replacement = legalizeAddress(*address);
  } else if (auto *load = dyn_cast<LoadInst>(&instruction); load && !isStorable(load->getType())) {
    replacement =
        Access(*load, load->getPointerOperand(), load->getAlign()).load(load->getType(), 0);
  } else if (auto *store = dyn_cast<StoreInst>(&instruction);
             store && !isStorable(store->getValueOperand()->getType())) {
    Access(*store, store->getPointerOperand(), store->getAlign())
        .store(store->getValueOperand(), 0);
    store->eraseFromParent();
  }
  if (replacement) {
    instruction.replaceAllUsesWith(replacement);
    instruction.eraseFromParent();
  }
}

} // namespace

void legalizeMemory(Module &module, Diagnostics &diagnostics) {
  for (GlobalVariable &variable : module.globals())
    if (!reshapeVariable(variable))
      diagnostics.error({module.getSourceFileName()},
                        "the value of '" + variable.getName().str() + "' cannot be written");
  for (Function *kernel : ir::kernelsOf(module))
    legalizeKernelParameters(*kernel);
  for (Function &function : module) {
    legalizeParameterTypes(function);
    for (Instruction &instruction : make_early_inc_range(instructions(function)))
      legalize(instruction);
  }
}

} // namespace clast::kernel
