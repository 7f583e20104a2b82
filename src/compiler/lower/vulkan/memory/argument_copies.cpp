#include "compiler/lower/vulkan/memory/argument_copies.h"

#include "compiler/ir/call_graph.h"
#include "compiler/ir/primitives.h"
#include "compiler/lower/vulkan/memory/storage.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

/// The parameter of which this stores a word in its own place within the variable; otherwise null.
const llvm::Argument *parameterCopiedBy(const Instruction &write, const Value *variable) {
  const auto *store = dyn_cast<StoreInst>(&write);
  if (!store || !ir::isKernel(*store->getFunction()) ||
      !ir::isPrimitive(*store->getValueOperand(), ir::Primitive::ArgumentWord))
    return nullptr;
  const auto &word = *cast<CallInst>(store->getValueOperand());
  const std::optional<int64_t> offset =
      store->getPointerOperand()->getPointerOffsetFrom(variable, store->getDataLayout());
  return offset == int64_t{4} * ir::constantArgument(word, 1)
             ? store->getFunction()->getArg(ir::constantArgument(word, 0))
             : nullptr;
}

bool isReadableInPlace(const clast::Argument &argument, const Value &variable,
                       const DataLayout &layout) {
  const auto *local = dyn_cast<AllocaInst>(&variable);
  const uint64_t size = layout.getTypeAllocSize(
      local ? local->getAllocatedType() : cast<GlobalVariable>(variable).getValueType());
  // A uniform buffer is read by rows of 16 bytes, so the argument must fill one.
  if (size != alignTo(argument.size, 4) || size < 2 * uint64_t{poolAlignment})
    return false;
  return (argument.kind == ArgumentKind::PodUniformBuffer && argument.offset % 4 == 0) ||
         (argument.kind == ArgumentKind::PodStorageBuffer && argument.offset % poolAlignment == 0);
}

bool isVariable(const Object &object) {
  return object.kind == Object::Kind::Alloca ||
         (object.kind == Object::Kind::Variable && object.addressSpace == ir::Private &&
          !object.persists &&
          isa<UndefValue>(cast<GlobalVariable>(object.value)->getInitializer()));
}

} // namespace

void dropArgumentCopies(PointsTo &pointsTo, Interface &interface) {
  auto isInBuffer = [](const clast::Argument &argument) {
    return argument.kind == ArgumentKind::PodUniformBuffer ||
           argument.kind == ArgumentKind::PodStorageBuffer;
  };
  if (none_of(interface.reflection.kernels,
              [&](const Kernel &kernel) { return any_of(kernel.arguments, isInBuffer); }))
    return;
  MapVector<ObjectId, SmallVector<Instruction *>> writes;
  for (const SpecializedFunction &specialized : pointsTo.functions)
    for (Instruction &access : instructions(specialized.function))
      if (const Value *pointer = accessedPointer(access);
          pointer && (!isa<LoadInst>(access) || access.isAtomic()))
        for (ObjectId id : pointsTo.of(pointer))
          if (isVariable(pointsTo.objects[id]))
            writes[id].push_back(&access);

  for (const auto &[id, stores] : writes) {
    Object &object = pointsTo.objects[id];
    const llvm::Argument *parameter = parameterCopiedBy(*stores.front(), object.value);
    auto copiesSame = [&](const Instruction *store) {
      return parameterCopiedBy(*store, object.value) == parameter;
    };
    if (!parameter || !all_of(stores, copiesSame) ||
        !isReadableInPlace(
            interface.kernelOf(*parameter->getParent()).arguments[parameter->getArgNo()],
            *object.value, parameter->getParent()->getDataLayout()))
      continue;
    object.standsFor = parameter;
    for (Instruction *store : stores)
      store->eraseFromParent();
  }
}

} // namespace clast::vulkan
