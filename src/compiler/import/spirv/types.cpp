#include "compiler/ir/types.h"
#include "compiler/import/spirv/state.h"
#include "spirv/newer.h"
#include "support/limits.h"

using namespace llvm;

namespace clast::reader {
namespace {

constexpr uint64_t maxObjectSize = uint64_t{1} << 40;

Type *floatType(State &state, const Op &op) {
  if (op.size() > 1 && op[0] == 16 && op[1] == newer::EncodingBFloat16)
    return state.builder.getBFloatTy();
  if (const ir::SmallFloat *small = state.index.smallFloatOf(op.result)) {
    require(op[0] == small->bits(), "a float does not have the width of its encoding");
    return state.builder.getIntNTy(op[0]);
  }
  if (op.size() > 1)
    throw Refusal("the floating-point encoding " + std::to_string(op[1]) + " is not supported");
  require(op[0] == 16 || op[0] == 32 || op[0] == 64, "a float has 16, 32 or 64 bits");
  return op[0] == 16   ? state.builder.getHalfTy()
         : op[0] == 32 ? state.builder.getFloatTy()
                       : state.builder.getDoubleTy();
}

Type *vectorType(State &state, const Op &op) {
  Type *lane = state.type(op[0]);
  require(lane->isIntegerTy() || lane->isFloatingPointTy() || lane->isPointerTy(),
          "a vector's components are no scalars");
  const uint64_t lanes = op.opcode == spv::OpTypeVector ? op[1] : state.constantInteger(op[1]);
  require(lanes >= 1 && lanes <= limits::vectorLanes, "a vector has an impossible length");
  return FixedVectorType::get(lane, lanes);
}

/// A matrix that one work-item holds is an array of its columns.
Type *columnsType(State &state, const Op &op) {
  Type *column = state.type(op[0]);
  require(column->isVectorTy() && column->isFPOrFPVectorTy(), "a vector of floats is expected");
  require(op[1] >= 2 && op[1] <= 4, "a matrix has 2 to 4 columns");
  return ArrayType::get(column, op[1]);
}

Type *arrayType(State &state, const Op &op) {
  Type *element = state.sizedType(op[0]);
  uint64_t length = op.opcode == spv::OpTypeArray ? state.constantInteger(op[1]) : 0;
  uint64_t elementSize = state.module.getDataLayout().getTypeAllocSize(element);
  require(length <= maxObjectSize / std::max<uint64_t>(elementSize, 1), "an array is too large");
  return ArrayType::get(element, length);
}

/// Structures always have a name in LLVM, or printing one would repeat all that it contains.
Type *structType(State &state, const Op &op) {
  SmallVector<Type *> members;
  for (Id member : op.operands)
    members.push_back(state.sizedType(member));
  std::string name = state.index.nameOf(op.result);
  Type *type = StructType::create(state.context, members, name.empty() ? "struct.anon" : name,
                                  state.index.isDecorated(op.result, spv::DecorationCPacked));
  require(state.module.getDataLayout().getTypeAllocSize(type) <= maxObjectSize,
          "a structure is too large");
  return type;
}

Type *pointerType(State &state, uint32_t storage) {
  std::optional<unsigned> space = ir::addressSpaceOf(
      static_cast<spv::StorageClass>(std::min<uint32_t>(storage, spv::StorageClassMax)));
  if (!space)
    throw Refusal("the storage class " + std::to_string(storage) + " is not one of OpenCL");
  return PointerType::get(state.context, *space);
}

Type *functionType(State &state, const Op &op) {
  Type *result = state.type(op[0])->isVoidTy() ? state.type(op[0]) : state.sizedType(op[0]);
  SmallVector<Type *> parameters;
  for (Id parameter : op.from(1))
    parameters.push_back(state.sizedType(parameter));
  return FunctionType::get(result, parameters, false);
}

Type *imageType(State &state, const Op &op) {
  SmallVector<unsigned> operands(op.from(1).begin(), op.from(1).end());
  operands.resize(7, spv::AccessQualifierReadOnly);
  Type *image = ir::handleType(state.context, "Image", state.builder.getVoidTy(), operands);
  require(ir::imageShapeOf(image).has_value(), "an image type is not one of OpenCL");
  return image;
}

/// Also for the image of a motion estimation.
Type *sampledImageType(State &state, const Op &op) {
  Type *image = state.type(op[0]);
  require(ir::isHandle(image, "Image"), "an image type is expected");
  return ir::handleType(state.context, op.info->name.substr(4),
                        cast<TargetExtType>(image)->type_params(),
                        cast<TargetExtType>(image)->int_params());
}

Type *matrixType(State &state, const Op &op) {
  Type *component = state.type(op[0]);
  require(component->isIntegerTy() || component->isFloatingPointTy(), "a number type is expected");
  SmallVector<unsigned> operands;
  for (Id operand : op.from(1))
    operands.push_back(state.constantInteger(operand));
  return ir::handleType(state.context, op.info->name.substr(4), component, operands);
}

Type *translateType(State &state, const Op &op) {
  switch (op.opcode) {
  case spv::OpTypeVoid: return state.builder.getVoidTy();
  case spv::OpTypeBool: return state.builder.getInt1Ty();
  case spv::OpTypeInt:
    // As for IR, the limit on integers applies to what is compiled.
    require(op[0] >= 2 && op[0] <= IntegerType::MAX_INT_BITS,
            "an integer type has an impossible width");
    return state.builder.getIntNTy(op[0]);
  case spv::OpTypeFloat: return floatType(state, op);
  case spv::OpTypeVector: return vectorType(state, op);
  case spv::OpTypeMatrix: return columnsType(state, op);
  case spv::OpTypeArray:
  case spv::OpTypeRuntimeArray: return arrayType(state, op);
  case spv::OpTypeStruct: return structType(state, op);
  case spv::OpTypeOpaque: return StructType::create(state.context, spirv::readString(op.operands));
  case spv::OpTypePointer: return pointerType(state, op[0]);
  case spv::OpTypeForwardPointer:
    require(state.index.definition(op[0]).opcode == spv::OpTypePointer &&
                state.index.definition(op[0])[0] == op[1],
            "no such pointer type follows");
    return pointerType(state, op[1]);
  case spv::OpTypeFunction: return functionType(state, op);
  case spv::OpTypeImage: return imageType(state, op);
  case spv::OpTypeVmeImageINTEL:
  case spv::OpTypeSampledImage: return sampledImageType(state, op);
  case spv::OpTypeBufferSurfaceINTEL:
  case spv::OpTypePipe: return ir::handleType(state.context, op.info->name.substr(4), {}, op[0]);
  case spv::OpTypePipeStorage: return pointerType(state, spv::StorageClassCrossWorkgroup);
  case spv::OpTypeNamedBarrier:
  case spv::OpTypeSampler:
  case spv::OpTypeEvent:
  case spv::OpTypeDeviceEvent:
  case spv::OpTypeReserveId:
  case spv::OpTypeQueue: return ir::handleType(state.context, op.info->name.substr(4));
  default:
    if (op.opcode == newer::OpTypeUntypedPointer)
      return pointerType(state, op[0]);
    if (op.info->name == "TypeVectorIdEXT")
      return vectorType(state, op);
    if (op.info->name.starts_with("TypeAvc") || op.info->name == "TypeTokenINTEL")
      return ir::handleType(state.context, op.info->name.substr(4));
    if (op.info->name == "TypeJointMatrixINTEL" || op.info->name == "TypeCooperativeMatrixKHR")
      return matrixType(state, op);
    throw Refusal("this type is not supported");
  }
}

} // namespace

bool readType(State &state, const Op &op) {
  if (!op.info->name.starts_with("Type"))
    return false;
  state.defineType(op, translateType(state, op));
  return true;
}

} // namespace clast::reader
