#include "clast/options.h"
#include "compiler/emit/kernel/kernel_writer.h"
#include "compiler/ir/conventions.h"
#include "options/profile.h"
#include "spirv/newer.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

using namespace llvm;

namespace clast::writer {
namespace {

IdList withMemoryOperands(IdList operands, Align alignment, bool isVolatile) {
  operands.push_back(spv::MemoryAccessAlignedMask |
                     (isVolatile ? spv::MemoryAccessVolatileMask : 0U));
  operands.push_back(std::min<uint64_t>(alignment.value(), 1U << 31));
  return operands;
}

uint32_t fastMathModeOf(FastMathFlags flags) {
  return (flags.noNaNs() ? spv::FPFastMathModeNotNaNMask : 0U) |
         (flags.noInfs() ? spv::FPFastMathModeNotInfMask : 0U) |
         (flags.noSignedZeros() ? spv::FPFastMathModeNSZMask : 0U) |
         (flags.allowReciprocal() ? spv::FPFastMathModeAllowRecipMask : 0U) |
         (flags.isFast() ? spv::FPFastMathModeFastMask : 0U);
}

spv::Op addressComparison(CmpInst::Predicate predicate) {
  switch (predicate) {
  case CmpInst::ICMP_EQ: return spv::OpIEqual;
  case CmpInst::ICMP_NE: return spv::OpINotEqual;
  default:
    // SPIR-V orders them as LLVM does, but alternates between unsigned and signed.
    unsigned position = ICmpInst::getUnsignedPredicate(predicate) - CmpInst::ICMP_UGT;
    return static_cast<spv::Op>(spv::OpUGreaterThan + 2 * position + CmpInst::isSigned(predicate));
  }
}

} // namespace

Id KernelWriter::convertPointer(Id pointer, TypedPointerType *from, TypedPointerType *to,
                                Operation apply) {
  SmallVector<std::pair<spv::Op, Type *>, 4> steps;
  auto inSpace = [&](unsigned space) { return TypedPointerType::get(to->getElementType(), space); };
  spv::StorageClass source = storageOf(from);
  spv::StorageClass target = storageOf(to);
  bool isGeneric = source == spv::StorageClassGeneric || target == spv::StorageClassGeneric;
  bool isConstant =
      source == spv::StorageClassUniformConstant || target == spv::StorageClassUniformConstant;
  if (source != target && (isConstant || !isGeneric)) {
    // No instruction does this. Devices keep constants in global memory.
    bool toGeneric = target == spv::StorageClassGeneric;
    steps.emplace_back(spv::OpConvertPtrToU,
                       module.getDataLayout().getIntPtrType(module.getContext()));
    steps.emplace_back(spv::OpConvertUToPtr, toGeneric ? inSpace(ir::Global) : to);
    if (toGeneric)
      steps.emplace_back(spv::OpPtrCastToGeneric, to);
  } else {
    if (typeOf(from->getElementType()) != typeOf(to->getElementType()))
      steps.emplace_back(spv::OpBitcast, inSpace(from->getAddressSpace()));
    if (source != target)
      steps.emplace_back(target == spv::StorageClassGeneric ? spv::OpPtrCastToGeneric
                                                            : spv::OpGenericCastToPtr,
                         to);
  }
  for (auto [index, step] : enumerate(steps))
    pointer = apply(step.first, typeOf(step.second), pointer, index + 1 == steps.size());
  return pointer;
}

void KernelWriter::writePointerCast(const Instruction &cast) {
  const Value *source = cast.getOperand(0);
  Id result = convertPointer(idOf(source), pointerTypeOf(source), pointerTypeOf(&cast),
                             [&](spv::Op opcode, Id type, Id operand, bool isLast) {
                               Id id = isLast ? idOf(&cast) : builder.newId();
                               add(opcode, {type, id, operand});
                               return id;
                             });
  if (result != idOf(&cast))
    define(cast, spv::OpBitcast, {result});
}

/// OpPtrEqual would need SPIR-V 1.4.
void KernelWriter::writePointerComparison(const ICmpInst &comparison) {
  Type *address = module.getDataLayout().getIntPtrType(module.getContext());
  IdList operands = idsOf(comparison.operands());
  for (Id &operand : operands)
    operand = emit(spv::OpConvertPtrToU, typeOf(address), {operand});
  define(comparison, addressComparison(comparison.getPredicate()), operands);
}

Id KernelWriter::builtInVariable(spv::BuiltIn builtIn, Type *type) {
  Id &id = builtIns[builtIn];
  if (id != 0)
    return id;
  if (builtIn >= spv::BuiltInSubgroupEqMask && builtIn <= spv::BuiltInSubgroupLtMask)
    require(spv::CapabilityGroupNonUniformBallot);
  if (const ir::Enumerant *known = ir::findBuiltIn(builtIn); known->name.ends_with("INTEL"))
    require(known->needs, known->name);
  Id pointer = builder.type(spv::OpTypePointer, {spv::StorageClassInput, typeOf(type)});
  id = builder.addValue(Section::Globals, spv::OpVariable, pointer, {spv::StorageClassInput});
  builder.name(id, "__spirv_BuiltIn" + std::string(ir::findBuiltIn(builtIn)->name));
  builder.decorate(id, spv::DecorationBuiltIn, {builtIn});
  builder.decorate(id, spv::DecorationConstant);
  return id;
}

Id KernelWriter::loadPipeStorage(const Value &pointer) {
  const Id type =
      builder.type(spv::OpTypePointer, {storageOf(pointerTypeOf(&pointer)), pipeStorageType()});
  return emit(spv::OpLoad, pipeStorageType(), {emit(spv::OpBitcast, type, {idOf(&pointer)})});
}

void KernelWriter::writeSpirvCall(const CallInst &call, const ir::SpirvFunction &function) {
  const ir::InstructionInfo &info = *function.instruction;
  IdList operands;
  bool fits = function.isOpenclStd ||
              (info.hasType ? !call.getType()->isVoidTy() : !info.hasResult && call.use_empty());
  for (auto [index, argument] : enumerate(call.args())) {
    auto *literal = dyn_cast<ConstantInt>(argument);
    fits &= literal || !info.isLiteral(index);
    operands.push_back(literal && info.isLiteral(index) ? literal->getLimitedValue()
                                                        : idOf(argument));
  }
  if (!function.isOpenclStd && function.opcode() == spv::OpGenericCastToPtrExplicit &&
      call.getType()->isPointerTy()) {
    operands.resize(1);
    operands.push_back(storageOf(pointerTypeOf(&call)));
  }
  if (!function.isOpenclStd && function.opcode() == newer::OpCooperativeMatrixLength && fits &&
      !operands.empty())
    operands[0] = typeOf(call.getArgOperand(0)->getType());
  if (!fits || operands.size() < info.requiredOperands || StringRef(info.name).contains("Constant"))
    return report("the call of '" + call.getCalledFunction()->getName().str() +
                  "' does not fit its instruction");
  if (info.name == "CreatePipeFromPipeStorage" && call.getArgOperand(0)->getType()->isPointerTy())
    operands[0] = loadPipeStorage(*call.getArgOperand(0));
  // The Khronos translator takes this mask for an ID, so one that says nothing is left out.
  if (info.name.starts_with("Predicated") && operands.size() == 4 && operands.back() == 0)
    operands.pop_back();
  requireFor(call, function);
  if (function.isOpenclStd)
    defineExtended(call, "OpenCL.std", info.value, operands);
  else if (info.hasType)
    define(call, function.opcode(), operands);
  else
    return add(function.opcode(), operands);
  const ir::ConversionMode mode = ir::ConversionMode::fromName(function.suffix);
  if (mode.rounding && (info.name == "FDiv" || info.name == "sqrt"))
    requireCapability("RoundedDivideSqrtINTEL");
  else if (!StringRef(info.name).contains("Convert"))
    return;
  if (mode.saturates && !info.name.starts_with("Sat"))
    builder.decorate(idOf(&call), spv::DecorationSaturatedConversion);
  if (mode.rounding)
    builder.decorate(idOf(&call), spv::DecorationFPRoundingMode, {*mode.rounding});
}

void KernelWriter::writeOwnVariables(const Function &function) {
  for (const Instruction &instruction : function.getEntryBlock()) {
    if (ir::sizingOf(instruction) != ir::Sizing::BySpecialization)
      continue;
    const auto &variable = cast<AllocaInst>(instruction);
    const Id array = builder.type(
        spv::OpTypeArray, {typeOf(variable.getAllocatedType()), idOf(variable.getArraySize())});
    specializedArrays[&variable] =
        emit(spv::OpVariable, builder.type(spv::OpTypePointer, {spv::StorageClassFunction, array}),
             {spv::StorageClassFunction});
  }
}

void KernelWriter::writeAlloca(const AllocaInst &variable) {
  const Id array = specializedArrays.lookup(&variable);
  if (array != 0) {
    define(variable, spv::OpBitcast, {array});
  } else if (variable.isStaticAlloca()) {
    define(variable, spv::OpVariable, {spv::StorageClassFunction});
  } else {
    require(spv::CapabilityVariableLengthArrayINTEL);
    define(variable, spv::OpVariableLengthArrayINTEL, {idOf(variable.getArraySize())});
  }
  builder.decorate(array != 0 ? array : idOf(&variable), spv::DecorationAlignment,
                   {static_cast<uint32_t>(variable.getAlign().value())});
}

void KernelWriter::writeIndirectCall(const CallInst &call) {
  require(spv::CapabilityFunctionPointersINTEL);
  IdList operands = {idOf(call.getCalledOperand())};
  operands.append(idsOf(call.args()));
  define(call, spv::OpFunctionPointerCallINTEL, operands);
  for (unsigned index = 0; index < call.arg_size(); ++index)
    if (call.isByValArgument(index))
      builder.decorate(idOf(&call), newer::DecorationArgumentAttribute,
                       {index, spv::FunctionParameterAttributeByVal});
}

bool KernelWriter::writeCall(const CallInst &call) {
  if (!call.getCalledFunction()) {
    writeIndirectCall(call);
    return true;
  }
  if (const auto *copy = dyn_cast<MemCpyInst>(&call)) {
    add(spv::OpCopyMemorySized,
        withMemoryOperands(
            {idOf(copy->getRawDest()), idOf(copy->getRawSource()), idOf(copy->getLength())},
            std::min(copy->getDestAlign().valueOrOne(), copy->getSourceAlign().valueOrOne()),
            copy->isVolatile()));
    return true;
  }
  const Function &callee = *call.getCalledFunction();
  if (!callee.isDeclaration())
    return false;
  if (std::optional<ir::SpirvFunction> function = ir::parseSpirvFunction(callee.getName()))
    writeSpirvCall(call, *function);
  else if (std::optional<ir::SpirvVariable> variable = ir::parseSpirvVariable(callee.getName()))
    define(call, spv::OpLoad, {builtInVariable(variable->builtIn, call.getType())});
  else if (!callee.isIntrinsic() || !isImported(callee))
    return false;
  else
    writeDirectCall(call);
  return true;
}

void KernelWriter::writeLoopMerge(const BasicBlock &header) {
  auto found = loops.find(&header);
  if (found == loops.end())
    return;
  auto [merge, latch, mask, count] = found->second;
  IdList operands = {idOf(merge), idOf(latch), mask};
  if (count != 0 && target::profileOf(options).spirvVersion < spirvVersion(1, 4)) {
    operands.back() = spv::LoopControlUnrollMask;
  } else if (count != 0) {
    require({"", "", spirvVersion(1, 4)}, "a count for unrolling");
    operands.push_back(count);
  }
  add(spv::OpLoopMerge, operands);
}

void KernelWriter::noteFlags(const Instruction &instruction) {
  if (!instruction.isBinaryOp())
    return;
  if (isa<FPMathOperator>(instruction)) {
    if (uint32_t mode = fastMathModeOf(instruction.getFastMathFlags()))
      builder.decorate(idOf(&instruction), spv::DecorationFPFastMathMode, {mode});
  } else if (isa<OverflowingBinaryOperator>(instruction)) {
    if (instruction.hasNoSignedWrap())
      wrapping.emplace_back(idOf(&instruction), spv::DecorationNoSignedWrap);
    if (instruction.hasNoUnsignedWrap())
      wrapping.emplace_back(idOf(&instruction), spv::DecorationNoUnsignedWrap);
  }
}

/// These are only hints, which are not worth a higher version.
void KernelWriter::decorateWrapping() {
  constexpr std::string_view extension = "SPV_KHR_no_integer_wrap_decoration";
  if (version < spirvVersion(1, 4)) {
    if (wrapping.empty() || !target::asksForExtension(options, extension))
      return;
    builder.requireExtension(extension);
  }
  for (auto [id, decoration] : wrapping)
    builder.decorate(id, decoration);
}

bool KernelWriter::writeSpecific(const Instruction &instruction) {
  if (constantInstructions.contains(&instruction))
    return true;
  if (instruction.isTerminator())
    writeLoopMerge(*instruction.getParent());
  noteFlags(instruction);
  if (instruction.hasMetadataOtherThanDebugLoc() && !instruction.getType()->isVoidTy())
    decorateAsListed(instruction, idOf(&instruction));
  if (const auto *variable = dyn_cast<AllocaInst>(&instruction)) {
    writeAlloca(*variable);
  } else if (const auto *load = dyn_cast<LoadInst>(&instruction)) {
    define(instruction, spv::OpLoad,
           withMemoryOperands(idsOf(load->operands()), load->getAlign(), load->isVolatile()));
  } else if (const auto *store = dyn_cast<StoreInst>(&instruction)) {
    add(spv::OpStore,
        withMemoryOperands({idOf(store->getPointerOperand()), idOf(store->getValueOperand())},
                           store->getAlign(), store->isVolatile()));
  } else if (const auto *address = dyn_cast<GetElementPtrInst>(&instruction)) {
    define(instruction,
           address->isInBounds() ? spv::OpInBoundsPtrAccessChain : spv::OpPtrAccessChain,
           idsOf(address->operands()));
  } else if (isa<PtrToIntInst, IntToPtrInst>(instruction)) {
    define(instruction,
           isa<PtrToIntInst>(instruction) ? spv::OpConvertPtrToU : spv::OpConvertUToPtr,
           idsOf(instruction.operands()));
  } else if (isa<CastInst>(instruction) && instruction.getType()->isPointerTy()) {
    writePointerCast(instruction);
  } else if (isa<ICmpInst>(instruction) && instruction.getOperand(0)->getType()->isPointerTy()) {
    writePointerComparison(cast<ICmpInst>(instruction));
  } else {
    return isa<CallInst>(instruction) && writeCall(cast<CallInst>(instruction));
  }
  return true;
}

} // namespace clast::writer
