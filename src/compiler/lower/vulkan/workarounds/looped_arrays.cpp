#include "compiler/lower/vulkan/workarounds/looped_arrays.h"

#include "compiler/ir/call_graph.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/variables.h"
#include "compiler/lower/vulkan/workarounds/disguise_operands.h"
#include "options/workarounds.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetOperations.h>
#include <llvm/ADT/SetVector.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

using Arrays = SmallSetVector<Value *, 4>;

/// For one loop. It keeps the number of writes from growing with the square of the code.
constexpr size_t mostArrays = 64;

/// What a function or a loop has in it, once calls are inlined.
struct Contents {
  Arrays arrays;
  bool hasLoop = false;

  void add(Value *array) {
    if (arrays.size() < mostArrays)
      arrays.insert(array);
  }

  void add(const Contents &part) {
    for (Value *array : part.arrays)
      add(array);
    hasLoop |= part.hasLoop;
  }
};

Type *typeOf(const Value *array) {
  const auto *global = dyn_cast<GlobalVariable>(array);
  return global ? global->getValueType() : cast<AllocaInst>(array)->getAllocatedType();
}

/// A driver makes plain values of an array with only constant indices, and a table of one that is
/// never written.
DenseSet<const Value *> findIndexedArrays(Module &module) {
  DenseSet<const Value *> indexed, written;
  for (CallInst *element : ir::callsOf(module, ir::Primitive::Element)) {
    const Value *array = ir::privateVariableAt(element);
    if (!array)
      continue;
    if (element->arg_size() > 1 && !isa<Constant>(element->getArgOperand(1)) &&
        !typeOf(array)->getArrayElementType()->isTargetExtTy())
      indexed.insert(array);
    if (any_of(element->users(), IsaPred<StoreInst>))
      written.insert(array);
  }
  set_intersect(indexed, written);
  return indexed;
}

/// The arrays that each outer loop uses, by the block that ends its trips.
MapVector<BasicBlock *, Arrays> findOuterLoops(Module &module, const ir::Structure &structure) {
  const DenseSet<const Value *> indexed = findIndexedArrays(module);
  MapVector<BasicBlock *, Arrays> outerLoops;
  DenseMap<const Function *, Contents> functions;
  for (Function *function : ir::calleesFirst(ir::kernelsOf(module))) {
    // The function itself, and the loops around the current block.
    SmallVector<std::pair<ir::Construct, Contents>> nest(1);
    for (BasicBlock &block : *function) {
      if (&block == nest.back().first.merge) {
        const auto [loop, inside] = nest.pop_back_val();
        if (inside.hasLoop)
          outerLoops[loop.continueTarget] = inside.arrays;
        nest.back().second.add(Contents{inside.arrays, true});
      }
      if (const ir::Construct construct = structure.lookup(&block); construct.continueTarget)
        nest.emplace_back(construct, Contents());
      for (Instruction &instruction : block)
        if (const Function *callee = ir::definedCallee(instruction))
          nest.back().second.add(functions.at(callee));
        else if (indexed.contains(ir::privateVariableAt(&instruction)))
          nest.back().second.add(instruction.getOperand(0));
    }
    functions[function] = std::move(nest.front().second);
  }
  return outerLoops;
}

/// Each loop tests for a `number` of its own, or the driver would drop a write as a repeat of the
/// one before it. They are negative, as `loop_exits.cpp` tests for positive ones.
void touch(BasicBlock &block, const Arrays &arrays, int number) {
  IRBuilder<> builder(block.getTerminator());
  Value *always = builder.CreateICmpNE(emitUnknownZero(builder),
                                       ConstantInt::getSigned(builder.getInt32Ty(), number));
  for (Value *array : arrays) {
    Type *type = typeOf(array)->getArrayElementType();
    Value *first = ir::emitElement(builder, array, builder.getInt32(0));
    builder.CreateStore(
        builder.CreateSelect(always, builder.CreateLoad(type, first), Constant::getNullValue(type)),
        first);
  }
}

} // namespace

void touchLoopedArrays(Module &module, const ir::Structure &structure,
                       const Workarounds &workarounds) {
  if (!target::applies(workarounds, "touch-looped-arrays"))
    return;
  SetVector<AllocaInst *> ofCallees;
  int number = 0;
  for (const auto &[block, arrays] : findOuterLoops(module, structure)) {
    if (!arrays.empty())
      touch(*block, arrays, --number);
    for (Value *array : arrays)
      if (auto *own = dyn_cast<AllocaInst>(array); own && own->getFunction() != block->getParent())
        ofCallees.insert(own);
  }
  for (AllocaInst *array : ofCallees) {
    array->replaceAllUsesWith(ir::createVariable(module, typeOf(array), {}, array->getName()));
    array->eraseFromParent();
  }
}

} // namespace clast::vulkan
