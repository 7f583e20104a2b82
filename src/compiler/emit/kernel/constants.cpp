#include "compiler/emit/kernel/kernel_writer.h"
#include "compiler/ir/conventions.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

using namespace llvm;

namespace clast::writer {
namespace {

bool holdsAddress(const Value *constant) {
  return isa<GlobalValue, ConstantExpr>(constant) ||
         any_of(cast<Constant>(constant)->operand_values(), holdsAddress);
}

spv::Op opcodeOf(const ConstantExpr &expression) {
  switch (expression.getOpcode()) {
  case Instruction::PtrToInt: return spv::OpConvertPtrToU;
  case Instruction::IntToPtr: return spv::OpConvertUToPtr;
  case Instruction::Trunc: return spv::OpUConvert;
  case Instruction::Add: return spv::OpIAdd;
  case Instruction::Sub: return spv::OpISub;
  case Instruction::Xor: return spv::OpBitwiseXor;
  case Instruction::BitCast: return spv::OpBitcast;
  default: return spv::OpNop;
  }
}

} // namespace

Id KernelWriter::writeVariable(const GlobalVariable &variable) {
  TypedPointerType *type = pointerTypeOf(&variable);
  spv::StorageClass storage = storageOf(type);
  std::string name = "'" + llvm::demangle(variable.getName()) + "'";
  if (variable.getName().starts_with("__spirv_BuiltIn"))
    report("the built-in variable " + name + " is not supported");
  if (!unfinishedVariables.insert(&variable).second) {
    report("the initial value of " + name +
           " leads to its own address, which SPIR-V cannot express");
    return builder.constant(spv::OpUndef, typeOf(type));
  }
  IdList operands = {storage};
  if (const Constant *value = variable.hasInitializer() ? variable.getInitializer() : nullptr;
      value && (!isa<UndefValue>(value) || storage == spv::StorageClassUniformConstant))
    operands.push_back(memberConstant(*value));
  unfinishedVariables.erase(&variable);

  Id id = builder.addValue(Section::Globals, spv::OpVariable, typeOf(type), operands);
  if (variable.hasName())
    builder.name(id, variable.getName());
  if (variable.isConstant())
    builder.decorate(id, spv::DecorationConstant);
  if (MaybeAlign alignment = variable.getAlign())
    builder.decorate(id, spv::DecorationAlignment, {static_cast<uint32_t>(alignment->value())});
  decorateLinkage(variable, id);
  decorateAsListed(variable, id);
  return id;
}

Id KernelWriter::constantOperation(spv::Op opcode, Id type, Operands operands) {
  IdList words = {opcode};
  words.append(operands.begin(), operands.end());
  return builder.constant(spv::OpSpecConstantOp, type, words);
}

Id KernelWriter::functionAddress(const Function &function, TypedPointerType *wanted) {
  require(spv::CapabilityFunctionPointersINTEL);
  auto *own = TypedPointerType::get(typeOfValue(function), function.getAddressSpace());
  const Id address =
      builder.constant(spv::OpConstantFunctionPointerINTEL, typeOf(own), {idOf(&function)});
  return convertPointer(address, own, wanted, [&](spv::Op opcode, Id type, Id operand, bool) {
    return constantOperation(opcode, type, {operand});
  });
}

/// A constant with the type that it has in memory, where every pointer is one to bytes.
Id KernelWriter::memberConstant(const Constant &member) {
  if (isa<UndefValue>(member))
    return idOf(Constant::getNullValue(member.getType()));
  if (const auto *function = dyn_cast<Function>(&member))
    return functionAddress(*function, pointers.stored(member.getType()));
  if (!isa<GlobalVariable>(member))
    return idOf(&member);
  TypedPointerType *stored = pointers.stored(member.getType());
  Id address = convertPointer(idOf(&member), pointerTypeOf(&member), stored,
                              [&](spv::Op opcode, Id type, Id operand, bool) {
                                return constantOperation(opcode, type, {operand});
                              });
  // A variable itself cannot be a constituent.
  return address != idOf(&member) ? address
                                  : constantOperation(spv::OpBitcast, typeOf(stored), {address});
}

Id KernelWriter::writeExpression(const ConstantExpr &expression) {
  const Constant &first = *expression.getOperand(0);
  Type *type = expression.getType();
  if (expression.getOpcode() == Instruction::AddrSpaceCast)
    return convertPointer(memberConstant(first), pointers.stored(first.getType()),
                          pointers.stored(type), [&](spv::Op opcode, Id result, Id operand, bool) {
                            return constantOperation(opcode, result, {operand});
                          });
  if (const auto *address = dyn_cast<GEPOperator>(&expression); address && type->isPointerTy()) {
    APInt offset(module.getDataLayout().getIndexTypeSizeInBits(type), 0);
    if (address->accumulateConstantOffset(module.getDataLayout(), offset))
      return constantOperation(
          address->isInBounds() ? spv::OpInBoundsPtrAccessChain : spv::OpPtrAccessChain,
          typeOf(type),
          {memberConstant(first), idOf(ConstantInt::get(module.getContext(), offset))});
  }
  if (opcodeOf(expression) == spv::OpNop)
    return ModuleWriter::writeConstant(expression);
  IdList operands;
  for (const Value *operand : expression.operand_values())
    operands.push_back(memberConstant(*cast<Constant>(operand)));
  return constantOperation(opcodeOf(expression), typeOf(type), operands);
}

Id KernelWriter::writeConstant(const Constant &constant) {
  if (const auto *expression = dyn_cast<ConstantExpr>(&constant))
    return writeExpression(*expression);
  if (isPipeStorage(constant.getType())) {
    IdList literals;
    for (unsigned index = 0; index < 3; ++index)
      if (auto *number = dyn_cast_or_null<ConstantInt>(constant.getAggregateElement(index)))
        literals.push_back(number->getLimitedValue());
    if (literals.size() != 3)
      report("pipe storage needs a size, an alignment and a capacity");
    return builder.addValue(Section::Globals, spv::OpConstantPipeStorage, pipeStorageType(),
                            literals);
  }
  if (!isa<ConstantAggregate>(constant) || !holdsAddress(&constant))
    return ModuleWriter::writeConstant(constant);
  IdList members;
  for (const Value *member : constant.operand_values())
    members.push_back(memberConstant(*cast<Constant>(member)));
  return builder.constant(spv::OpSpecConstantComposite, typeOf(constant.getType()), members);
}

Id KernelWriter::samplerConstant(const CallInst &call) {
  auto *constant = dyn_cast<ConstantInt>(call.getArgOperand(0));
  if (!constant)
    diagnostics.error(ir::locationOf(call), "a sampler's flags must be constant");
  uint32_t flags = constant ? constant->getLimitedValue() : 0;
  require(spv::CapabilityLiteralSampler);
  // The addressing mode, whether coordinates are normalized, and whether the filter is linear.
  return builder.constant(spv::OpConstantSampler, typeOf(call.getType()),
                          {(flags >> 1) & 7, flags & 1, (flags >> 5) & 1});
}

/// `__spirv_SpecConstant` takes the SpecId and the default value.
Id KernelWriter::specConstant(const CallInst &call) {
  auto *number = call.arg_size() == 2 ? dyn_cast<ConstantInt>(call.getArgOperand(0)) : nullptr;
  auto *value = number ? dyn_cast<Constant>(call.getArgOperand(1)) : nullptr;
  if (!isa_and_nonnull<ConstantInt, ConstantFP>(value))
    return 0;
  Id type = typeOf(call.getType());
  Id &id = specConstants[{number->getLimitedValue(), type}];
  if (id != 0)
    return id;
  uint64_t bits = (isa<ConstantFP>(value) ? cast<ConstantFP>(value)->getValue().bitcastToAPInt()
                                          : value->getUniqueInteger())
                      .getLimitedValue();
  const std::array words = {Lo_32(bits), Hi_32(bits)};
  unsigned width = call.getType()->getScalarSizeInBits();
  id = width == 1
           ? builder.addValue(Section::Globals,
                              bits ? spv::OpSpecConstantTrue : spv::OpSpecConstantFalse, type)
           : builder.addValue(Section::Globals, spv::OpSpecConstant, type,
                              ArrayRef(words).take_front(divideCeil(width, 32)));
  builder.decorate(id, spv::DecorationSpecId, {Lo_32(number->getLimitedValue())});
  return id;
}

Id KernelWriter::constantFor(const Instruction &instruction) {
  if (isa<BitCastInst>(instruction) && instruction.getType()->isPointerTy() &&
      isa<ConstantData>(instruction.getOperand(0)))
    return builder.constant(spv::OpConstantNull, typeOf(typeOfValue(instruction)));
  if (isa<BitCastInst>(instruction) && isa<Function>(instruction.getOperand(0)))
    return functionAddress(*cast<Function>(instruction.getOperand(0)), pointerTypeOf(&instruction));
  const auto *call = dyn_cast<CallInst>(&instruction);
  if (!call || !call->getCalledFunction() || !call->getCalledFunction()->isDeclaration() ||
      call->arg_empty())
    return 0;
  StringRef name = ir::baseName(call->getCalledFunction()->getName()).split('.').first;
  if (name == ir::samplerInitializer)
    return samplerConstant(*call);
  if (name == "__spirv_SpecConstant")
    return specConstant(*call);
  if (!name.starts_with("__spirv_SpecConstantComposite"))
    return 0;
  IdList members;
  for (const Value *member : call->args())
    members.push_back(isa<Constant>(member)
                          ? memberConstant(*cast<Constant>(member))
                          : constantInstructions.lookup(dyn_cast<Instruction>(member)));
  if (is_contained(members, 0U))
    return 0;
  return builder.constant(spv::OpSpecConstantComposite, typeOf(call->getType()), members);
}

} // namespace clast::writer
