#include "compiler/ir/types.h"
#include "compiler/lower/builtins/to_spirv/instructions.h"

using namespace llvm;

namespace clast::builtins {
namespace {

/// In OpenCL.std's names for the vload and vstore families, `n` is the length and `_r` a mode. A
/// single half has no aligned form.
Value *accessVector(Call &call, const Type *data, StringRef single, const Operands &operands) {
  const StringRef stem = call.builtin.form.name;
  if (!data->isVectorTy() && !stem.ends_with("half"))
    return nullptr;
  const std::string name = (data->isVectorTy() ? stem.str() + "n" : single.str()) +
                           (call.variant.conversion.rounding ? "_r" : "");
  return emitExtended(call, name, call.resultType(), operands);
}

} // namespace

Value *writeConvert(Call &call) {
  Type *from = call[0]->getType();
  Type *to = call.resultType();
  if (ir::typeFromName(call.getContext(), call.variant.text) != to)
    return nullptr;
  ir::ConversionMode mode = call.variant.conversion;
  bool fromSigned = call.isSigned();
  bool toSigned = !call.variant.text.starts_with("u");
  auto emit = [&](spv::Op opcode) {
    return emitInstruction(call, opcode, to, {call[0]}, mode.suffix());
  };
  if (from->isFPOrFPVectorTy() && to->isFPOrFPVectorTy()) {
    bool widens = from->getScalarSizeInBits() <= to->getScalarSizeInBits();
    return widens ? call.CreateFPExt(call[0], to) : emit(spv::OpFConvert);
  }
  if (from->isFPOrFPVectorTy())
    return emit(toSigned ? spv::OpConvertFToS : spv::OpConvertFToU);
  if (to->isFPOrFPVectorTy())
    return emit(fromSigned ? spv::OpConvertSToF : spv::OpConvertUToF);
  bool narrows = from->getScalarSizeInBits() > to->getScalarSizeInBits();
  if (!mode.saturates || (fromSigned == toSigned && !narrows))
    return call.CreateIntCast(call[0], to, fromSigned);
  mode = {fromSigned == toSigned};
  if (fromSigned == toSigned)
    return emit(fromSigned ? spv::OpSConvert : spv::OpUConvert);
  return emit(fromSigned ? spv::OpSatConvertSToU : spv::OpSatConvertUToS);
}

Value *writeVectorLoad(Call &call) {
  Operands operands = operandsOf(call);
  if (call.resultType()->isVectorTy())
    operands.emplace_back(call.getInt32(laneCount(call.resultType())));
  return accessVector(call, call.resultType(), "vload_half", operands);
}

Value *writeVectorStore(Call &call) {
  Operands operands = operandsOf(call);
  if (const std::optional<spv::FPRoundingMode> rounding = call.variant.conversion.rounding)
    operands.emplace_back(call.getInt32(*rounding));
  return accessVector(call, call[0]->getType(), "vstore_half", operands);
}

Value *writeDot(Call &call) {
  return call[0]->getType()->isVectorTy() ? writeInstruction(call)
                                          : call.CreateFMul(call[0], call[1]);
}

Value *writeAnyOrAll(Call &call) {
  Value *signs = call.CreateIsNeg(call[0]);
  if (signs->getType()->isVectorTy())
    signs = emitInstruction(call, static_cast<spv::Op>(call.builtin.form.number), call.getInt1Ty(),
                            {signs});
  return truth(call, signs);
}

} // namespace clast::builtins
