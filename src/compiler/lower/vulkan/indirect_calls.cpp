#include "compiler/lower/vulkan/indirect_calls.h"

#include "compiler/ir/call_graph.h"
#include "compiler/ir/calls.h"
#include "compiler/lower/vulkan/faults.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <map>
#include <set>

using namespace llvm;

namespace clast::vulkan {
namespace {

/// Functions that may all call each other through pointers need a copy for each set of callers.
constexpr size_t mostCopies = 1000;

bool takesAddress(const Use &use) {
  const User *user = use.getUser();
  if (const auto *call = dyn_cast<CallBase>(user))
    return !call->isCallee(&use);
  // An entry of `llvm.global_ctors`.
  return !isa<ConstantStruct>(user) || none_of(user->users(), [](const User *list) {
    return any_of(list->users(),
                  [](const User *variable) { return variable->getName() == "llvm.global_ctors"; });
  });
}

Constant *standInForAddress(Function &function) {
  Constant *byte = ConstantInt::get(Type::getInt8Ty(function.getContext()), 0);
  auto *standIn = new GlobalVariable(*function.getParent(), byte->getType(), true,
                                     GlobalValue::InternalLinkage, byte, "", nullptr,
                                     GlobalValue::NotThreadLocal, function.getAddressSpace());
  function.replaceUsesWithIf(standIn, takesAddress);
  return standIn;
}

void replaceWithTrap(CallInst &call) {
  IRBuilder<> builder(&call);
  emitFault(builder, LaunchFault::StrayCall);
  builder.CreateIntrinsic(Intrinsic::trap, {});
  ir::replaceCall(call, call.getType()->isVoidTy() ? nullptr : PoisonValue::get(call.getType()));
}

struct Target {
  Function *function;
  Constant *address;
};

void emitChoice(CallInst &call, ArrayRef<Target> targets) {
  Value *pointer = call.getCalledOperand();
  for (auto [function, address] : targets) {
    IRBuilder<> builder(&call);
    Value *matches =
        builder.CreateICmpEQ(pointer, builder.CreateAddrSpaceCast(address, pointer->getType()));
    Instruction *chosen = nullptr;
    Instruction *otherwise = nullptr;
    SplitBlockAndInsertIfThenElse(matches, &call, &chosen, &otherwise);
    BasicBlock *after = call.getParent();
    call.moveBefore(otherwise->getIterator());
    builder.SetInsertPoint(chosen);
    Value *result = ir::emitCall(builder, function, SmallVector<Value *>(call.args()));
    if (call.getType()->isVoidTy())
      continue;
    PHINode *merged = PHINode::Create(call.getType(), 2, "", after->begin());
    call.replaceAllUsesWith(merged);
    merged->addIncoming(result, chosen->getParent());
    merged->addIncoming(&call, otherwise->getParent());
  }
  replaceWithTrap(call);
}

/// The choices have made a cycle of calls that no run takes to its end. Each function in it gets a
/// copy for each set of the cycle's functions that can be running, and a call of one of those
/// traps.
bool unfoldCycle(ArrayRef<Function *> cycle) {
  using Running = std::set<size_t>;
  using Context = std::pair<size_t, Running>;
  std::vector<std::pair<Context, Function *>> copies;
  std::map<Context, Function *> known;
  for (auto [index, function] : enumerate(cycle))
    copies.push_back({{index, {index}}, function});
  // The originals stay as they are until all copies are made.
  std::vector<std::pair<CallInst *, Function *>> redirections;
  for (size_t next = 0; next < copies.size(); ++next) {
    const auto [context, copy] = copies[next];
    for (Instruction &instruction : instructions(copy)) {
      const size_t callee = find(cycle, ir::definedCallee(instruction)) - cycle.begin();
      if (callee == cycle.size())
        continue;
      Context inner = {callee, context.second};
      Function *target = nullptr;
      if (inner.second.insert(callee).second) {
        auto [entry, isNew] = known.try_emplace(inner);
        if (known.size() > mostCopies)
          return false;
        if (ValueToValueMapTy values; isNew)
          copies.emplace_back(inner, entry->second = CloneFunction(cycle[callee], values));
        target = entry->second;
      }
      redirections.emplace_back(cast<CallInst>(&instruction), target);
    }
  }
  for (auto [call, target] : redirections)
    target ? call->setCalledFunction(target) : replaceWithTrap(*call);
  return true;
}

void unfoldCycles(Module &module, Diagnostics &diagnostics) {
  std::vector<SmallVector<Function *>> cycles;
  CallGraph graph(module);
  for (auto component = scc_begin(&graph); !component.isAtEnd(); ++component)
    if (component.hasCycle())
      cycles.emplace_back(map_range(*component, std::mem_fn(&CallGraphNode::getFunction)));
  for (const SmallVector<Function *> &cycle : cycles)
    if (!unfoldCycle(cycle))
      diagnostics.error(ir::locationOf(*cycle.front()),
                        std::to_string(cycle.size()) +
                            " functions may call each other through pointers, which needs more "
                            "than the limit of " +
                            std::to_string(mostCopies) + " copies");
}

bool hasDirectRecursion(Module &module) {
  SmallVector<Function *> defined;
  for (Function &function : module)
    if (!function.isDeclaration())
      defined.push_back(&function);
  std::vector<CallBase *> recursiveCalls;
  ir::calleesFirst(defined, &recursiveCalls);
  return !recursiveCalls.empty();
}

} // namespace

void resolveIndirectCalls(Module &module, Diagnostics &diagnostics) {
  MapVector<FunctionType *, SmallVector<Target>> targets;
  SmallVector<CallInst *> calls;
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallInst>(&instruction);
          call && !call->isInlineAsm() && !isa<Function>(call->getCalledOperand()))
        calls.push_back(call);
  for (Function &function : module) {
    function.removeDeadConstantUsers();
    if (none_of(function.uses(), takesAddress))
      continue;
    Constant *address = standInForAddress(function);
    if (!ir::isKernel(function))
      targets[function.getFunctionType()].push_back({&function, address});
  }
  // Recursion in the source is left for `checkProgram` to report.
  const bool unfolds = !calls.empty() && !hasDirectRecursion(module);
  for (CallInst *call : calls)
    emitChoice(*call, targets[call->getFunctionType()]);
  if (unfolds)
    unfoldCycles(module, diagnostics);
}

} // namespace clast::vulkan
