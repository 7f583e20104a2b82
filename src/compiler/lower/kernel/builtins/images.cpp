#include "compiler/import/dialect/environment.h"
#include "compiler/import/dialect/types.h"
#include "compiler/lower/kernel/builtins/builtin.h"

using namespace llvm;

namespace clast::kernel {
namespace {

/// Adds the mask and what it announces: a sample, a level or two gradients.
void addImageOperands(Builtin &builtin, const dialect::ImageShape &shape, Arguments &operands,
                      ArrayRef<TypedArgument> values) {
  uint32_t mask = values.empty()         ? spv::ImageOperandsMaskNone
                  : shape.isMultisampled ? spv::ImageOperandsSampleMask
                  : values.size() == 1   ? spv::ImageOperandsLodMask
                                         : spv::ImageOperandsGradMask;
  // Without this, which came with SPIR-V 1.4, readers take integer texels as signed.
  if (builtin.name.ends_with("ui") &&
      dialect::highestVersion(builtin.options) >= spirvVersion(1, 4))
    mask |= spv::ImageOperandsZeroExtendMask;
  if (mask != 0)
    operands.emplace_back(builtin.getInt32(mask));
  operands.append(values.begin(), values.end());
}

Value *read(Builtin &builtin, const dialect::ImageShape &shape) {
  if (!dialect::isHandle(builtin[1]->getType(), "Sampler")) {
    Arguments operands = {builtin[0], builtin[1]};
    addImageOperands(builtin, shape, operands, builtin.arguments(2));
    return builtin.instruction(spv::OpImageRead, builtin.resultType, operands);
  }
  if (builtin.size() < 3)
    return nullptr;
  Type *pairType = dialect::sampledImageType(cast<TargetExtType>(builtin[0]->getType()));
  Arguments operands = {
      builtin.instruction(spv::OpSampledImage, pairType, {builtin[0], builtin[1]}), builtin[2]};
  Arguments level = builtin.arguments(3);
  if (level.empty())
    level.emplace_back(ConstantFP::get(builtin.getFloatTy(), 0));
  for (TypedArgument &gradient : level)
    if (level.size() == 2 && shape.rank() == 3)
      gradient = builtin.CreateShuffleVector(gradient.value, ArrayRef<int>{0, 1, 2});
  addImageOperands(builtin, shape, operands, level);
  Type *texel = FixedVectorType::get(builtin.resultType->getScalarType(), 4);
  Value *result = builtin.instruction(spv::OpImageSampleExplicitLod, texel, operands);
  return shape.isDepth ? builtin.CreateExtractElement(result, uint64_t{0}) : result;
}

Value *write(Builtin &builtin, const dialect::ImageShape &shape) {
  Arguments level = builtin.arguments(2);
  Arguments operands = {builtin[0], builtin[1], level.pop_back_val()};
  addImageOperands(builtin, shape, operands, level);
  return builtin.instruction(spv::OpImageWrite, builtin.getVoidTy(), operands);
}

Value *querySize(Builtin &builtin, const dialect::ImageShape &shape, StringRef what) {
  unsigned count = shape.rank() + shape.isArray;
  const std::array<StringRef, 3> names = {"width", "height", "depth"};
  unsigned lane = what == "array_size" ? count - 1 : find(names, what) - names.begin();
  auto *dimensions = dyn_cast<FixedVectorType>(builtin.resultType);
  if (what == "dim" ? !dimensions || count == 1 : lane >= count)
    return nullptr;
  Type *type = builtin.resultType->getScalarType();
  if (count > 1)
    type = FixedVectorType::get(type, count);
  Value *sizes =
      shape.dimensions == spv::DimBuffer || shape.isMultisampled
          ? builtin.instruction(spv::OpImageQuerySize, type, {builtin[0]})
          : builtin.instruction(spv::OpImageQuerySizeLod, type, {builtin[0], builtin.getInt32(0)});
  if (what != "dim")
    return count == 1 ? sizes : builtin.CreateExtractElement(sizes, lane);
  const std::array<int, 4> lanes = {0, 1, 2, 3};
  return builtin.CreateShuffleVector(sizes, Constant::getNullValue(type),
                                     ArrayRef(lanes).take_front(dimensions->getNumElements()));
}

} // namespace

Value *lowerImageFunction(Builtin &builtin) {
  std::optional<dialect::ImageShape> shape =
      builtin.size() == 0 ? std::nullopt : dialect::imageShapeOf(builtin[0]->getType());
  if (!shape)
    return nullptr;
  StringRef name = builtin.name;
  if (name.starts_with("read_image") && builtin.size() >= 2)
    return read(builtin, *shape);
  if (name.starts_with("write_image") && builtin.size() >= 3)
    return write(builtin, *shape);
  for (const dialect::ImageQuery &query : dialect::imageQueries())
    if (name == query.name)
      return builtin.CreateAdd(
          builtin.instruction(query.opcode, builtin.getInt32Ty(), {builtin[0]}),
          builtin.getInt32(query.offset));
  return name.consume_front("get_image_") ? querySize(builtin, *shape, name) : nullptr;
}

} // namespace clast::kernel
