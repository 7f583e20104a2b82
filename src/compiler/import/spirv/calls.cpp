#include "compiler/ir/calls.h"
#include "compiler/import/spirv/state.h"
#include "compiler/ir/types.h"
#include "spirv/newer.h"

#include <llvm/IR/InlineAsm.h>
#include <spirv/unified1/OpenCL.std.h>

using namespace llvm;

namespace clast::reader {
namespace {

ir::TypedArgument typedArgument(State &state, Id id) {
  // The kernel of a block, for device-side enqueue.
  if (state.index.definition(id).opcode == spv::OpFunction)
    return state.lookup(id);
  Value *value = state.value(id);
  if (!value->getType()->isPointerTy() || state.isUntyped(id))
    return value;
  return {value, ir::mangledTypeOf(state.pointeeOfValue(id))
                     .pointerIn(value->getType()->getPointerAddressSpace())};
}

Value *emitInstruction(State &state, const Op &op, const std::string &name,
                       const ir::InstructionInfo &info, Words operands) {
  require(operands.size() >= info.requiredOperands, "an operand is missing");
  SmallVector<ir::TypedArgument, 4> arguments;
  for (auto [index, word] : enumerate(operands))
    arguments.push_back(info.isLiteral(index) ? state.builder.getInt32(word)
                                              : typedArgument(state, word));
  bool isVoid = op.type == 0 || state.type(op.type)->isVoidTy();
  Type *result = isVoid ? state.builder.getVoidTy() : state.sizedType(op.type);
  return ir::emitOverloadedCall(state.builder, name, result, arguments);
}

/// For instructions whose operands do not tell the result's type.
std::string resultSuffix(State &state, const Op &op, bool isSigned = true) {
  return "_R" + ir::nameOfType(state.type(op.type), isSigned);
}

Value *readPrintf(State &state, const Op &op) {
  SmallVector<Value *> arguments = {state.pointer(op[2])};
  for (Id id : op.from(3)) {
    Value *argument = state.value(id);
    // C promotes these, and SPIR-V does not insist on it.
    if (argument->getType()->isIntegerTy() && argument->getType()->getIntegerBitWidth() < 32)
      argument = state.builder.CreateZExt(argument, state.builder.getInt32Ty());
    arguments.push_back(argument);
  }
  auto *type = FunctionType::get(state.builder.getInt32Ty(), {arguments[0]->getType()}, true);
  return ir::emitCall(state.builder, ir::declare(state.module, "printf", type), arguments);
}

std::string conversionSuffix(State &state, const Op &op) {
  bool isUnsigned = op.opcode == spv::OpUConvert || op.info->name.ends_with("ToU");
  return resultSuffix(state, op, !isUnsigned) + conversionModeOf(state.index, op).suffix();
}

Value *readExtended(State &state, const Op &op) {
  const ir::InstructionInfo *info = ir::findOpenclInstruction(op[1]);
  require(info != nullptr, "an instruction of OpenCL.std is unknown");
  if (op[1] == OpenCLLIB::Printf)
    return readPrintf(state, op);
  std::string name = "__spirv_ocl_" + std::string(info->name);
  if (info->name.starts_with("vload"))
    name += resultSuffix(state, op);
  if (isRoundedDivideOrRoot(state.index, op))
    name += conversionSuffix(state, op);
  return emitInstruction(state, op, name, *info, op.from(2));
}

Value *readAssemblyCall(State &state, const Op &op) {
  const Op &assembly = state.index.definition(op[0]);
  require(assembly.opcode == spv::OpAsmINTEL, "inline assembly is expected");
  const std::string text = spirv::readString(assembly.from(2));
  const size_t next = 2 + text.size() / sizeof(uint32_t) + 1;
  require(next < assembly.size(), "an operand is missing");
  const std::string constraints = spirv::readString(assembly.from(next));
  SmallVector<Value *> arguments;
  SmallVector<Type *> types;
  for (Id id : op.from(1))
    types.push_back(arguments.emplace_back(state.value(id))->getType());
  Type *result = state.type(op.type)->isVoidTy() ? state.type(op.type) : state.sizedType(op.type);
  auto *type = FunctionType::get(result, types, false);
  require(!errorToBool(InlineAsm::verify(type, constraints)),
          "the constraints of inline assembly do not fit its call");
  InlineAsm *callee =
      InlineAsm::get(type, text, constraints,
                     state.index.isDecorated(assembly.result, spv::DecorationSideEffectsINTEL));
  CallInst *call = state.builder.CreateCall(callee, arguments);
  unsigned index = 0;
  for (const InlineAsm::ConstraintInfo &constraint : callee->ParseConstraints()) {
    if (!constraint.hasArg())
      continue;
    if (constraint.isIndirect)
      call->addParamAttr(index, Attribute::get(state.context, Attribute::ElementType,
                                               state.pointeeOfValue(op[index + 1])));
    ++index;
  }
  return call;
}

std::string suffixOf(State &state, const Op &op) {
  StringRef name = op.info->name;
  if (op.opcode == spv::OpGenericCastToPtrExplicit)
    return op[1] == spv::StorageClassCrossWorkgroup ? "_ToGlobal"
           : op[1] == spv::StorageClassWorkgroup    ? "_ToLocal"
                                                    : "_ToPrivate";
  if (name.contains("Convert") || isRoundedDivideOrRoot(state.index, op))
    return conversionSuffix(state, op);
  bool isOpen = is_contained({spv::OpImageRead, spv::OpImageSampleExplicitLod,
                              spv::OpImageQuerySize, spv::OpImageQuerySizeLod, spv::OpReadClockKHR},
                             op.opcode) ||
                name.contains("BlockRead") || (name.contains("Dot") && op.opcode != spv::OpDot);
  return isOpen ? resultSuffix(state, op) : "";
}

/// Whether an instruction only calculates, or acts on memory or among work-items.
bool canBeCalled(const Op &op) {
  StringRef name = op.info->name;
  if (op.info->hasType)
    return op.opcode != spv::OpFunction && op.opcode != spv::OpFunctionParameter &&
           !name.contains("Constant");
  return !op.info->hasResult && any_of(std::array{"Atomic", "Barrier", "Event", "Pipe", "Write",
                                                  "Store", "Load", "Prefetch"},
                                       [&](const char *word) { return name.contains(word); });
}

/// Small floats are integers in IR, so an instruction that calculates would lose their meaning.
void checkSmallFloats(const Index &index, const Op &op) {
  if (any_of(std::array{"Load", "Store", "Construct", "Bitcast", "Dynamic", "Prefetch", "Length"},
             [&](const char *word) { return StringRef(op.info->name).contains(word); }))
    return;
  SmallVector<Id> types = {op.type};
  for (auto [position, word] : enumerate(op.operands))
    if (!op.info->isLiteral(position))
      types.push_back(index.definition(word).type);
  for (Id type : types)
    if (const ir::SmallFloat *small = type != 0 ? index.smallFloatOf(type) : nullptr)
      throw Refusal("this instruction is not supported on " + std::string(small->name) + " floats");
}

} // namespace

ir::ConversionMode conversionModeOf(const Index &index, const Op &op) {
  ir::ConversionMode mode = {index.isDecorated(op.result, spv::DecorationSaturatedConversion)};
  if (std::optional<uint32_t> rounding =
          index.decoration(op.result, spv::DecorationFPRoundingMode)) {
    require(*rounding <= spv::FPRoundingModeRTN, "a rounding mode is unknown");
    mode.rounding = static_cast<spv::FPRoundingMode>(*rounding);
  }
  return mode;
}

bool isRoundedDivideOrRoot(const Index &index, const Op &op) {
  if (op.opcode != spv::OpFDiv && (op.opcode != spv::OpExtInst || op[1] != OpenCLLIB::Sqrt))
    return false;
  const std::optional<spv::FPRoundingMode> rounding = conversionModeOf(index, op).rounding;
  return rounding &&
         (rounding != spv::FPRoundingModeRTE ||
          is_contained(index.capabilities, ir::findCapability("RoundedDivideSqrtINTEL")->value));
}

Value *readAsCall(State &state, const Op &op) {
  if (op.opcode == spv::OpExtInst)
    return readExtended(state, op);
  if (op.opcode == spv::OpAsmCallINTEL)
    return readAssemblyCall(state, op);
  if (op.opcode == spv::OpAssumeTrueKHR)
    return state.builder.CreateAssumption(state.value(op[0], state.builder.getInt1Ty()));
  if (op.opcode == spv::OpExpectKHR) {
    Value *value = state.value(op[0]);
    if (!value->getType()->isIntegerTy())
      return value;
    return state.builder.CreateIntrinsic(Intrinsic::expect, {value->getType()},
                                         {value, state.value(op[1], value->getType())});
  }
  if (op.opcode == newer::OpCooperativeMatrixLength) {
    // The operand is a type, but the Khronos translator also writes a value.
    const Id typeOfValue = state.index.definition(op[0]).type;
    return ir::emitOverloadedCall(
        state.builder, "__spirv_CooperativeMatrixLengthKHR", state.sizedType(op.type),
        {PoisonValue::get(state.sizedType(typeOfValue != 0 ? typeOfValue : op[0]))});
  }
  if (!canBeCalled(op))
    throw Refusal("this instruction is not supported in a function");
  checkSmallFloats(state.index, op);
  return emitInstruction(state, op, "__spirv_" + std::string(op.info->name) + suffixOf(state, op),
                         *op.info, op.operands);
}

} // namespace clast::reader
