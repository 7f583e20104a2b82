#include "compiler/lower/vulkan/memory/wide_choices.h"

#include "clast/options.h"
#include "compiler/lower/vulkan/matrices/matrices.h"
#include "compiler/lower/vulkan/memory/usage.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

constexpr size_t manyObjects = 8;
/// Below this many tests in all, each access of a kind keeps to its own objects.
constexpr size_t manyTests = 512;

struct Kind {
  SmallVector<Instruction *> accesses;
  ObjectSet objects;
  size_t tests = 0;
};

bool isWide(const ObjectSet &objects, const PointsTo &pointsTo) {
  // No other function can reach an alloca.
  return objects.size() > manyObjects && none_of(objects, [&](ObjectId id) {
           return pointsTo.objects[id].kind == Object::Kind::Alloca;
         });
}

void classify(Instruction &access, const PointsTo &pointsTo, std::vector<Kind> &kinds) {
  const Value *pointer = accessedPointer(access);
  auto kind = find_if(kinds, [&](const Kind &known) {
    Instruction &first = *known.accesses.front();
    return first.isSameOperationAs(&access) &&
           pointsTo.isAddress(accessedPointer(first)) == pointsTo.isAddress(pointer);
  });
  if (kind == kinds.end())
    kind = kinds.emplace(kind);
  kind->accesses.push_back(&access);
  kind->tests += pointsTo.of(pointer).size();
  ObjectSet all;
  std::ranges::set_union(kind->objects, pointsTo.of(pointer), std::back_inserter(all));
  kind->objects = std::move(all);
}

/// Takes the operands of the kind's accesses as its parameters.
Function *defineFunction(const Kind &kind, PointsTo &pointsTo) {
  Instruction &first = *kind.accesses.front();
  const SmallVector<Type *> parameters(
      map_range(first.operand_values(), std::mem_fn(&Value::getType)));
  Function *function = Function::Create(FunctionType::get(first.getType(), parameters, false),
                                        GlobalValue::InternalLinkage, "", first.getModule());
  IRBuilder<> builder(BasicBlock::Create(first.getContext(), "", function));
  Instruction *access = builder.Insert(first.clone());
  access->setDebugLoc({});
  // What holds of the first need not hold of the others.
  access->dropUnknownNonDebugMetadata();
  for (auto [operand, parameter] : zip(access->operands(), function->args()))
    operand = &parameter;
  builder.CreateRet(access->getType()->isVoidTy() ? nullptr : access);
  pointsTo.targets[accessedPointer(*access)] = kind.objects;
  return function;
}

void replaceByCall(Instruction &access, Function &function) {
  IRBuilder<> builder(&access);
  access.replaceAllUsesWith(
      builder.CreateCall(&function, SmallVector<Value *>(access.operand_values())));
  access.eraseFromParent();
}

} // namespace

void outlineWideChoices(PointsTo &pointsTo, const Options &options, Diagnostics &diagnostics) {
  MapVector<Function *, std::vector<Kind>> byKernel;
  for (auto [function, kernel] : pointsTo.functions)
    for (Instruction &instruction : instructions(function))
      if (const Value *pointer = accessedPointer(instruction);
          pointer && kernel && !isa<AtomicCmpXchgInst>(instruction) &&
          !matrixAccessOf(instruction) && isWide(pointsTo.of(pointer), pointsTo))
        classify(instruction, pointsTo, byKernel[kernel]);
  for (auto &[kernel, kinds] : byKernel)
    for (const Kind &kind : kinds) {
      if (kind.tests < manyTests)
        continue;
      Function *function = defineFunction(kind, pointsTo);
      setOwningKernel(*function, *kernel);
      pointsTo.functions.push_back({function, kernel});
      for (Instruction *access : kind.accesses) {
        if (options.remarks)
          diagnostics.remark(ir::locationOf(*access),
                             "this pointer may refer to many objects, so the access calls a "
                             "function that chooses between them at run time");
        replaceByCall(*access, *function);
      }
    }
}

} // namespace clast::vulkan
