#include "compiler/import/dialect/types.h"
#include "compiler/lower/kernel/builtins/builtin.h"

using namespace llvm;

namespace clast::kernel {
namespace {

Value *convert(Builtin &builtin, StringRef target) {
  Type *from = builtin[0]->getType();
  Type *to = builtin.resultType;
  dialect::ConversionMode mode = dialect::ConversionMode::fromName(target);
  bool fromSigned = builtin.isSigned();
  bool toSigned = !target.starts_with("u");
  auto emit = [&](spv::Op opcode) {
    return builtin.instruction(opcode, to, {builtin[0]}, mode.suffix());
  };
  if (from->isFPOrFPVectorTy() && to->isFPOrFPVectorTy()) {
    bool widens = from->getScalarSizeInBits() <= to->getScalarSizeInBits();
    return widens ? builtin.CreateFPExt(builtin[0], to) : emit(spv::OpFConvert);
  }
  if (from->isFPOrFPVectorTy())
    return emit(toSigned ? spv::OpConvertFToS : spv::OpConvertFToU);
  if (to->isFPOrFPVectorTy())
    return emit(fromSigned ? spv::OpConvertSToF : spv::OpConvertUToF);
  bool narrows = from->getScalarSizeInBits() > to->getScalarSizeInBits();
  if (!mode.saturates || (fromSigned == toSigned && !narrows))
    return builtin.CreateIntCast(builtin[0], to, fromSigned);
  mode = {fromSigned == toSigned};
  if (fromSigned == toSigned)
    return emit(fromSigned ? spv::OpSConvert : spv::OpUConvert);
  return emit(fromSigned ? spv::OpSatConvertSToU : spv::OpSatConvertUToS);
}

/// In OpenCL.std's names for the vload and vstore families, `n` is the length and `_r` a mode.
Value *vectorAccess(Builtin &builtin) {
  bool stores = builtin.name.starts_with("vstore");
  if (!builtin.takes(stores ? ".up" : "up"))
    return nullptr;
  auto *vector = dyn_cast<FixedVectorType>(stores ? builtin[0]->getType() : builtin.resultType);
  std::optional<spv::FPRoundingMode> rounding =
      dialect::ConversionMode::fromName(builtin.name).rounding;
  std::string name = stores ? "vstore" : "vload";
  if (builtin.name.contains("half"))
    name += vector && builtin.name.contains("a_half") ? "a_half" : "_half";
  name.append(vector ? "n" : "").append(rounding ? "_r" : "");
  Arguments operands = builtin.arguments();
  if (vector && !stores)
    operands.emplace_back(builtin.getInt32(vector->getNumElements()));
  if (rounding)
    operands.emplace_back(builtin.getInt32(*rounding));
  return dialect::findOpenclInstruction(name) ? builtin.extended(name, builtin.resultType, operands)
                                              : nullptr;
}

Value *relation(Builtin &builtin) {
  if (builtin.takes("ff"))
    for (const dialect::FloatComparison &comparison : dialect::floatComparisons())
      if (builtin.name == comparison.name)
        return builtin.truth(builtin.CreateFCmp(comparison.predicate, builtin[0], builtin[1]));
  if (builtin.takes("f"))
    for (const dialect::FloatTest &test : dialect::floatTests())
      if (builtin.name == test.name)
        return builtin.truth(builtin.instruction(
            test.opcode, CmpInst::makeCmpResultType(builtin[0]->getType()), {builtin[0]}));
  if (!builtin.takes("i") || (builtin.name != "any" && builtin.name != "all"))
    return nullptr;
  Value *signs = builtin.CreateIsNeg(builtin[0]);
  if (signs->getType()->isVectorTy())
    signs = builtin.instruction(builtin.name == "any" ? spv::OpAny : spv::OpAll,
                                builtin.getInt1Ty(), {signs});
  return builtin.truth(signs);
}

/// OpenCL.std has a name for each of the types that OpenCL C overloads on.
const dialect::InstructionInfo *findCounterpart(const Builtin &builtin) {
  StringRef name = builtin.name;
  if (name.starts_with("s_") || name.starts_with("u_"))
    return nullptr;
  Type *first = builtin[0]->getType();
  if (first->isFPOrFPVectorTy())
    for (auto [extended, source] : dialect::renamedFloatFunctions())
      if (name == source)
        name = extended;
  if (const dialect::InstructionInfo *same = dialect::findOpenclInstruction(name))
    return same;
  if (!first->isIntOrIntVectorTy())
    return nullptr;
  return dialect::findOpenclInstruction((builtin.isSigned() ? "s_" : "u_") + name.str());
}

Value *extendedInstruction(Builtin &builtin) {
  const dialect::InstructionInfo *info = findCounterpart(builtin);
  if (!info || info->requiredOperands != builtin.size() ||
      any_of(builtin.parameters, [](const ir::MangledType &type) { return !type.name.empty(); }))
    return nullptr;
  Arguments operands = builtin.arguments();
  for (TypedArgument &operand : operands)
    if (Value *splat = builtin.splatLike(operand.value, builtin.resultType); splat != operand.value)
      operand = splat;
  return builtin.extended(info->name, builtin.resultType, operands);
}

} // namespace

Value *lowerArithmetic(Builtin &builtin) {
  StringRef name = builtin.name;
  if (builtin.size() == 0)
    return nullptr;
  if (name.consume_front("convert_") && (builtin.takes("i") || builtin.takes("f")) &&
      dialect::typeFromName(builtin.getContext(), name.split('_').first) == builtin.resultType)
    return convert(builtin, name);
  if (name.starts_with("vload") || name.starts_with("vstore"))
    return vectorAccess(builtin);
  if (name == "dot" && builtin.takes("ff"))
    return builtin[0]->getType()->isVectorTy()
               ? builtin.instruction(spv::OpDot, builtin.resultType, builtin.arguments())
               : builtin.CreateFMul(builtin[0], builtin[1]);
  Value *result = relation(builtin);
  return result ? result : extendedInstruction(builtin);
}

} // namespace clast::kernel
