#include "clast/options.h"
#include "compiler/ir/branches.h"
#include "compiler/ir/calls.h"
#include "compiler/ir/matrices.h"
#include "compiler/ir/primitives.h"
#include "compiler/lower/vulkan/faults.h"
#include "compiler/lower/vulkan/matrices/matrices.h"
#include "spirv/newer.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/KnownBits.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

/// The operands of OpTypeCooperativeMatrixKHR after its component.
enum Parameter { Scope, Rows, Columns };
enum Layout { RowMajor, ColumnMajor };

/// Vulkan wants a matrix and its stride aligned to this, or to a row if that is shorter.
constexpr uint64_t widestAlignment = 16;
/// The signs of the four matrices, and saturation. Intel's further bits reinterpret components.
constexpr uint64_t productOperands = 0x1f;

/// An operation's result, or else why there is none.
struct Lowered {
  Value *result = nullptr;
  const char *problem = nullptr;
};

Value *emit(IRBuilderBase &builder, spv::Op opcode, Type *type, ArrayRef<Value *> operands,
            uint32_t literals = 0) {
  return ir::emitSpirvOp(builder, opcode, type, operands, ir::Effects::Convergent, literals);
}

Lowered lowerAccess(IRBuilderBase &builder, CallInst &call, spv::Op opcode) {
  const bool stores = opcode == newer::OpCooperativeMatrixStore;
  const SmallVector<Value *> operands(call.args());
  TargetExtType *matrix = ir::asMatrix(stores ? operands[1]->getType() : call.getType());
  if (!matrix || !ir::hasClasses(operands, stores ? "p.uu" : "puu"))
    return {nullptr, "needs a pointer, a layout and a stride"};
  const auto *layout = dyn_cast<ConstantInt>(operands[stores ? 2 : 1]);
  if (!layout || layout->getLimitedValue() > ColumnMajor)
    return {nullptr, "needs a constant layout, by rows or by columns"};
  if (const size_t access = stores ? 4 : 3; access < operands.size())
    if (const auto *mask = dyn_cast<ConstantInt>(operands[access]);
        !mask || (mask->getLimitedValue() & spv::MemoryAccessVolatileMask))
      return {nullptr, "cannot be volatile"};
  const uint64_t rowBytes = uint64_t{matrix->getIntParameter(layout->isZero() ? Columns : Rows)} *
                            matrix->getTypeParameter(0)->getPrimitiveSizeInBits() / 8;
  if (rowBytes % 4 != 0)
    return {nullptr, "needs rows of whole 32-bit words"};
  const Align alignment(MinAlign(rowBytes, widestAlignment));
  Type *word = builder.getInt32Ty();
  Type *probe = alignment == 4 ? word : FixedVectorType::get(word, alignment.value() / 4);

  Value *stride = builder.CreateMul(
      builder.CreateZExtOrTrunc(operands[stores ? 3 : 2], word),
      builder.getInt32(call.getDataLayout().getTypeAllocSize(ir::strideUnitOf(call))));
  stride = emitAlignedForMatrix(builder, stride, alignment);
  Value *order = builder.getInt32(layout->getZExtValue());
  if (stores)
    return {builder.CreateAlignedStore(emit(builder, opcode, probe, {operands[1], order, stride}),
                                       operands[0], alignment)};
  Value *first = builder.CreateAlignedLoad(probe, operands[0], alignment);
  return {emit(builder, opcode, matrix, {first, order, stride})};
}

Lowered lowerProduct(IRBuilderBase &builder, CallInst &call) {
  SmallVector<Value *> operands(call.args());
  const auto *flags =
      operands.size() > 3 ? dyn_cast<ConstantInt>(operands[3]) : builder.getInt32(0);
  if (!flags || flags->getLimitedValue() > productOperands)
    return {nullptr, "has operands that Vulkan lacks, such as those for TF32 and bfloat16"};
  operands.resize(3);
  if (!flags->isZero())
    operands.push_back(builder.getInt32(flags->getZExtValue()));
  return {emit(builder, newer::OpCooperativeMatrixMulAdd, call.getType(), operands, 1U << 3)};
}

Lowered lower(IRBuilderBase &builder, CallInst &call, const ir::SpirvFunction &function) {
  const spv::Op opcode = function.opcode();
  SmallVector<Value *> operands(call.args());
  if (function.isOpenclStd || operands.size() < function.instruction->requiredOperands)
    return {nullptr, "is not supported on matrices"};
  if (opcode == newer::OpCooperativeMatrixLoad || opcode == newer::OpCooperativeMatrixStore)
    return lowerAccess(builder, call, opcode);
  if (opcode == newer::OpCooperativeMatrixMulAdd)
    return lowerProduct(builder, call);
  if (opcode == newer::OpCooperativeMatrixLength && call.getType()->isIntegerTy()) {
    Value *length =
        emit(builder, opcode, builder.getInt32Ty(), PoisonValue::get(operands[0]->getType()));
    return {builder.CreateZExtOrTrunc(length, call.getType())};
  }
  if (opcode == spv::OpVectorExtractDynamic || opcode == spv::OpVectorInsertDynamic) {
    operands.back() = builder.CreateZExtOrTrunc(operands.back(), builder.getInt32Ty());
    return {emit(builder, opcode, call.getType(), operands)};
  }
  const bool converts = opcode >= spv::OpConvertFToU && opcode <= spv::OpFConvert;
  if (converts && !ir::ConversionMode::fromName(function.suffix).suffix().empty())
    return {nullptr, "cannot saturate or choose its rounding on matrices"};
  if (converts || (opcode >= spv::OpSNegate && opcode <= spv::OpFDiv) ||
      is_contained({spv::OpBitcast, spv::OpMatrixTimesScalar, spv::OpCompositeConstruct}, opcode))
    return {emit(builder, opcode, call.getType(), operands)};
  return {nullptr, "is not supported on matrices"};
}

const char *problemWithTypes(const Function &declaration, const Options &options) {
  if (!options.device.cooperativeMatrices)
    return "needs cooperative matrices, which the device lacks (--features=+cooperative-matrices)";
  for (Type *type : declaration.getFunctionType()->subtypes())
    if (const TargetExtType *matrix = ir::asMatrix(type);
        matrix && matrix->getIntParameter(Scope) != spv::ScopeSubgroup)
      return "needs matrices that belong to a subgroup";
  return nullptr;
}

/// SPIR-V cannot select a matrix.
void branchForSelects(Function &function) {
  SmallVector<SelectInst *> selects;
  for (Instruction &instruction : instructions(function))
    if (isa<SelectInst>(instruction) && ir::asMatrix(instruction.getType()))
      selects.push_back(cast<SelectInst>(&instruction));
  for (SelectInst *select : selects)
    ir::replaceWithBranch(*select);
}

} // namespace

Value *emitAlignedForMatrix(IRBuilderBase &builder, Value *offset, Align alignment) {
  const DataLayout &layout = builder.GetInsertBlock()->getDataLayout();
  if (computeKnownBits(offset, layout).countMinTrailingZeros() >= Log2(alignment))
    return offset;
  Value *excess = builder.CreateAnd(offset, alignment.value() - 1);
  ir::emitIf(builder, builder.CreateIsNotNull(excess),
             [&] { emitFault(builder, LaunchFault::UnfitMatrix); });
  return builder.CreateSub(offset, excess);
}

CallInst *matrixAccessOf(Instruction &probe) {
  const bool stores = isa<StoreInst>(probe);
  Value *partner = stores                                      ? probe.getOperand(0)
                   : isa<LoadInst>(probe) && probe.hasOneUse() ? probe.user_back()
                                                               : nullptr;
  const std::optional<ir::PrimitiveCall> what = partner ? ir::asPrimitive(*partner) : std::nullopt;
  return what && what->primitive == ir::Primitive::SpirvOp &&
                 what->code ==
                     (stores ? newer::OpCooperativeMatrixStore : newer::OpCooperativeMatrixLoad)
             ? cast<CallInst>(partner)
             : nullptr;
}

Value *emitMatrixAccess(IRBuilderBase &builder, CallInst &access, Value *address, Type *element) {
  const auto opcode = static_cast<spv::Op>(ir::asPrimitive(access)->code);
  const bool stores = opcode == newer::OpCooperativeMatrixStore;
  SmallVector<Value *> operands = {address, PoisonValue::get(element)};
  if (stores)
    operands.push_back(access.getArgOperand(0));
  operands.push_back(access.getArgOperand(1));
  operands.push_back(
      builder.CreateLShr(access.getArgOperand(2), Log2_32(element->getPrimitiveSizeInBits() / 8)));
  return ir::emitSpirvOp(builder, opcode, stores ? builder.getVoidTy() : access.getType(), operands,
                         ir::Effects::Barrier);
}

void lowerMatrices(Module &module, const Options &options, Diagnostics &diagnostics) {
  if (!ir::usesMatrices(module))
    return;
  for_each(module, branchForSelects);
  for (Function &declaration : make_early_inc_range(module)) {
    const std::optional<ir::SpirvFunction> function = ir::parseSpirvFunction(declaration.getName());
    if (!function || !declaration.isDeclaration())
      continue;
    const bool isHint = function->instruction->name == "CooperativeMatrixPrefetchINTEL";
    if (!isHint && !ir::passesMatrices(declaration))
      continue;
    const SmallVector<CallInst *> calls = ir::callsTo(declaration);
    for (CallInst *call : reverse(calls)) {
      IRBuilder<> builder(call);
      Lowered lowered = {nullptr, problemWithTypes(declaration, options)};
      if (!lowered.problem && !isHint)
        lowered = lower(builder, *call, *function);
      if (lowered.problem)
        return diagnostics.error(ir::locationOf(*call),
                                 "Op" + std::string(function->instruction->name) + " " +
                                     lowered.problem);
      ir::replaceCall(*call, lowered.result);
    }
  }
}

} // namespace clast::vulkan
