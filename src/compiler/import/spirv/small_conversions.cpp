#include "compiler/import/spirv/state.h"

#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace clast::reader {
namespace {

/// The word for a type, or for its components, in the name of a conversion.
std::string formatOf(const State &state, Id id, bool isSigned) {
  if (const ir::SmallFloat *small = state.index.smallFloatOf(id))
    return std::string(small->name);
  Type *type = state.type(id)->getScalarType();
  if (auto *matrix = dyn_cast<TargetExtType>(type); matrix && matrix->getNumTypeParameters() == 1)
    type = matrix->getTypeParameter(0);
  require(type->isIntegerTy() || type->isFloatingPointTy(), "a number type is expected");
  const char *kind = type->isBFloatTy()          ? "BF"
                     : type->isFloatingPointTy() ? "FP"
                     : isSigned                  ? "Int"
                                                 : "UInt";
  return kind + utostr(type->getScalarSizeInBits());
}

} // namespace

/// The calls have the Khronos translator's names, such as `__builtin_spirv_ConvertE4M3ToFP16EXT`.
Value *readSmallConversion(State &state, const Op &op) {
  const Index &index = state.index;
  const StringRef name = op.info->name;
  const bool isRandom = name.contains("StochasticRound");
  const bool clamps = name.starts_with("Clamp") || index.isDecorated(op.result, saturatedToLargest);
  const bool convertsFloats = op.opcode == spv::OpFConvert ||
                              (op.opcode >= spv::OpConvertFToU && op.opcode <= spv::OpConvertUToF);
  if (!convertsFloats && !isRandom && !name.starts_with("Clamp"))
    return nullptr;
  const Id source = index.definition(op[0]).type;
  if (!clamps && !index.smallFloatOf(op.type) && !index.smallFloatOf(source))
    return nullptr;

  const ir::ConversionMode mode = conversionModeOf(index, op);
  const bool isSigned = op.opcode != spv::OpConvertFToU && op.opcode != spv::OpConvertUToF;
  const std::string formats =
      formatOf(state, source, isSigned) + "To" + formatOf(state, op.type, isSigned);
  const bool isIntels = clamps || isRandom || StringRef(formats).contains("Int4");
  SmallVector<ir::TypedArgument> arguments;
  for (Id id : op.operands)
    arguments.emplace_back(state.value(id));
  return ir::emitOverloadedCall(
      state.builder,
      std::string("__builtin_spirv_") + (clamps || mode.saturates ? "Clamp" : "") +
          (isRandom ? "StochasticRound" : "Convert") + formats + (isIntels ? "INTEL" : "EXT") +
          ir::ConversionMode{false, mode.rounding}.suffix(),
      state.sizedType(op.type), arguments);
}

} // namespace clast::reader
