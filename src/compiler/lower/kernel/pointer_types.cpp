#include "compiler/ir/conventions.h"
#include "compiler/ir/types.h"
#include "compiler/lower/kernel/kernel.h"
#include "compiler/lower/kernel/memory_types.h"
#include "compiler/lower/kernel/operands.h"
#include "compiler/lower/kernel/pointer_uses.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace clast::kernel {
namespace {

/// What a pointer points to by its very nature, or null if that is open.
Type *inherentPointee(const Value &pointer) {
  if (const auto *variable = dyn_cast<AllocaInst>(&pointer))
    return variable->getAllocatedType();
  if (const auto *variable = dyn_cast<GlobalVariable>(&pointer))
    return variable->getValueType();
  if (const auto *address = dyn_cast<GetElementPtrInst>(&pointer))
    return address->getResultElementType();
  if (const auto *parameter = dyn_cast<llvm::Argument>(&pointer))
    return parameter->getPointeeInMemoryValueType();
  if (Type *component = componentAddressedBy(pointer))
    return component;
  // Intel's compiler has to_global and its kin only for bytes.
  bool isBytes = isa<LoadInst, ExtractValueInst>(pointer) || isIndirectCall(pointer) ||
                 (isa<CallInst>(pointer) && changesAddressSpace(pointer));
  return isBytes ? Type::getInt8Ty(pointer.getContext()) : nullptr;
}

/// The structure that a kernel's metadata names, as in `struct Particle*`.
Type *namedRecord(const llvm::Argument &parameter) {
  StringRef name =
      ir::argumentMetadata(*parameter.getParent(), "kernel_arg_base_type", parameter.getArgNo());
  if (!name.consume_back("*"))
    return nullptr;
  bool isUnion = name.consume_front("union ");
  name.consume_front("struct ");
  Type *record = StructType::getTypeByName(parameter.getContext(),
                                           ((isUnion ? "union." : "struct.") + name).str());
  return record && isStorable(record) ? record : nullptr;
}

bool isOnlyRead(const Value &pointer) {
  return all_of(pointer.uses(), [](const Use &use) {
    const User *user = use.getUser();
    return isa<LoadInst>(user) || (isa<MemCpyInst>(user) && use.getOperandNo() == 1) ||
           (isa<GetElementPtrInst>(user) && isOnlyRead(*user));
  });
}

/// Languages without address spaces put everything in the private or the generic one.
/// Gives the real one of a variable or a kernel's parameter.
std::optional<unsigned> spaceOfObject(const Value &pointer) {
  if (const auto *variable = dyn_cast<GlobalVariable>(&pointer))
    return variable->isConstant() && isOnlyRead(*variable) ? ir::Constant : ir::Global;
  const auto *parameter = dyn_cast<llvm::Argument>(&pointer);
  if (isa<AllocaInst>(pointer) || (parameter && parameter->hasByValAttr()))
    return ir::Private;
  // The kernel of a block, which a device enqueues, takes its literal in any memory.
  if (parameter && ir::isKernel(*parameter->getParent()) &&
      !parameter->getParent()->getName().contains("_block_invoke"))
    return ir::Global;
  return std::nullopt;
}

/// Whether a pointer in address space 0 is known to point elsewhere than to private memory.
bool leavesPrivateMemory(const Value &pointer) {
  const auto *cast = dyn_cast<AddrSpaceCastInst>(&pointer);
  return cast ? !cast->use_empty() && cast->getSrcAddressSpace() != ir::Generic
              : spaceOfObject(pointer) == ir::Global;
}

Type *pointerTypeOf(const Value &value) {
  const auto *function = dyn_cast<Function>(&value);
  return function ? function->getReturnType() : value.getType();
}

class Recovery {
public:
  explicit Recovery(const Module &module) {
    for (const GlobalVariable &variable : module.globals())
      collect(variable);
    for (const Function &function : module) {
      collect(function);
      for (const llvm::Argument &parameter : function.args())
        collect(parameter);
      for (const Instruction &instruction : instructions(function))
        collect(instruction);
    }
  }

  ir::PointerTypes run() {
    for (const Value *pointer : pointers)
      seedDeclared(*pointer);
    propagate();
    // Optimizers address everything in bytes, so that says least.
    for (bool countsByteOffsets : {false, true}) {
      for (const Value *pointer : pointers)
        seedFromUses(*pointer, countsByteOffsets);
      propagate();
    }
    // What is only passed on gets the type of an object that it may point to.
    for (const Value *pointer : pointers)
      if (Type *pointee = inherentPointee(*pointer))
        for (const Value *neighbour : neighbours.lookup(pointer))
          assign(*neighbour, pointee);
    propagate();
    for (const Value *pointer : pointers)
      result.values[pointer] = TypedPointerType::get(pointeeOf(*pointer), spaceOf(*pointer));
    return std::move(result);
  }

private:
  void collect(const Value &value) {
    if (!pointerTypeOf(value)->isPointerTy())
      return;
    pointers.push_back(&value);
    if (pointerTypeOf(value)->getPointerAddressSpace() == ir::Private && leavesPrivateMemory(value))
      result.defaultSpace = ir::Generic;
    if (const auto *function = dyn_cast<Function>(&value)) {
      for (const User *user : function->users())
        if (realCallee(*user) == function)
          connect(&value, user);
      return;
    }
    for (const Use &use : value.uses())
      if (const Value *receiver = receiverOf(use))
        connect(&value, receiver);
      else if (changesAddressSpace(*use.getUser()))
        connect(&value, use.getUser());
  }

  void connect(const Value *one, const Value *other) {
    neighbours[one].push_back(other);
    neighbours[other].push_back(one);
  }

  void assign(const Value &pointer, Type *pointee) {
    if (pointee && !inherentPointee(pointer))
      chosen.insert({&pointer, pointee});
  }

  void seedDeclared(const Value &pointer) {
    const auto *parameter = dyn_cast<llvm::Argument>(&pointer);
    if (!parameter)
      return;
    auto [entry, isNew] = declared.try_emplace(parameter->getParent());
    if (isNew)
      entry->second = ir::declaredTypes(*parameter->getParent());
    assign(pointer, entry->second[parameter->getArgNo()].pointee);
    assign(pointer, namedRecord(*parameter));
  }

  void seedFromUses(const Value &pointer, bool countsByteOffsets) {
    if (isa<Function>(pointer) || inherentPointee(pointer))
      return;
    for (const Use &use : pointer.uses())
      if (Type *pointee = pointeeRequiredBy(use);
          pointee &&
          (countsByteOffsets || !pointee->isIntegerTy(8) || !isa<GetElementPtrInst>(use.getUser())))
        return assign(pointer, pointee);
  }

  void propagate() {
    for (; visited < chosen.size(); ++visited) {
      auto [pointer, pointee] = chosen.begin()[visited];
      for (const Value *neighbour : neighbours.lookup(pointer))
        assign(*neighbour, pointee);
    }
  }

  Type *pointeeOf(const Value &pointer) const {
    if (const Function *callee = realCallee(pointer))
      return pointeeOf(*callee);
    Type *pointee = inherentPointee(pointer);
    if (!pointee)
      pointee = chosen.lookup(&pointer);
    return pointee ? pointee : Type::getInt8Ty(pointer.getContext());
  }

  unsigned spaceOf(const Value &pointer) const {
    unsigned space = pointerTypeOf(pointer)->getPointerAddressSpace();
    if (space != ir::Private && space != ir::Generic)
      return space;
    const auto *address = dyn_cast<GetElementPtrInst>(&pointer);
    if (const TypedPointerType *base =
            address ? result.values.lookup(address->getOperand(0)) : nullptr)
      return base->getAddressSpace();
    if (isa<CallInst>(pointer) && changesAddressSpace(pointer))
      return ir::Private;
    return spaceOfObject(pointer).value_or(space == ir::Private ? result.defaultSpace : space);
  }

  std::vector<const Value *> pointers;
  DenseMap<const Value *, SmallVector<const Value *, 2>> neighbours;
  DenseMap<const Function *, SmallVector<ir::DeclaredType>> declared;
  MapVector<const Value *, Type *> chosen;
  size_t visited = 0;
  ir::PointerTypes result;
};

TypedPointerType *typeRequiredBy(const Use &pointer, const ir::PointerTypes &types) {
  const User *user = pointer.getUser();
  if (const Value *receiver = receiverOf(pointer))
    return types.values.lookup(receiver);
  TypedPointerType *stored = types.stored(pointer->getType());
  if (isa<InsertValueInst>(user) || (isa<StoreInst>(user) && pointer.getOperandNo() == 0))
    return stored;
  TypedPointerType *own = isa<Function>(pointer) ? stored : types.values.lookup_or(pointer, stored);
  const auto *call = dyn_cast<CallInst>(user);
  const bool isCopied =
      call && call->isArgOperand(&pointer) && call->isByValArgument(pointer.getOperandNo());
  // Addresses in different spaces can be compared only in the generic one.
  unsigned space = isa<PtrToIntInst, ICmpInst>(user) || (isIndirectCall(*user) && !isCopied)
                       ? stored->getAddressSpace()
                       : own->getAddressSpace();
  Type *pointee = changesAddressSpace(*user) ? types.values.lookup(user)->getElementType()
                                             : pointeeRequiredBy(pointer);
  return TypedPointerType::get(pointee ? pointee : own->getElementType(), space);
}

} // namespace

ir::PointerTypes recoverPointerTypes(const Module &module) { return Recovery(module).run(); }

void castPointers(Module &module, ir::PointerTypes &types) {
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      for (Use &operand : instruction.operands()) {
        if (!operand->getType()->isPointerTy() || namesFunction(operand) ||
            isa<BitCastInst>(instruction))
          continue;
        TypedPointerType *required = typeRequiredBy(operand, types);
        if (!isa<Function>(operand) && required == types.values.lookup(operand))
          continue;
        Instruction *place = placeFor(operand);
        auto *cast = new BitCastInst(operand, operand->getType(), "", place->getIterator());
        cast->setDebugLoc(place->getDebugLoc());
        types.values[cast] = required;
        replaceOperand(operand, cast);
      }
}

} // namespace clast::kernel
