#include "compiler/ir/branches.h"
#include "compiler/ir/calls.h"
#include "compiler/ir/conventions.h"
#include "compiler/lower/kernel/kernel.h"
#include "compiler/lower/kernel/memory_types.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace clast::kernel {
namespace {

/// Calls the helper for an intrinsic's name. `emitBody` gives its result, if it is new.
void callHelper(CallInst &call, std::string name, FunctionType *type,
                function_ref<Value *(IRBuilderBase &, ArrayRef<Value *>)> emitBody) {
  std::ranges::replace(name, '.', '_');
  name.insert(0, "spirv.");
  Module &module = *call.getModule();
  Function *helper = module.getFunction(name);
  if (!helper || helper->isDeclaration() || helper->getFunctionType() != type) {
    // Other readers make a declaration of it and keep its linkage, which cannot be internal then.
    helper = Function::Create(type, GlobalValue::ExternalLinkage, name, module);
    helper->setCallingConv(CallingConv::SPIR_FUNC);
    helper->addFnAttr(Attribute::AlwaysInline);
    IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", helper));
    Type *result = type->getReturnType();
    Instruction *exit = builder.CreateRet(result->isVoidTy() ? nullptr : PoisonValue::get(result));
    builder.SetInsertPoint(exit);
    if (Value *value = emitBody(builder, SmallVector<Value *>(make_pointer_range(helper->args()))))
      exit->setOperand(0, value);
  }
  IRBuilder<> builder(&call);
  ir::replaceCall(call, ir::emitCall(builder, helper, SmallVector<Value *>(call.args())));
}

void emitByteLoop(IRBuilderBase &builder, Value *size, function_ref<void(Value *)> body) {
  ir::emitCountedLoop(builder, ConstantInt::get(size->getType(), 0), size,
                      ConstantInt::get(size->getType(), 1), body);
}

void outlineFill(MemSetInst &fill) {
  // Readers with typed pointers make the intrinsic's name of this one.
  std::string name = "llvm.memset.p" + utostr(fill.getDestAddressSpace()) + "i8.i" +
                     utostr(fill.getLength()->getType()->getIntegerBitWidth()) +
                     (fill.isVolatile() ? ".volatile" : "");
  bool isVolatile = fill.isVolatile();
  callHelper(fill, name, fill.getFunctionType(), [&](IRBuilderBase &builder, ArrayRef<Value *> x) {
    emitByteLoop(builder, x[2], [&](Value *index) {
      builder.CreateStore(x[1], builder.CreateInBoundsPtrAdd(x[0], index), isVolatile);
    });
    return nullptr;
  });
}

/// SPIR-V has no trap. This helper does nothing, but a reader can tell it by its name.
void outlineTrap(CallInst &trap) {
  CallInst *plain = IRBuilder<>(&trap).CreateIntrinsic(Intrinsic::trap, {});
  trap.eraseFromParent();
  callHelper(*plain, "llvm.trap", plain->getFunctionType(),
             [](IRBuilderBase &, ArrayRef<Value *>) { return nullptr; });
}

void expandMove(MemMoveInst &move) {
  IRBuilder<> builder(&move);
  Value *target = move.getRawDest();
  Value *source = move.getRawSource();
  unsigned targetSpace = move.getDestAddressSpace();
  unsigned sourceSpace = move.getSourceAddressSpace();
  if (sourceSpace == ir::Constant ||
      (targetSpace != sourceSpace && targetSpace != ir::Generic && sourceSpace != ir::Generic)) {
    builder.CreateMemCpy(target, move.getDestAlign(), source, move.getSourceAlign(),
                         move.getLength(), move.isVolatile());
    move.eraseFromParent();
    return;
  }
  Type *common = builder.getPtrTy(targetSpace == sourceSpace ? targetSpace : ir::Generic);
  Value *targetAddress = builder.CreateAddrSpaceCast(target, common);
  Value *ascends =
      builder.CreateICmpULT(targetAddress, builder.CreateAddrSpaceCast(source, common));
  Value *size =
      builder.CreateZExtOrTrunc(move.getLength(), builder.getIntPtrTy(move.getDataLayout()));
  emitByteLoop(builder, size, [&](Value *step) {
    Value *index =
        builder.CreateSelect(ascends, step, builder.CreateAdd(size, builder.CreateNot(step)));
    Value *byte = builder.CreateLoad(
        builder.getInt8Ty(), builder.CreateInBoundsPtrAdd(source, index), move.isVolatile());
    builder.CreateStore(byte, builder.CreateInBoundsPtrAdd(target, index), move.isVolatile());
  });
  move.eraseFromParent();
}

/// `regularize` expands the one call that is left in the helper.
void outline(CallInst &call, Function &intrinsic) {
  callHelper(call, intrinsic.getName().str(), intrinsic.getFunctionType(),
             [&](IRBuilderBase &builder, ArrayRef<Value *> arguments) {
               return builder.CreateCall(&intrinsic, arguments);
             });
}

} // namespace

void outlineIntrinsics(Module &module) {
  for (Function &function : module) {
    if (!function.isIntrinsic())
      continue;
    // A helper's name would no longer fit a signature that `regularize` changes.
    bool hasHelper = is_contained({Intrinsic::fshl, Intrinsic::fshr, Intrinsic::umul_with_overflow},
                                  function.getIntrinsicID()) &&
                     isStorable(function.getArg(0)->getType());
    for (CallInst *call : ir::callsTo(function)) {
      auto *memory = dyn_cast<MemIntrinsic>(call);
      if (memory && memory->getLengthInBytes() == 0U)
        call->eraseFromParent();
      else if (auto *fill = dyn_cast<MemSetInst>(call))
        outlineFill(*fill);
      else if (auto *move = dyn_cast<MemMoveInst>(call))
        expandMove(*move);
      else if (is_contained({Intrinsic::trap, Intrinsic::ubsantrap}, function.getIntrinsicID()))
        outlineTrap(*call);
      else if (hasHelper)
        outline(*call, function);
    }
  }
}

} // namespace clast::kernel
