#include "compiler/ir/primitives.h"
#include "compiler/lower/builtins/builtins.h"
#include "compiler/lower/builtins/table.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace clast::builtins {
namespace {

/// clspv's mangled names count only the letters of `spirv.op`, or some more, so none demangles.
bool isNumbered(const Function &function) {
  StringRef name = function.getName();
  if (name.consume_front("_Z"))
    name = name.ltrim("0123456789");
  return function.isDeclaration() && (name == "spirv.op" || name.starts_with("spirv.op."));
}

/// Vulkan's names for the scope of a device and for buffers become those of a kernel.
void respellMemoryOperands(const ir::InstructionInfo &info, MutableArrayRef<Value *> operands) {
  const size_t scope = info.value == spv::OpMemoryBarrier ? 0 : 1;
  if ((!info.name.starts_with("Atomic") && !info.name.ends_with("Barrier")) ||
      operands.size() < scope + 2)
    return;
  if (auto *known = dyn_cast<ConstantInt>(operands[scope]);
      known && known->equalsInt(spv::ScopeQueueFamily))
    operands[scope] = ConstantInt::get(known->getType(), spv::ScopeDevice);
  if (auto *known = dyn_cast<ConstantInt>(operands[scope + 1]);
      known && (known->getLimitedValue() & spv::MemorySemanticsUniformMemoryMask))
    operands[scope + 1] = ConstantInt::get(
        known->getType(), known->getValue() | spv::MemorySemanticsCrossWorkgroupMemoryMask);
}

/// The types of some instructions that need nothing of a module or a device, from the result on.
/// `i`, `f` and `b` are integers, floats and booleans with the lanes of the result, `n` is any of
/// them, `w` has 32-bit integers, and `s` is one integer. `=` repeats the type before, and `r` that
/// of the result.
struct Signature {
  spv::Op first;
  spv::Op last;
  StringLiteral types;
};

constexpr Signature signatures[] = {
    {spv::OpConvertFToU, spv::OpConvertFToS, "if"},
    {spv::OpConvertSToF, spv::OpConvertUToF, "fi"},
    {spv::OpUConvert, spv::OpSConvert, "ii"},
    {spv::OpFConvert, spv::OpFConvert, "ff"},
    {spv::OpSNegate, spv::OpSNegate, "i="},
    {spv::OpFNegate, spv::OpFNegate, "f="},
    {spv::OpIAdd, spv::OpIAdd, "i=="},
    {spv::OpFAdd, spv::OpFAdd, "f=="},
    {spv::OpISub, spv::OpISub, "i=="},
    {spv::OpFSub, spv::OpFSub, "f=="},
    {spv::OpIMul, spv::OpIMul, "i=="},
    {spv::OpFMul, spv::OpFMul, "f=="},
    {spv::OpUDiv, spv::OpSDiv, "i=="},
    {spv::OpFDiv, spv::OpFDiv, "f=="},
    {spv::OpUMod, spv::OpSMod, "i=="},
    {spv::OpFRem, spv::OpFMod, "f=="},
    {spv::OpIsNan, spv::OpIsInf, "bf"},
    {spv::OpLogicalEqual, spv::OpLogicalAnd, "b=="},
    {spv::OpLogicalNot, spv::OpLogicalNot, "b="},
    {spv::OpSelect, spv::OpSelect, "nbrr"},
    {spv::OpIEqual, spv::OpSLessThanEqual, "bi="},
    {spv::OpFOrdEqual, spv::OpFUnordGreaterThanEqual, "bf="},
    {spv::OpShiftRightLogical, spv::OpShiftLeftLogical, "i=i"},
    {spv::OpBitwiseOr, spv::OpBitwiseAnd, "i=="},
    {spv::OpNot, spv::OpNot, "i="},
    {spv::OpBitFieldInsert, spv::OpBitFieldInsert, "w==ss"},
    {spv::OpBitFieldSExtract, spv::OpBitFieldUExtract, "w=ss"},
    {spv::OpBitReverse, spv::OpBitCount, "w="},
};

bool hasTypes(ArrayRef<Type *> types, StringRef letters) {
  auto fits = [&](size_t index) {
    Type *type = types[index];
    const bool isBoolean = type->isIntOrIntVectorTy(1);
    const bool isInteger = type->isIntOrIntVectorTy() && !isBoolean;
    const bool hasLanes = types[0]->getWithNewType(type->getScalarType()) == type;
    switch (letters[index]) {
    case '=': return type == types[index - 1];
    case 'r': return type == types[0];
    case 's': return isInteger && !type->isVectorTy();
    case 'w': return type->isIntOrIntVectorTy(32);
    case 'i': return hasLanes && isInteger;
    case 'f': return hasLanes && type->isFPOrFPVectorTy();
    case 'b': return hasLanes && isBoolean;
    default: return true;
    }
  };
  auto isNumber = [](const Type *type) {
    return type->isIntOrIntVectorTy() || type->isFPOrFPVectorTy();
  };
  return types.size() == letters.size() && all_of(types, isNumber) &&
         all_of(seq(types.size()), fits);
}

bool isValid(spv::Op opcode, ArrayRef<Type *> types) {
  const bool keepsType = types.size() == 2 && types[0] == types[1];
  if (opcode == spv::OpBitcast)
    return hasTypes(types, "nn") && !types[0]->isIntOrIntVectorTy(1) &&
           !types[1]->isIntOrIntVectorTy(1) && CastInst::isBitCastable(types[1], types[0]);
  if (keepsType && opcode >= spv::OpUConvert && opcode <= spv::OpFConvert)
    return false;
  return any_of(signatures, [&](const Signature &signature) {
    return opcode >= signature.first && opcode <= signature.last &&
           hasTypes(types, signature.types);
  });
}

/// What no built-in stands for is written as it is, if that is safe.
void writeDirectly(CallInst &call, const ir::InstructionInfo &info, Diagnostics &diagnostics) {
  const SmallVector<Value *> operands(call.args());
  if (!isValid(static_cast<spv::Op>(info.value), call.getFunctionType()->subtypes()))
    return diagnostics.error(ir::locationOf(call), "spirv.op cannot give Op" +
                                                       std::string(info.name) +
                                                       ", or not with these operands");
  IRBuilder<> builder(&call);
  ir::replaceCall(
      call, ir::emitSpirvOp(builder, static_cast<spv::Op>(info.value), call.getType(), operands));
}

} // namespace

void readNumberedInstructions(Module &module, const Options &options, Diagnostics &diagnostics) {
  SmallVector<CallInst *> calls;
  for (Function &function : make_filter_range(module, isNumbered))
    calls.append(ir::callsTo(function));
  SmallVector<std::pair<WeakVH, const ir::InstructionInfo *>> named;
  for (CallInst *call : calls) {
    auto *opcode = call->arg_empty() ? nullptr : dyn_cast<ConstantInt>(call->getArgOperand(0));
    const ir::InstructionInfo *info =
        opcode ? ir::findInstruction(opcode->getLimitedValue(UINT32_MAX)) : nullptr;
    if (!info) {
      diagnostics.error(ir::locationOf(*call),
                        "the first argument of spirv.op must be the number of an instruction");
      continue;
    }
    SmallVector<Value *> operands(drop_begin(call->args()));
    respellMemoryOperands(*info, operands);
    IRBuilder<> builder(call);
    CallInst *byName =
        ir::emitCall(builder, "__spirv_" + std::string(info->name), call->getType(), operands);
    ir::replaceCall(*call, byName);
    named.emplace_back(byName, info);
  }
  if (!named.empty())
    readSpirvCalls(module, options);
  for (auto &[left, info] : named)
    if (left)
      writeDirectly(*cast<CallInst>(left), *info, diagnostics);
}

} // namespace clast::builtins
