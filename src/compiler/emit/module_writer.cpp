#include "compiler/emit/module_writer.h"

#include "clast/options.h"
#include "compiler/emit/debug/debug_writer.h"
#include "compiler/ir/conventions.h"
#include "options/profile.h"
#include "options/workarounds.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace clast::writer {

Id ModuleWriter::typeOf(Type *type) {
  if (Id known = types.lookup(type))
    return known;
  Id id = writeType(type);
  if (id == 0) {
    report("SPIR-V has no type " + ir::toString(*type));
    id = builder.uintType();
  }
  return types[type] = id;
}

Id ModuleWriter::writeType(Type *type) {
  auto scalar = [&](spv::Op opcode, Operands operands, spv::Capability capability) {
    builder.requireCapability(capability);
    return builder.type(opcode, operands);
  };
  switch (type->getTypeID()) {
  case Type::VoidTyID: return builder.type(spv::OpTypeVoid);
  case Type::HalfTyID: return scalar(spv::OpTypeFloat, {16}, spv::CapabilityFloat16);
  case Type::FloatTyID: return builder.type(spv::OpTypeFloat, {32});
  case Type::DoubleTyID: return scalar(spv::OpTypeFloat, {64}, spv::CapabilityFloat64);
  case Type::IntegerTyID:
    switch (type->getIntegerBitWidth()) {
    case 1: return builder.type(spv::OpTypeBool);
    case 8: return scalar(spv::OpTypeInt, {8, 0}, spv::CapabilityInt8);
    case 16: return scalar(spv::OpTypeInt, {16, 0}, spv::CapabilityInt16);
    case 32: return builder.uintType();
    case 64: return scalar(spv::OpTypeInt, {64, 0}, spv::CapabilityInt64);
    default: return 0;
    }
  case Type::FixedVectorTyID: {
    unsigned lanes = cast<FixedVectorType>(type)->getNumElements();
    if (lanes > 4)
      builder.requireCapability(spv::CapabilityVector16);
    return builder.type(spv::OpTypeVector, {typeOf(type->getScalarType()), lanes});
  }
  case Type::ArrayTyID: {
    // SPIR-V has no empty array.
    uint32_t length = std::max<uint64_t>(type->getArrayNumElements(), 1);
    return builder.type(spv::OpTypeArray,
                        {typeOf(type->getArrayElementType()), builder.uintConstant(length)});
  }
  case Type::StructTyID:
  case Type::FunctionTyID: {
    IdList parts;
    for (Type *part : type->subtypes())
      parts.push_back(typeOf(part));
    // The workaround "fill-empty-structs".
    if (parts.empty())
      parts.push_back(builder.uintType());
    return builder.type(type->isStructTy() ? spv::OpTypeStruct : spv::OpTypeFunction, parts);
  }
  default: return writeOpaqueType(type);
  }
}

Type *ModuleWriter::typeOfValue(const Value &value) const {
  const auto *function = dyn_cast<Function>(&value);
  return function ? function->getFunctionType() : value.getType();
}

Id ModuleWriter::idOf(const Value *value) {
  if (Id known = ids.lookup(value))
    return known;
  Id id = 0;
  if (const auto *variable = dyn_cast<GlobalVariable>(value))
    id = writeVariable(*variable);
  else if (isa<Constant>(value) && !isa<Function>(value))
    id = writeConstant(*cast<Constant>(value));
  else
    id = builder.newId();
  return ids[value] = id;
}

IdList ModuleWriter::idsOf(iterator_range<const Use *> values) {
  IdList list;
  for (const Value *value : values)
    list.push_back(idOf(value));
  return list;
}

Id ModuleWriter::constantLike(Type *type, int64_t value) {
  return idOf(type->isFPOrFPVectorTy() ? ConstantFP::get(type, static_cast<double>(value))
                                       : ConstantInt::get(type, value, true, true));
}

Id ModuleWriter::writeConstant(const Constant &constant) {
  Type *type = constant.getType();
  Id typeId = typeOf(type);
  if (isa<UndefValue>(constant) && !target::applies(options.workarounds, "hack-undef"))
    return builder.constant(spv::OpUndef, typeId);
  if (isa<UndefValue>(constant))
    return idOf(Constant::getNullValue(type));
  if (isa<ConstantExpr>(constant) || isa<GlobalValue>(constant)) {
    report("this constant expression is not supported");
    return builder.constant(spv::OpUndef, typeId);
  }
  if (type->isIntegerTy(1))
    return builder.constant(constant.isOneValue() ? spv::OpConstantTrue : spv::OpConstantFalse,
                            typeId);
  if (type->isIntegerTy() || type->isFloatingPointTy()) {
    APInt bits = type->isIntegerTy() ? constant.getUniqueInteger()
                                     : cast<ConstantFP>(constant).getValue().bitcastToAPInt();
    uint64_t value = bits.getLimitedValue();
    if (bits.getBitWidth() <= 32)
      return builder.constant(spv::OpConstant, typeId, {Lo_32(value)});
    return builder.constant(spv::OpConstant, typeId, {Lo_32(value), Hi_32(value)});
  }
  if (constant.isNullValue())
    return builder.constant(spv::OpConstantNull, typeId);
  IdList members;
  // Drivers disagree on undefined parts of a constant.
  while (const Constant *member = constant.getAggregateElement(members.size()))
    members.push_back(
        idOf(isa<UndefValue>(member) ? Constant::getNullValue(member->getType()) : member));
  return builder.constant(spv::OpConstantComposite, typeId, members);
}

Id ModuleWriter::emit(spv::Op opcode, Id type, Operands operands) {
  return builder.addValue(Section::Functions, opcode, type, operands);
}

void ModuleWriter::define(const Value &value, spv::Op opcode, Operands operands) {
  IdList words = {typeOf(typeOfValue(value)), idOf(&value)};
  words.append(operands.begin(), operands.end());
  add(opcode, words);
}

void ModuleWriter::defineExtended(const Value &value, std::string_view set, uint32_t instruction,
                                  Operands operands) {
  IdList words = {builder.importSet(set), instruction};
  words.append(operands.begin(), operands.end());
  define(value, spv::OpExtInst, words);
}

void ModuleWriter::writeInstruction(const Instruction &instruction) {
  current = &instruction;
  writeLine(instruction);
  if (!writeSpecific(instruction))
    writeCommon(instruction);
}

void ModuleWriter::writeFunction(const Function &function) {
  // The workaround "allow-inlining": a Vulkan driver may get a call that stays a call wrong.
  bool staysApart =
      function.hasFnAttribute(Attribute::NoInline) && target::profileOf(options).hasFullCalls;
  uint32_t control = staysApart ? spv::FunctionControlDontInlineMask
                     : function.hasFnAttribute(Attribute::AlwaysInline)
                         ? spv::FunctionControlInlineMask
                         : spv::FunctionControlMaskNone;
  auto *signature = cast<FunctionType>(typeOfValue(function));
  add(spv::OpFunction,
      {typeOf(signature->getReturnType()), idOf(&function), control, typeOf(signature)});
  if (function.hasName())
    builder.name(idOf(&function), function.getName());
  for (const llvm::Argument &parameter : function.args())
    define(parameter, spv::OpFunctionParameter, {});
  auto isVariable = [](const Instruction &instruction) {
    return isa<AllocaInst>(instruction) && cast<AllocaInst>(instruction).isStaticAlloca();
  };
  const DominatorTree dominators =
      debug ? DominatorTree(const_cast<Function &>(function)) : DominatorTree();
  for (const BasicBlock &block : function) {
    add(spv::OpLabel, {idOf(&block)});
    currentLine = nullptr;
    if (block.isEntryBlock()) {
      for (const Instruction &variable : make_filter_range(block, isVariable))
        writeInstruction(variable);
      writeOwnVariables(function);
    }
    if (debug)
      debug->beginBlock();
    if (debug && block.isEntryBlock() && function.getSubprogram())
      debug->beginFunction(*function.getSubprogram());
    for (const Instruction &instruction : block) {
      writeVariableLocations(instruction, dominators);
      if (!isVariable(instruction))
        writeInstruction(instruction);
    }
  }
  add(spv::OpFunctionEnd);
  current = nullptr;
}

void ModuleWriter::report(std::string message) {
  diagnostics.error(current ? ir::locationOf(*current) : SourceLocation{module.getSourceFileName()},
                    std::move(message));
}

void ModuleWriter::reportUnsupported(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  StringRef name = call ? call->getCalledOperand()->getName() : instruction.getOpcodeName();
  diagnostics.error(ir::locationOf(instruction), "'" + name.str() + "' is not supported");
}

spirv::Words ModuleWriter::finish() {
  if (builder.overflowed())
    diagnostics.error({module.getSourceFileName()},
                      "a constant, a switch or a name is too large for a SPIR-V instruction");
  return builder.finish(version);
}

} // namespace clast::writer
