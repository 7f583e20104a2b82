#include "clast/options.h"
#include "compiler/ir/types.h"
#include "compiler/lower/builtins/to_spirv/instructions.h"
#include "options/profile.h"

using namespace llvm;

namespace clast::builtins {
namespace {

/// Adds the mask and what it announces: a sample, a level or two gradients.
void addImageOperands(Call &call, const ir::ImageShape &shape, Operands &operands,
                      ArrayRef<TypedArgument> values) {
  uint32_t mask = values.empty()         ? spv::ImageOperandsMaskNone
                  : shape.isMultisampled ? spv::ImageOperandsSampleMask
                  : values.size() == 1   ? spv::ImageOperandsLodMask
                                         : spv::ImageOperandsGradMask;
  // Without this, which came with SPIR-V 1.4, readers take integer texels as signed.
  if (call.variant.text == "ui" &&
      target::profileOf(call.options).spirvVersion >= spirvVersion(1, 4))
    mask |= spv::ImageOperandsZeroExtendMask;
  if (mask != 0)
    operands.emplace_back(call.getInt32(mask));
  operands.append(values.begin(), values.end());
}

ir::ImageShape shapeOf(const Call &call) { return *ir::imageShapeOf(call[0]->getType()); }

/// The array's size comes last.
unsigned sizeCount(const Call &call) { return shapeOf(call).rank() + shapeOf(call).isArray; }

Value *allSizes(Call &call) {
  const ir::ImageShape shape = shapeOf(call);
  Type *type = call.resultType()->getScalarType();
  if (sizeCount(call) > 1)
    type = FixedVectorType::get(type, sizeCount(call));
  return shape.dimensions == spv::DimBuffer || shape.isMultisampled
             ? emitInstruction(call, spv::OpImageQuerySize, type, {call[0]})
             : emitInstruction(call, spv::OpImageQuerySizeLod, type, {call[0], call.getInt32(0)});
}

Value *oneSize(Call &call, unsigned lane) {
  if (lane >= sizeCount(call))
    return nullptr;
  Value *sizes = allSizes(call);
  return sizeCount(call) == 1 ? sizes : call.CreateExtractElement(sizes, lane);
}

} // namespace

Value *writeImageRead(Call &call) {
  const ir::ImageShape shape = shapeOf(call);
  if (!ir::isHandle(call[1]->getType(), "Sampler")) {
    Operands operands = {call[0], call[1]};
    addImageOperands(call, shape, operands, operandsOf(call, 2));
    return emitInstruction(call, spv::OpImageRead, call.resultType(), operands);
  }
  if (call.arguments.size() < 3)
    return nullptr;
  Type *pairType = ir::sampledImageType(cast<TargetExtType>(call[0]->getType()));
  Operands operands = {emitInstruction(call, spv::OpSampledImage, pairType, {call[0], call[1]}),
                       call[2]};
  Operands level = operandsOf(call, 3);
  if (level.empty())
    level.emplace_back(ConstantFP::get(call.getFloatTy(), 0));
  for (TypedArgument &gradient : level)
    if (level.size() == 2 && shape.rank() == 3)
      gradient = call.CreateShuffleVector(gradient.value, ArrayRef<int>{0, 1, 2});
  addImageOperands(call, shape, operands, level);
  Type *texel = FixedVectorType::get(call.resultType()->getScalarType(), 4);
  Value *result = emitInstruction(call, spv::OpImageSampleExplicitLod, texel, operands);
  return shape.isDepth ? call.CreateExtractElement(result, uint64_t{0}) : result;
}

Value *writeImageWrite(Call &call) {
  const ir::ImageShape shape = shapeOf(call);
  Operands level = operandsOf(call, 2);
  Operands operands = {call[0], call[1], level.pop_back_val()};
  addImageOperands(call, shape, operands, level);
  return emitInstruction(call, spv::OpImageWrite, call.getVoidTy(), operands);
}

Value *writeImageSize(Call &call) { return oneSize(call, call.code); }

Value *writeImageArraySize(Call &call) { return oneSize(call, sizeCount(call) - 1); }

Value *writeImageDimensions(Call &call) {
  if (!call.resultType()->isVectorTy() || sizeCount(call) == 1)
    return nullptr;
  Value *sizes = allSizes(call);
  const std::array<int, 4> lanes = {0, 1, 2, 3};
  return call.CreateShuffleVector(sizes, Constant::getNullValue(sizes->getType()),
                                  ArrayRef(lanes).take_front(laneCount(call.resultType())));
}

Value *writeImageQuery(Call &call) {
  const auto opcode = static_cast<spv::Op>(call.builtin.form.number);
  return call.CreateAdd(emitInstruction(call, opcode, call.getInt32Ty(), {call[0]}),
                        call.getInt32(call.code));
}

} // namespace clast::builtins
