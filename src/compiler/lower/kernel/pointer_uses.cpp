#include "compiler/lower/kernel/pointer_uses.h"

#include "compiler/ir/calls.h"
#include "compiler/ir/types.h"

using namespace llvm;

namespace clast::kernel {
namespace {

std::optional<ir::SpirvFunction> instructionCalledBy(const Value &value) {
  const auto *call = dyn_cast<CallInst>(&value);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  return callee && callee->isDeclaration() ? ir::parseSpirvFunction(callee->getName())
                                           : std::nullopt;
}

Type *pointeeInOpenclStd(const CallInst &call, StringRef name) {
  LLVMContext &context = call.getContext();
  Type *data = call.getType()->isVoidTy() ? call.getArgOperand(0)->getType() : call.getType();
  if (name == "printf")
    return Type::getInt8Ty(context);
  if (name.starts_with("vload") || name.starts_with("vstore"))
    return name.contains("half") ? Type::getHalfTy(context) : data->getScalarType();
  if (name == "frexp" || name == "lgamma_r" || name == "remquo")
    return data->getWithNewType(Type::getInt32Ty(context));
  return name == "prefetch" ? nullptr : data;
}

Type *pointeeInInstruction(const CallInst &call, const ir::SpirvFunction &function,
                           unsigned index) {
  LLVMContext &context = call.getContext();
  StringRef name = function.instruction->name;
  if (function.isOpenclStd)
    if (Type *pointee = pointeeInOpenclStd(call, name))
      return pointee;
  if (name.starts_with("AtomicFlag"))
    return Type::getInt32Ty(context);
  if (name.starts_with("Atomic"))
    return name == "AtomicStore" ? std::prev(call.arg_end())->get()->getType() : call.getType();
  if (name == "GroupWaitEvents")
    return ir::handleType(context, "Event");
  return ir::declaredTypes(*call.getCalledFunction())[index].pointee;
}

} // namespace

Type *pointeeRequiredBy(const Use &pointer) {
  const User *user = pointer.getUser();
  if (isa<LoadInst>(user))
    return user->getType();
  if (const auto *address = dyn_cast<GetElementPtrInst>(user))
    return address->getSourceElementType();
  if (isa<StoreInst>(user) && pointer.getOperandNo() == StoreInst::getPointerOperandIndex())
    return user->getOperand(0)->getType();
  const auto *call = dyn_cast<CallInst>(user);
  std::optional<ir::SpirvFunction> function = instructionCalledBy(*user);
  if (!function || !call->isArgOperand(&pointer) || changesAddressSpace(*call))
    return nullptr;
  return pointeeInInstruction(*call, *function, pointer.getOperandNo());
}

const Value *receiverOf(const Use &pointer) {
  const User *user = pointer.getUser();
  if (isa<PHINode, SelectInst>(user))
    return user;
  if (const auto *exit = dyn_cast<ReturnInst>(user))
    return exit->getFunction();
  const Function *callee = realCallee(*user);
  return callee && pointer.getOperandNo() < callee->arg_size()
             ? callee->getArg(pointer.getOperandNo())
             : nullptr;
}

bool changesAddressSpace(const Value &value) {
  std::optional<ir::SpirvFunction> function = instructionCalledBy(value);
  return isa<AddrSpaceCastInst>(value) || (function && !function->isOpenclStd &&
                                           function->opcode() == spv::OpGenericCastToPtrExplicit);
}

const Function *realCallee(const Value &value) {
  const auto *call = dyn_cast<CallInst>(&value);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  return callee && !callee->isIntrinsic() && !instructionCalledBy(value) ? callee : nullptr;
}

} // namespace clast::kernel
