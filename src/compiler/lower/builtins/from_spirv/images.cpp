#include "compiler/ir/types.h"
#include "compiler/lower/builtins/from_spirv/spirv_call.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace clast::builtins {
namespace {

using ir::TypedArgument;

/// The optional mask at the end of an instruction, with the values that follow it.
struct ImageOperands {
  uint64_t mask = 0;
  ArrayRef<Value *> values;
};

std::optional<ImageOperands> imageOperandsFrom(const SpirvCall &call, size_t first) {
  if (call.operands.size() <= first)
    return ImageOperands{};
  const uint32_t known = spv::ImageOperandsLodMask | spv::ImageOperandsGradMask |
                         spv::ImageOperandsSampleMask | spv::ImageOperandsSignExtendMask |
                         spv::ImageOperandsZeroExtendMask | spv::ImageOperandsNontemporalMask;
  std::optional<uint64_t> mask = call.constant(first);
  if (!mask || (*mask & ~uint64_t{known}))
    return std::nullopt;
  ImageOperands operands = {*mask, call.operands.drop_front(first + 1)};
  // Level 0 is what the functions without a level mean.
  auto *level = operands.values.size() == 1 ? dyn_cast<Constant>(operands.values[0]) : nullptr;
  if ((*mask & spv::ImageOperandsLodMask) && level && level->isZeroValue())
    operands.values = {};
  return operands;
}

/// The ending of a read's or a write's name; empty if the instruction leaves the sign open.
StringRef texelSuffix(const SpirvCall &call, Type *texel, uint64_t mask, bool declaredUnsigned) {
  if (texel->isFPOrFPVectorTy())
    return texel->getScalarType()->isHalfTy() ? "h" : "f";
  if (mask & (spv::ImageOperandsSignExtendMask | spv::ImageOperandsZeroExtendMask))
    return mask & spv::ImageOperandsZeroExtendMask ? "ui" : "i";
  return declaredUnsigned || call.suffix.starts_with("_Ru") ? "ui"
         : call.profile.texelsHaveSigns                     ? ""
                                                            : "i";
}

/// Vulkan must access an image with the sign of its format, which is known only at run time.
Value *withSuffix(const SpirvCall &call, Value *image, StringRef suffix, Type *type,
                  function_ref<Value *(StringRef)> access) {
  if (!suffix.empty())
    return access(suffix);
  IRBuilderBase &builder = call.builder;
  constexpr uint32_t firstUnsigned = 0x10DA; // CLK_UNSIGNED_INT8, followed by 16 and 32
  Value *format = call.call("get_image_channel_data_type", {image}, builder.getInt32Ty());
  Value *isUnsigned = builder.CreateICmpULT(
      builder.CreateSub(format, builder.getInt32(firstUnsigned)), builder.getInt32(3));
  Instruction *next = &*builder.GetInsertPoint();
  std::array<Instruction *, 2> ends = {};
  SplitBlockAndInsertIfThenElse(isUnsigned, next, &ends[0], &ends[1]);
  std::array<Value *, 2> results = {};
  for (auto [end, result, ending] : zip(ends, results, std::array{"ui", "i"})) {
    builder.SetInsertPoint(end);
    result = access(ending);
  }
  builder.SetInsertPoint(next);
  if (type->isVoidTy())
    return results[0];
  PHINode *either = builder.CreatePHI(type, 2);
  for (auto [end, result] : zip(ends, results))
    either->addIncoming(result, end->getParent());
  return either;
}

/// OpenCL C has four coordinates where SPIR-V may have three.
Value *coordinatesOf(IRBuilderBase &builder, Value *coordinates) {
  auto *vector = dyn_cast<FixedVectorType>(coordinates->getType());
  if (!vector || vector->getNumElements() != 3)
    return coordinates;
  return builder.CreateShuffleVector(coordinates, Constant::getNullValue(vector), {0, 1, 2, 3});
}

const CallInst *asSampledImage(const Value *value) {
  const auto *call = dyn_cast<CallInst>(value);
  return call && call->arg_size() == 2 &&
                 ir::baseName(call->getCalledOperand()->getName()) == "__spirv_SampledImage"
             ? call
             : nullptr;
}

Value *read(const SpirvCall &call) {
  SmallVector<TypedArgument> arguments = {call[0]};
  if (call.opcode() == spv::OpImageSampleExplicitLod) {
    const CallInst *pair = asSampledImage(call[0]);
    if (!pair)
      return nullptr;
    arguments = {pair->getArgOperand(0), pair->getArgOperand(1)};
  }
  std::optional<ir::ImageShape> shape = ir::imageShapeOf(arguments[0].value->getType());
  std::optional<ImageOperands> extra = imageOperandsFrom(call, 2);
  Type *component = call.resultType->getScalarType();
  if (!shape || !extra || !(component->isIntegerTy() || component->isFloatingPointTy()))
    return nullptr;
  arguments.push_back(coordinatesOf(call.builder, call[1]));
  append_range(arguments, extra->values);

  Type *texel = shape->isDepth ? component : FixedVectorType::get(component, 4);
  Value *result = withSuffix(
      call, arguments[0].value, texelSuffix(call, texel, extra->mask, false), texel,
      [&](StringRef suffix) { return call.call("read_image" + suffix, arguments, texel); });
  if (texel == call.resultType)
    return result;
  auto *wanted = dyn_cast<FixedVectorType>(call.resultType);
  if (!wanted)
    return call.builder.CreateExtractElement(result, uint64_t{0});
  return shape->isDepth ? call.builder.CreateVectorSplat(wanted->getNumElements(), result)
                        : nullptr;
}

Value *write(const SpirvCall &call) {
  std::optional<ImageOperands> extra = imageOperandsFrom(call, 3);
  if (!ir::imageShapeOf(call[0]->getType()) || !extra)
    return nullptr;
  bool declaredUnsigned =
      !call.parameters.empty() && call.parameters[2].kind == ir::MangledType::Kind::Unsigned;
  StringRef suffix = texelSuffix(call, call[2]->getType(), extra->mask, declaredUnsigned);
  SmallVector<TypedArgument> arguments = {call[0], coordinatesOf(call.builder, call[1])};
  append_range(arguments, extra->values);
  return withSuffix(call, call[0], suffix, call.resultType, [&](StringRef chosen) {
    SmallVector<TypedArgument> all = arguments;
    all.emplace_back(call[2], chosen != "ui");
    return call.call("write_image" + chosen, all);
  });
}

Value *querySize(const SpirvCall &call) {
  std::optional<ir::ImageShape> shape = ir::imageShapeOf(call[0]->getType());
  if (!shape || !call.resultType->isIntOrIntVectorTy() ||
      (call.opcode() == spv::OpImageQuerySizeLod && call.constant(1) != 0))
    return nullptr;
  IRBuilderBase &builder = call.builder;
  SmallVector<StringRef> names = {"get_image_width", "get_image_height", "get_image_depth"};
  names.resize(shape->rank());
  if (shape->isArray)
    names.push_back("get_image_array_size");

  auto *vector = dyn_cast<FixedVectorType>(call.resultType);
  names.resize(std::min<size_t>(names.size(), vector ? vector->getNumElements() : 1));
  Value *result = Constant::getNullValue(call.resultType);
  for (auto [lane, name] : enumerate(names)) {
    Type *type = name.ends_with("size")
                     ? builder.getIntPtrTy(builder.GetInsertBlock()->getDataLayout())
                     : builder.getInt32Ty();
    Value *size = builder.CreateZExtOrTrunc(call.call(name, {call[0]}, type),
                                            call.resultType->getScalarType());
    result = vector ? builder.CreateInsertElement(result, size, lane) : size;
  }
  return result;
}

} // namespace

Value *readImageQuery(const SpirvCall &call, const Builtin &builtin) {
  if (!call.resultType->isIntegerTy(32))
    return nullptr;
  return call.builder.CreateSub(call.call(builtin.name, {call[0]}),
                                call.builder.getInt32(builtin.code));
}

Value *rewriteImageOperation(const SpirvCall &call) {
  switch (call.opcode()) {
  case spv::OpImageRead:
  case spv::OpImageFetch:
  case spv::OpImageSampleExplicitLod: return read(call);
  case spv::OpImageWrite: return write(call);
  case spv::OpImageQuerySize:
  case spv::OpImageQuerySizeLod: return querySize(call);
  case spv::OpImage: {
    const CallInst *pair = asSampledImage(call[0]);
    return pair ? pair->getArgOperand(0) : nullptr;
  }
  default: return nullptr;
  }
}

} // namespace clast::builtins
