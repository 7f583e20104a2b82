#include "clast/options.h"
#include "compiler/ir/call_graph.h"
#include "compiler/ir/conventions.h"
#include "compiler/lower/transforms/optimize.h"
#include "compiler/lower/transforms/pass_runner.h"
#include "options/profile.h"
#include "support/limits.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace clast::transforms {
namespace {

/// A function this small costs less than its call.
constexpr uint64_t tinyFunction = 12;
/// A function that takes pointers is inlined if it is this small, or if all its copies are.
constexpr uint64_t smallFunction = 100;
constexpr uint64_t smallGrowth = 3000;
/// In a chain of functions with one caller each, the innermost would be copied once for every link.
/// After this many copies, code waits until it can go straight to the end of the chain.
constexpr unsigned mostCopies = 8;

bool containsPointerOrHandle(const Type *type) {
  return type->isPointerTy() || type->isTargetExtTy() ||
         any_of(type->subtypes(), containsPointerOrHandle);
}

bool vulkanCanCall(const Function &function) {
  auto canPass = [](const Type *type) {
    return type->isPointerTy() || !containsPointerOrHandle(type);
  };
  return !containsPointerOrHandle(function.getReturnType()) &&
         all_of(function.getFunctionType()->params(), canPass);
}

/// A kernel that ends in its only call of a function has no more use for its own variables, so the
/// function need not copy those that it takes by value.
void handOverVariables(CallBase &call) {
  Function &body = *call.getCalledFunction();
  if (!ir::isKernel(*call.getFunction()) || !isa<ReturnInst>(call.getNextNode()) ||
      !body.hasOneUse() || !body.hasLocalLinkage())
    return;
  // Nothing else may lead to the variable.
  auto takesStore = [](const Use &use) {
    return isa<StoreInst>(use.getUser()) && use.getOperandNo() == 1;
  };
  auto onlyFills = [&](const Use &use) {
    return takesStore(use) ||
           (isa<GetElementPtrInst>(use.getUser()) && all_of(use.getUser()->uses(), takesStore));
  };
  for (llvm::Argument &parameter : body.args()) {
    auto *variable = dyn_cast<AllocaInst>(call.getArgOperand(parameter.getArgNo()));
    if (!parameter.hasByValAttr() || !variable ||
        count_if(variable->uses(), std::not_fn(onlyFills)) != 1 ||
        variable->getAlign() < parameter.getParamAlign().valueOrOne())
      continue;
    parameter.removeAttr(Attribute::ByVal);
    call.removeParamAttr(parameter.getArgNo(), Attribute::ByVal);
  }
}

/// Clang makes each kernel a stub that ends in a call of its body. Such a call is inlined by moving
/// the blocks, which saves copying them. Returns whether this was one.
bool moveBodyIntoKernel(CallBase &call) {
  Function &kernel = *call.getFunction();
  Function &body = *call.getCalledFunction();
  if (!ir::isKernel(kernel) || kernel.size() != 1 || !isa<ReturnInst>(call.getNextNode()) ||
      !call.getType()->isVoidTy() || !body.hasOneUse() || !body.hasLocalLinkage() ||
      ir::isKernel(body) || body.getSubprogram() || call.hasByValArgument())
    return false;
  for (auto [parameter, argument] : zip(body.args(), call.args()))
    parameter.replaceAllUsesWith(argument);
  BasicBlock &stub = kernel.getEntryBlock();
  stub.erase(call.getIterator(), stub.end());
  BasicBlock &entry = body.getEntryBlock();
  entry.splice(entry.begin(), &stub);
  stub.eraseFromParent();
  kernel.splice(kernel.end(), &body);
  return true;
}

class Inliner {
public:
  Inliner(Module &module, const Options &options, Diagnostics &diagnostics)
      : options(options), diagnostics(diagnostics), runner(module) {}

  void run(ArrayRef<Function *> calleesFirst) {
    if (!checkForcedGrowth(calleesFirst))
      return;
    for (Function *function : calleesFirst) {
      removeUnreachableBlocks(*function);
      storeSingleLanes(*function);
      if (!inlineInto(*function))
        return;
      // Its only caller will be simplified with it inside.
      const bool isPartOfCaller =
          function->hasOneUse() && function->hasFnAttribute(Attribute::AlwaysInline);
      if (!isPartOfCaller)
        simplify(*function);
      uint64_t size = function->getInstructionCount();
      total += size;
      if (!isPartOfCaller && !checkSize(total, *function, "the program is larger than"))
        return;
      if (shouldInline(*function, size))
        sizesToInline[function] = size;
    }
  }

private:
  void simplify(Function &function) {
    if (options.optimization == Optimization::O0)
      runner.promoteVariables(function);
    else
      runner.simplify(function);
    runner.forget(function);
  }

  bool mustInline(const Function &function) const {
    return function.hasFnAttribute(Attribute::AlwaysInline) ||
           (!target::profileOf(options).hasFullCalls && !vulkanCanCall(function));
  }

  bool checkSize(uint64_t size, const Function &function,
                 StringRef cause = "inlining grows the program past") {
    if (size > limits::instructions)
      diagnostics.error(ir::locationOf(function), cause.str() + " the limit of " +
                                                      std::to_string(limits::instructions) +
                                                      " instructions");
    return size <= limits::instructions;
  }

  /// Foresees an explosion, counting only the calls, so that it is refused before it takes time.
  bool checkForcedGrowth(ArrayRef<Function *> calleesFirst) {
    DenseMap<const Function *, uint64_t> inlinedCalls;
    for (const Function *function : calleesFirst) {
      uint64_t count = 0;
      for (const Instruction &instruction : instructions(function))
        if (const Function *callee = ir::definedCallee(instruction); callee && mustInline(*callee))
          count += 1 + inlinedCalls.lookup(callee);
      if (!checkSize(count, *function))
        return false;
      inlinedCalls[function] = count;
    }
    return true;
  }

  bool shouldInline(const Function &function, uint64_t size) const {
    if (mustInline(function))
      return true;
    // A lock is recognized only where its loop and its release are in one function.
    if (target::profileOf(options).flavour == target::Flavour::Shader && size <= smallFunction &&
        any_of(instructions(function), std::mem_fn(&Instruction::isAtomic)))
      return true;
    if (options.optimization == Optimization::O0 || function.hasFnAttribute(Attribute::NoInline))
      return false;
    if (size <= tinyFunction || (function.hasOneUse() && function.hasLocalLinkage()))
      return true;
    // An exported function stays, so each link of a chain would keep a copy of all below it.
    if (!function.hasLocalLinkage() && copies.lookup(&function) >= mostCopies)
      return false;
    if (options.optimization == Optimization::Os || options.optimization == Optimization::Oz)
      return false;
    return any_of(function.getFunctionType()->params(), containsPointerOrHandle) &&
           (size <= smallFunction || size * function.getNumUses() <= smallGrowth);
  }

  bool isInlinedOnce(const Function &function) const {
    return function.hasOneUse() && isa<CallBase>(function.user_back()) &&
           function.hasLocalLinkage() && !ir::isKernel(function) &&
           shouldInline(function, limits::instructions);
  }

  bool inlineInto(Function &caller) {
    const bool isLink = isInlinedOnce(caller) &&
                        !ir::isKernel(*cast<Instruction>(caller.user_back())->getFunction());
    auto isDue = [&](const Instruction &instruction) {
      const Function *callee = ir::definedCallee(instruction);
      return sizesToInline.contains(callee) &&
             !(isLink && copies.lookup(callee) >= mostCopies && isInlinedOnce(*callee));
    };
    SmallVector<CallBase *> calls;
    uint64_t growth = 0;
    for (Instruction &instruction : instructions(caller))
      if (isDue(instruction)) {
        calls.push_back(cast<CallBase>(&instruction));
        if (const Function *callee = ir::definedCallee(instruction); !isInlinedOnce(*callee))
          growth += sizesToInline.lookup(callee);
      }
    if (growth != 0 && !checkSize(total + growth, caller))
      return false;
    // From the end, so that splitting a block moves each instruction once.
    while (!calls.empty()) {
      CallBase *call = calls.pop_back_val();
      Function *callee = call->getCalledFunction();
      const unsigned depth = std::max(copies.lookup(&caller), copies.lookup(callee) + 1);
      copies[&caller] = depth;
      handOverVariables(*call);
      InlineFunctionInfo info;
      if (!moveBodyIntoKernel(*call))
        InlineFunction(*call, info, /*MergeAttributes=*/false, nullptr, /*InsertLifetime=*/false);
      if (callee->use_empty() && callee->hasLocalLinkage() && !ir::isKernel(*callee)) {
        total -= sizesToInline.lookup(callee);
        sizesToInline.erase(callee);
        copies.erase(callee);
        callee->eraseFromParent();
      }
      // The calls that waited in the callee.
      for (CallBase *inner : info.InlinedCallSites)
        if (isDue(*inner))
          calls.push_back(inner);
    }
    return true;
  }

  const Options &options;
  Diagnostics &diagnostics;
  PassRunner runner;
  DenseMap<const Function *, uint64_t> sizesToInline;
  /// How often the innermost code of a function has been copied.
  DenseMap<const Function *, unsigned> copies;
  uint64_t total = 0;
};

} // namespace

void storeSingleLanes(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    auto *store = dyn_cast<StoreInst>(&instruction);
    auto *insert = store ? dyn_cast<InsertElementInst>(store->getValueOperand()) : nullptr;
    auto *load = insert ? dyn_cast<LoadInst>(insert->getOperand(0)) : nullptr;
    if (!load || load->getPointerOperand() != store->getPointerOperand() ||
        load->getNextNode() != insert || insert->getNextNode() != store || store->isAtomic() ||
        isa<AllocaInst>(store->getPointerOperand()))
      continue;
    Type *lane = insert->getType()->getElementType();
    unsigned laneBits = lane->getPrimitiveSizeInBits();
    if (laneBits < 8 || !isPowerOf2_32(laneBits))
      continue;
    IRBuilder<> builder(store);
    Value *index = builder.CreateZExtOrTrunc(insert->getOperand(2), builder.getInt32Ty());
    builder.CreateAlignedStore(
        insert->getOperand(1), builder.CreateInBoundsGEP(lane, store->getPointerOperand(), index),
        commonAlignment(store->getAlign(), laneBits / 8), store->isVolatile());
    store->eraseFromParent();
    if (insert->use_empty())
      insert->eraseFromParent();
    if (load->use_empty())
      load->eraseFromParent();
  }
}

void inlineCalls(Module &module, const Options &options, Diagnostics &diagnostics) {
  Inliner(module, options, diagnostics).run(ir::calleesFirst(ir::exportsOf(module)));
  ir::eraseUnused(module);
}

} // namespace clast::transforms
