#include "compiler/lower/kernel/pointer_uses.h"

#include "compiler/ir/calls.h"
#include "compiler/ir/matrices.h"
#include "compiler/ir/types.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/TypedPointerType.h>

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

bool isEventList(spv::Op opcode, unsigned operand) {
  const unsigned waitList = opcode == spv::OpEnqueueKernel ? 4 : 2;
  return operand == waitList || operand == waitList + 1;
}

/// The called function's own parameters are not known, so pointers go as they are kept in memory.
Type *pointeeInIndirectCall(const CallInst &call, const Use &pointer) {
  LLVMContext &context = call.getContext();
  auto parameterOf = [&](unsigned index) -> Type * {
    Type *type = call.getArgOperand(index)->getType();
    Type *copied = call.getParamByValType(index);
    return copied ? TypedPointerType::get(copied, type->getPointerAddressSpace()) : type;
  };
  if (call.isCallee(&pointer))
    return FunctionType::get(
        call.getType(), SmallVector<Type *>(map_range(seq(call.arg_size()), parameterOf)), false);
  Type *copied = call.getParamByValType(pointer.getOperandNo());
  return copied ? copied : Type::getInt8Ty(context);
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
  if (name.starts_with("Enqueue") && isEventList(function.opcode(), index))
    return ir::handleType(context, "DeviceEvent");
  // The literal of a block follows its kernel.
  if (index != 0 && isa<Function>(call.getArgOperand(index - 1)))
    return Type::getInt8Ty(context);
  if (name == "AccessChain")
    return ir::matrixAddressedBy(call);
  if (name.contains("MatrixLoad") || name.contains("MatrixStore"))
    return ir::strideUnitOf(call);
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
  if (isIndirectCall(*user))
    return pointeeInIndirectCall(*call, pointer);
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

bool isIndirectCall(const Value &value) {
  const auto *call = dyn_cast<CallInst>(&value);
  return call && !call->getCalledFunction();
}

bool namesFunction(const Use &operand) {
  const auto *call = dyn_cast<CallInst>(operand.getUser());
  return isa<Function>(operand) && call && call->getCalledFunction() &&
         (call->isCallee(&operand) || instructionCalledBy(*call));
}

Type *componentAddressedBy(const Value &pointer) {
  std::optional<ir::SpirvFunction> function = instructionCalledBy(pointer);
  TargetExtType *matrix = function && function->instruction->name == "AccessChain"
                              ? ir::matrixAddressedBy(cast<CallInst>(pointer))
                              : nullptr;
  return matrix ? matrix->getTypeParameter(0) : nullptr;
}

bool changesAddressSpace(const Value &value) {
  std::optional<ir::SpirvFunction> function = instructionCalledBy(value);
  return isa<AddrSpaceCastInst>(value) || (function && !function->isOpenclStd &&
                                           function->opcode() == spv::OpGenericCastToPtrExplicit);
}

const Function *realCallee(const Value &value) {
  const auto *call = dyn_cast<CallInst>(&value);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  return callee && !isa<MemCpyInst>(call) && !instructionCalledBy(value) ? callee : nullptr;
}

} // namespace clast::kernel
