#include "clast/options.h"
#include "compiler/ir/enumerations.h"
#include "compiler/ir/matrices.h"
#include "compiler/ir/types.h"
#include "compiler/lower/builtins/builtins.h"
#include "compiler/lower/builtins/from_spirv/spirv_call.h"
#include "options/profile.h"

#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace clast::builtins {
namespace {

Value *castGeneric(const SpirvCall &call) {
  if (!call.takes("p") || !call.resultType->isPointerTy())
    return nullptr;
  unsigned space = call.resultType->getPointerAddressSpace();
  if (call.opcode() != spv::OpGenericCastToPtrExplicit)
    return call.builder.CreateAddrSpaceCast(call[0], call.resultType);
  StringRef name = space == ir::Global  ? "__to_global"
                   : space == ir::Local ? "__to_local"
                                        : "__to_private";
  return ir::emitCall(call.builder, name, call.resultType, {call[0]});
}

Value *specConstant(const SpirvCall &call, const Options &options) {
  std::optional<uint64_t> id = call.constant(0);
  Type *type = call.resultType;
  if (!id || call.operands.size() != 2 || !(type->isIntegerTy() || type->isFloatingPointTy()))
    return nullptr;
  auto chosen = options.spirv.specConstants.find(*id);
  if (chosen == options.spirv.specConstants.end())
    return call[1];
  APInt bits = APInt(64, chosen->second).zextOrTrunc(type->getScalarSizeInBits());
  return call.builder.CreateBitCast(call.builder.getInt(bits), type);
}

Value *construct(const SpirvCall &call) {
  Value *result = PoisonValue::get(call.resultType);
  for (auto [index, member] : enumerate(call.operands)) {
    if (GetElementPtrInst::getTypeAtIndex(call.resultType, index) != member->getType())
      return nullptr;
    result = call.resultType->isVectorTy() ? call.builder.CreateInsertElement(result, member, index)
                                           : call.builder.CreateInsertValue(result, member, index);
  }
  return result;
}

/// A load or a store in a block of its own. Memory operands may follow the three others.
Value *accessIf(const SpirvCall &call, bool stores) {
  Value *condition = call[stores ? 2 : 1];
  Value *data = call[stores ? 1 : 2];
  if (!call.takes("p") || !condition->getType()->isIntegerTy(1) ||
      call.resultType != (stores ? call.builder.getVoidTy() : data->getType()))
    return nullptr;
  const bool isVolatile = (call.constant(3).value_or(0) & spv::MemoryAccessVolatileMask) != 0;
  const uint32_t bytes = call.constant(3).value_or(0) & spv::MemoryAccessAlignedMask
                             ? call.constant(4).value_or(0)
                             : 0;
  const MaybeAlign alignment(isPowerOf2_32(bytes) ? bytes : 0);
  const BasicBlock::iterator place = call.builder.GetInsertPoint();
  BasicBlock *before = place->getParent();
  IRBuilder<> guarded(SplitBlockAndInsertIfThen(condition, place, false));
  if (stores)
    return guarded.CreateAlignedStore(data, call[0], alignment, isVolatile);
  PHINode *result = IRBuilder<>(&*place).CreatePHI(data->getType(), 2);
  result->addIncoming(guarded.CreateAlignedLoad(data->getType(), call[0], alignment, isVolatile),
                      guarded.GetInsertBlock());
  result->addIncoming(data, before);
  call.builder.SetInsertPoint(&*place);
  return result;
}

Value *rewrite(const SpirvCall &call, const Options &options) {
  if (call.isOpenclStd)
    return rewriteOpenclStd(call);
  if (call.name().starts_with("Predicated"))
    return accessIf(call, call.name().contains("Store"));
  IRBuilderBase &builder = call.builder;
  switch (call.opcode()) {
  case spv::OpPtrCastToGeneric:
  case spv::OpGenericCastToPtr:
  case spv::OpGenericCastToPtrExplicit: return castGeneric(call);
  case spv::OpGenericPtrMemSemantics:
    return ir::semanticsOf(builder, builder.getInt32(ir::Relaxed),
                           call.call("get_fence", {call[0]}, builder.getInt32Ty()));
  case spv::OpSpecConstant: return specConstant(call, options);
  case spv::OpSpecConstantComposite:
  case spv::OpCompositeConstruct: return call.resultType->isSized() ? construct(call) : nullptr;
  case spv::OpVectorExtractDynamic:
    return ExtractElementInst::isValidOperands(call[0], call[1])
               ? builder.CreateExtractElement(call[0], call[1])
               : nullptr;
  case spv::OpVectorInsertDynamic:
    return InsertElementInst::isValidOperands(call[0], call[1], call[2])
               ? builder.CreateInsertElement(call[0], call[1], call[2])
               : nullptr;
  default: break;
  }
  for (auto rule : {rewriteRegular, rewriteArithmetic, rewriteSynchronization,
                    rewriteGroupOperation, rewriteImageOperation})
    if (Value *result = rule(call))
      return result;
  return nullptr;
}

void rewriteCall(CallInst &call, const ir::SpirvFunction &function,
                 ArrayRef<ir::MangledType> parameters, const Options &options) {
  Type *returned = call.arg_empty() ? nullptr : call.getParamStructRetType(0);
  SmallVector<Value *> operands(drop_begin(call.args(), returned ? 1 : 0));
  // SYCL leaves out the storage class, which the result's type gives.
  if (operands.size() < function.instruction->requiredOperands &&
      function.opcode() != spv::OpGenericCastToPtrExplicit)
    return;
  IRBuilder<> builder(&call);
  Type *type = returned ? returned : call.getType();
  Value *result =
      rewrite({function, builder, type, operands,
               parameters.size() == operands.size() ? parameters : decltype(parameters)(),
               target::profileOf(options)},
              options);
  if (!result || (!type->isVoidTy() && result->getType() != type))
    return;
  if (returned)
    builder.CreateAlignedStore(result, call.getArgOperand(0), call.getParamAlign(0));
  ir::replaceCall(call, result);
}

} // namespace

std::optional<uint64_t> SpirvCall::constant(size_t index) const {
  auto *value = index < operands.size() ? dyn_cast<ConstantInt>(operands[index]) : nullptr;
  return value ? std::optional(value->getLimitedValue()) : std::nullopt;
}

bool SpirvCall::takes(StringRef classes) const { return ir::hasClasses(operands, classes); }

Value *SpirvCall::call(const Twine &builtin, ArrayRef<ir::TypedArgument> arguments,
                       Type *result) const {
  return ir::emitOverloadedCall(builder, builtin.str(), result ? result : resultType, arguments);
}

Value *SpirvCall::truth(Value *condition) const {
  if (!resultType->isIntOrIntVectorTy() ||
      resultType->getWithNewBitWidth(1) != condition->getType())
    return nullptr;
  return builder.CreateZExt(condition, resultType);
}

void readSpirvCalls(Module &module, const Options &options) {
  SmallVector<Function *> declarations;
  for (Function &function : module) {
    std::optional<ir::SpirvFunction> name = ir::parseSpirvFunction(function.getName());
    if (!name || !function.isDeclaration() || ir::passesMatrices(function))
      continue;
    declarations.push_back(&function);
    std::optional<ir::MangledName> mangled = ir::demangle(function.getName());
    for (CallInst *call : ir::callsTo(function))
      rewriteCall(*call, *name,
                  mangled ? ArrayRef(mangled->parameters) : ArrayRef<ir::MangledType>(), options);
  }
  for (Function *function : declarations) {
    // These have become part of the reads that used them.
    if (ir::baseName(function->getName()) == "__spirv_SampledImage")
      for (CallInst *call : ir::callsTo(*function))
        if (call->use_empty())
          call->eraseFromParent();
    if (function->use_empty())
      function->eraseFromParent();
  }
}

} // namespace clast::builtins
