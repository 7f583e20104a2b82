#include "compiler/lower/vulkan/faults.h"

#include "compiler/ir/call_graph.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/reach.h"
#include "compiler/ir/variables.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

/// In the code of `HasFault`, it asks about all work-items of the launch.
constexpr uint32_t inAnyWorkItem = 1U << 16;
constexpr auto trapBit = static_cast<uint32_t>(LaunchFault::Trap);

void returnInsteadOf(Instruction &rest) {
  BasicBlock *block = rest.getParent();
  Type *type = block->getParent()->getReturnType();
  changeToUnreachable(&rest);
  block->getTerminator()->eraseFromParent();
  ReturnInst::Create(block->getContext(), type->isVoidTy() ? nullptr : Constant::getNullValue(type),
                     block);
}

void returnIfTrapped(CallInst &call) {
  Instruction *next = call.getNextNode();
  IRBuilder<> builder(next);
  returnInsteadOf(*SplitBlockAndInsertIfThen(emitHasTrapped(builder), next, /*Unreachable=*/true));
}

GlobalVariable *createStatus(Module &module) {
  if (GlobalValue *namesake = module.getNamedValue(statusVariableName))
    namesake->setName("");
  Type *word = Type::getInt32Ty(module.getContext());
  GlobalVariable *status = ir::createVariable(module, word, {}, statusVariableName);
  status->setInitializer(Constant::getNullValue(word));
  return status;
}

void markFailingKernels(Module &module, Interface &interface) {
  const SmallPtrSet<const Instruction *, 8> notes(from_range,
                                                  ir::callsOf(module, ir::Primitive::NoteFault));
  if (notes.empty())
    return;
  auto isNote = [&](const Instruction &instruction) { return notes.contains(&instruction); };
  for (Function *function : ir::functionsReaching(module, isNote))
    if (ir::isKernel(*function))
      interface.kernelOf(*function).mayFail = true;
}

} // namespace

bool isTrapFunction(const Function &callee) {
  if (callee.isIntrinsic())
    return is_contained({Intrinsic::trap, Intrinsic::ubsantrap}, callee.getIntrinsicID());
  static constexpr StringLiteral names[] = {"abort", "__assert_fail", "__assertfail",
                                            "__devicelib_assert_fail"};
  return callee.isDeclaration() &&
         is_contained(names, StringRef(demangle(callee.getName())).split('(').first);
}

Value *emitHasTrapped(IRBuilderBase &builder) {
  return ir::emitPrimitive(builder, {ir::Primitive::HasFault, trapBit}, builder.getInt1Ty(), {},
                           ir::Effects::ReadsHidden);
}

Value *emitHasAnyTrapped(IRBuilderBase &builder) {
  // An effect keeps the question in its loop.
  return ir::emitPrimitive(builder, {ir::Primitive::HasFault, trapBit | inAnyWorkItem},
                           builder.getInt1Ty(), {}, ir::Effects::WritesHidden);
}

Instruction *emitFault(IRBuilderBase &builder, LaunchFault fault) {
  return ir::emitPrimitive(builder, {ir::Primitive::NoteFault, static_cast<uint32_t>(fault)},
                           builder.getVoidTy(), {}, ir::Effects::WritesHidden);
}

void lowerTraps(Module &module) {
  SmallPtrSet<const Function *, 8> trapping(
      from_range, make_pointer_range(make_filter_range(module, isTrapFunction)));
  if (trapping.empty())
    return;
  for (Function *function : ir::calleesFirst(ir::kernelsOf(module))) {
    SmallVector<CallInst *> calls;
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallInst>(&instruction);
          call && trapping.contains(call->getCalledFunction()))
        calls.push_back(call);
    if (calls.empty())
      continue;
    trapping.insert(function);
    function->removeFnAttr(Attribute::NoReturn);
    function->removeFnAttr(Attribute::Memory);
    // The last first, since a return takes the place of what follows it.
    for (CallInst *call : reverse(calls)) {
      call->setAttributes(call->getAttributes().removeFnAttributes(call->getContext()));
      if (ir::definedCallee(*call)) {
        returnIfTrapped(*call);
        continue;
      }
      IRBuilder<> builder(call);
      emitFault(builder, LaunchFault::Trap);
      returnInsteadOf(*call);
    }
  }
  ir::eraseUnused(module);
}

void lowerFaults(Module &module, Interface &interface) {
  markFailingKernels(module, interface);
  GlobalVariable *status = nullptr;
  for (ir::Primitive primitive : {ir::Primitive::NoteFault, ir::Primitive::HasFault})
    for (CallInst *call : ir::callsOf(module, primitive)) {
      if (!status)
        status = createStatus(module);
      IRBuilder<> builder(call);
      const uint32_t code = ir::asPrimitive(*call)->code;
      const uint32_t fault = code & ~inAnyWorkItem;
      Value *bits = builder.CreateLoad(builder.getInt32Ty(), ir::emitElement(builder, status),
                                       /*isVolatile=*/code != fault);
      if (primitive == ir::Primitive::HasFault) {
        call->replaceAllUsesWith(builder.CreateIsNotNull(builder.CreateAnd(bits, fault)));
      } else {
        builder.CreateStore(builder.CreateOr(bits, fault), ir::emitElement(builder, status),
                            /*isVolatile=*/fault == trapBit);
      }
      call->eraseFromParent();
    }
}

} // namespace clast::vulkan
