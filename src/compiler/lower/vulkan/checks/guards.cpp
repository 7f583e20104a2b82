#include "compiler/lower/vulkan/checks/guards.h"

#include "compiler/ir/call_graph.h"
#include "compiler/ir/calls.h"
#include "compiler/ir/conventions.h"
#include "compiler/lower/transforms/pass_runner.h"
#include "compiler/lower/vulkan/checks/checks.h"
#include "compiler/lower/vulkan/checks/extents.h"
#include "compiler/lower/vulkan/checks/upper_bounds.h"
#include "compiler/lower/vulkan/matrices/matrices.h"
#include "compiler/lower/vulkan/memory/simple_accesses.h"
#include "compiler/lower/vulkan/memory/usage.h"

#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include <map>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace clast::checks {
namespace {

/// Gives the accesses of one function their conditions, and turns its marks into notes.
class Guards {
public:
  Guards(Function &function, Reflection &reflection, transforms::PassRunner &runner)
      : function(function), runner(runner), extents(function, reflection, /*isFinal=*/true) {}

  void run(bool checksBounds) {
    for (BasicBlock &block : function) {
      conditions.clear();
      for (Instruction &instruction : make_early_inc_range(block))
        if (stepOf(instruction) == Step::Access)
          replaceMark(cast<CallInst>(instruction));
        else if (checksBounds && needsGuard(instruction))
          addGuard(instruction);
    }
    extents.finish();
    simplifyTests();
    groupNotes();
    for (auto &[access, fits] : reverse(guarded))
      if (!match(&*fits, m_One()))
        makeConditional(*access, fits);
  }

private:
  static bool needsGuard(Instruction &instruction) {
    return isGuardedLate(instruction) && !vulkan::isPartOfCopy(instruction) &&
           !vulkan::matrixAccessOf(instruction) &&
           !isCompilersOwn(vulkan::accessedPointer(instruction));
  }

  Value *emitCondition(IRBuilderBase &builder, Value *pointer, uint64_t bytes, Align alignment) {
    if (surelyFits(pointer, bytes, alignment, function.getDataLayout()))
      return builder.getTrue();
    Value *&fits = conditions[{pointer, bytes, alignment}];
    if (!fits) {
      const Extent extent = extents.of(pointer);
      fits = emitFits(builder, extent, builder.getInt64(bytes), alignment);
      if (auto *test = dyn_cast<ICmpInst>(fits);
          test && pointer->getType()->getPointerAddressSpace() == ir::Local)
        localTests.push_back(test);
    }
    return fits;
  }

  void replaceMark(CallInst &mark) {
    IRBuilder<> builder(&mark);
    Value *pointer = mark.getArgOperand(1);
    Value *fits = emitCondition(builder, pointer, ir::constantArgument(mark, 2),
                                Align(ir::constantArgument(mark, 3)));
    if (!match(fits, m_One())) {
      const Extent extent = extents.of(pointer);
      emitStep(builder, Step::Note,
               {mark.getArgOperand(0), builder.CreateNot(fits), extent.object, extent.position});
    }
    mark.eraseFromParent();
  }

  void addGuard(Instruction &access) {
    IRBuilder<> builder(&access);
    const uint64_t bytes = function.getDataLayout().getTypeStoreSize(vulkan::accessedType(access));
    guarded.emplace_back(&access, emitCondition(builder, vulkan::accessedPointer(access), bytes,
                                                vulkan::accessAlignment(access)));
  }

  /// A test of local memory needs only 32 bits if those hold every position, and none if the size
  /// of the work-group shows it to pass.
  void simplifyTests() {
    auto &evolution = runner.analysis<ScalarEvolutionAnalysis>(function);
    for (ICmpInst *test : localTests) {
      IRBuilder<> builder(test);
      Value *position = test->getOperand(0);
      Value *most = emitUpperBound(builder, position, evolution);
      if (!most && evolution.getSignedRange(evolution.getSCEV(position)).getMinSignedBits() > 32)
        continue;
      Value *limit = builder.CreateTrunc(test->getOperand(1), builder.getInt32Ty());
      Value *fits = builder.CreateICmpULT(builder.CreateTrunc(position, limit->getType()), limit);
      if (Value *all = most ? builder.CreateICmpULT(most, limit) : nullptr)
        fits = match(all, m_One()) ? all : builder.CreateOr(fits, all);
      test->replaceAllUsesWith(fits);
    }
    runner.forget(function);
  }

  /// Whether notes must come before this, as it may note, ask or never return.
  static bool endsGroup(const Instruction &instruction) {
    const auto *call = dyn_cast<CallInst>(&instruction);
    return instruction.isTerminator() || ir::definedCallee(instruction) ||
           (call && call->isConvergent()) || stepOf(instruction) > Step::Note;
  }

  void groupNotes() {
    std::vector<std::pair<Instruction *, SmallVector<CallInst *>>> groups;
    SmallVector<CallInst *> notes;
    SmallPtrSet<Value *, 8> noted;
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
      if (stepOf(instruction) == Step::Note) {
        Value *isBug = instruction.getOperand(1);
        Value *fits = nullptr;
        const bool isNever =
            match(isBug, m_Zero()) || (match(isBug, m_Not(m_Value(fits))) && match(fits, m_One()));
        // Only a work-item's first bug is kept.
        if (isNever || !noted.insert(fits ? fits : isBug).second)
          instruction.eraseFromParent();
        else if (!isa<Constant>(isBug))
          notes.push_back(cast<CallInst>(&instruction));
      } else if (endsGroup(instruction)) {
        if (!notes.empty())
          groups.emplace_back(&instruction, std::exchange(notes, {}));
        noted.clear();
      }
    }
    for (auto &[end, members] : reverse(groups)) {
      IRBuilder<> builder(end);
      Value *any = builder.getFalse();
      for (CallInst *note : members)
        any = builder.CreateOr(note->getArgOperand(1), any);
      Instruction *seldom = SplitBlockAndInsertIfThen(any, end, /*Unreachable=*/false);
      for (CallInst *note : members)
        note->moveBefore(seldom->getIterator());
    }
  }

  Function &function;
  transforms::PassRunner &runner;
  Extents extents;
  /// Within one block.
  std::map<std::tuple<Value *, uint64_t, Align>, Value *> conditions;
  std::vector<ICmpInst *> localTests;
  std::vector<std::pair<Instruction *, WeakTrackingVH>> guarded;
};

/// Has the callers answer the questions about a function's parameters, in three more for each.
void passExtents(Function &function) {
  SmallVector<unsigned> asked;
  SmallVector<Type *> types(function.getFunctionType()->params());
  Type *position = function.getDataLayout().getIntPtrType(function.getContext());
  auto isQuestion = [](const User *user) {
    return stepOf(*user).value_or(Step::Lookup) < Step::Lookup;
  };
  for (llvm::Argument &parameter : function.args())
    if (any_of(parameter.users(), isQuestion)) {
      asked.push_back(parameter.getArgNo());
      types.append({position, position, Type::getInt32Ty(function.getContext())});
    }
  if (asked.empty())
    return;
  Function *wider = Function::Create(FunctionType::get(function.getReturnType(), types, false),
                                     function.getLinkage(), "", function.getParent());
  wider->copyAttributesFrom(&function);
  wider->takeName(&function);
  wider->setSubprogram(function.getSubprogram());
  wider->splice(wider->begin(), &function);
  for (auto [number, ordinal] : enumerate(asked))
    for (User *user : make_early_inc_range(function.getArg(ordinal)->users()))
      if (isQuestion(user)) {
        const auto part = static_cast<unsigned>(*stepOf(*user));
        ir::replaceCall(*cast<CallInst>(user),
                        wider->getArg(function.arg_size() + 3 * number + part));
      }
  for (auto [from, to] : zip(function.args(), wider->args()))
    from.replaceAllUsesWith(&to);
  for (CallInst *call : ir::callsTo(function)) {
    IRBuilder<> builder(call);
    SmallVector<Value *> arguments(call->args());
    for (unsigned ordinal : asked) {
      const Extent extent = emitQuestions(builder, call->getArgOperand(ordinal));
      arguments.append({extent.position, extent.size, extent.object});
    }
    ir::replaceCall(*call, ir::emitCall(builder, wider, arguments));
  }
  function.replaceAllUsesWith(wider);
  function.eraseFromParent();
}

/// Most positions in local memory then fit 32 bits.
void boundLocalIds(Module &module) {
  const ConstantRange range(APInt(32, 0), APInt(32, largestLocalSize + 1));
  for (CallInst *call : ir::callsOf(module, ir::Primitive::WorkItem))
    if (const ir::WorkItem what{static_cast<int>(ir::asPrimitive(*call)->code)};
        what == ir::WorkItem::LocalId || what == ir::WorkItem::LocalSize)
      call->addRangeRetAttr(range);
}

} // namespace

bool isGuardedLate(Instruction &access) {
  const Value *pointer = vulkan::accessedPointer(access);
  if (!pointer || vulkan::accessedType(access)->isAggregateType())
    return false;
  // A lock's loop must keep the shape by which it is recognized.
  const unsigned space = pointer->getType()->getPointerAddressSpace();
  return space == ir::Global || space == ir::Local || access.isAtomic() || access.isVolatile();
}

bool isCompilersOwn(const Value *pointer) {
  const Value *object = getUnderlyingObject(pointer, 0);
  if (const auto *call = dyn_cast<CallInst>(object))
    return !ir::definedCallee(*call) && !isa<IntrinsicInst>(call);
  return isa<GlobalVariable>(object) && object->getName().starts_with("__clast_");
}

void guardAccesses(Module &module, vulkan::Interface &interface, const Options &options) {
  if (!options.checks.any())
    return;
  boundLocalIds(module);
  transforms::PassRunner runner(module);
  for (Function *function : ir::calleesFirst(ir::kernelsOf(module))) {
    Guards(*function, interface.reflection, runner).run(withImplied(options.checks).bounds);
    if (!ir::isKernel(*function))
      passExtents(*function);
  }
}

} // namespace clast::checks
