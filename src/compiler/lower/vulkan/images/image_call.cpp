#include "compiler/lower/vulkan/images/image_call.h"

#include "compiler/ir/mangling.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

using enum ArgumentProperty;

const TargetExtType *handleType(const Value &value, StringRef name) {
  const auto *type = dyn_cast<TargetExtType>(value.getType());
  return type && type->getName() == name ? type : nullptr;
}

unsigned lanesOf(const Type *type) {
  const auto *vector = dyn_cast<FixedVectorType>(type);
  return vector ? vector->getNumElements() : 1;
}

bool isIntOrFloat(const Type *type) {
  return type->isIntOrIntVectorTy(32) || type->getScalarType()->isFloatTy();
}

std::optional<ArgumentProperty> propertyNamed(StringRef name) {
  return StringSwitch<std::optional<ArgumentProperty>>(name)
      .Case("get_image_width", ImageWidth)
      .Case("get_image_height", ImageHeight)
      .Case("get_image_depth", ImageDepth)
      .Case("get_image_array_size", ImageArraySize)
      .Case("get_image_num_mip_levels", ImageMipLevels)
      .Case("get_image_num_samples", ImageSampleCount)
      .Case("get_image_channel_data_type", ImageChannelDataType)
      .Case("get_image_channel_order", ImageChannelOrder)
      .Default(std::nullopt);
}

/// `__clast_image_property(property, image)` and its twin for samplers, which the `clast_*` macros
/// stand for.
std::optional<ImageCall> asExtendedQuery(CallInst &call) {
  const auto *number =
      call.arg_size() == 2 ? dyn_cast<ConstantInt>(call.getArgOperand(0)) : nullptr;
  if (!number || !call.getType()->isIntegerTy())
    return std::nullopt;
  auto property = static_cast<ArgumentProperty>(number->getLimitedValue(UINT32_MAX));
  Value *handle = call.getArgOperand(1);
  ImageCall query = {&call, ImageCall::Kind::Property, Texel::Float, property};
  if (isSampler(*handle) && is_contained({SamplerAddressMode, SamplerNormalizedCoordinates,
                                          SamplerFilterMode, SamplerNeedsSnap},
                                         property))
    query.sampler = handle;
  else if (ImageShape::of(*handle) &&
           is_contained({ImageSrgbChannelOrder, ImageIsFlat, FlatImageOffset, FlatImageWidth,
                         FlatImageHeight, FlatImagePitch},
                        property))
    query.image = handle;
  else
    return std::nullopt;
  return query;
}

bool extrasFit(const ImageCall &access, const ImageShape &shape) {
  auto isAll = [&](auto test) {
    return all_of(seq(access.extraCount()),
                  [&](unsigned index) { return test(*access.extra(index)->getType()); });
  };
  if (!access.sampler)
    return access.extraCount() <= 1 && isAll([](const Type &type) { return type.isIntegerTy(32); });
  unsigned lanes = access.extraCount() == 2 ? shape.axes() : 1;
  return access.extraCount() <= 2 && isAll([&](const Type &type) {
           return type.getScalarType()->isFloatTy() &&
                  (access.extraCount() == 2 ? lanesOf(&type) >= lanes : !type.isVectorTy());
         });
}

std::optional<ImageCall> asAccess(ImageCall access, StringRef suffix) {
  CallInst &call = *access.call;
  bool writes = access.kind == ImageCall::Kind::Write;
  if (!writes && call.arg_size() > 1 && isSampler(*call.getArgOperand(1)))
    access.sampler = call.getArgOperand(1);
  access.coordinateIndex = access.sampler ? 2 : 1;
  if (!is_contained({"f", "h", "i", "ui"}, suffix) ||
      call.arg_size() < access.coordinateIndex + (writes ? 2 : 1))
    return std::nullopt;
  access.texel = suffix == "i" ? Texel::Signed : suffix == "ui" ? Texel::Unsigned : Texel::Float;

  ImageShape shape = *ImageShape::of(*access.image);
  Type *coordinates = access.coordinates()->getType();
  Type *colour = writes ? access.colour()->getType() : call.getType();
  bool fits = (access.sampler ? isIntOrFloat(coordinates) : coordinates->isIntOrIntVectorTy(32)) &&
              lanesOf(coordinates) >= shape.axes() + shape.arrayed &&
              (access.texel == Texel::Float ? colour->isFPOrFPVectorTy()
                                            : colour->isIntOrIntVectorTy(32)) &&
              (lanesOf(colour) == 4 || !colour->isVectorTy()) &&
              (!writes || call.getType()->isVoidTy()) && extrasFit(access, shape);
  return fits ? std::optional(access) : std::nullopt;
}

} // namespace

std::optional<ImageShape> ImageShape::of(const Value &value) {
  enum Parameter { Dim, Depth, Arrayed, Multisampled, Sampled, Format, Access };
  const TargetExtType *type = handleType(value, "spirv.Image");
  if (!type || type->getNumIntParameters() <= Access)
    return std::nullopt;
  return ImageShape{static_cast<spv::Dim>(type->getIntParameter(Dim)),
                    type->getIntParameter(Arrayed) != 0, type->getIntParameter(Multisampled) != 0,
                    static_cast<spv::AccessQualifier>(type->getIntParameter(Access))};
}

bool isSampler(const Value &value) { return handleType(value, "spirv.Sampler"); }

std::optional<uint32_t> literalSamplerMask(const Value &value) {
  const auto *call = dyn_cast<CallInst>(&value);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  if (!callee || callee->getName() != "__translate_sampler_initializer" || call->arg_size() != 1)
    return std::nullopt;
  const auto *mask = dyn_cast<ConstantInt>(call->getArgOperand(0));
  return mask ? std::optional<uint32_t>(mask->getLimitedValue(UINT32_MAX)) : std::nullopt;
}

bool isExtendedQuery(const Function &function) {
  StringRef name = function.getName();
  return name.contains("__clast_") &&
         is_contained({"__clast_image_property", "__clast_sampler_property"}, ir::baseName(name));
}

std::optional<ImageCall> asImageCall(Instruction &instruction) {
  auto *call = dyn_cast<CallInst>(&instruction);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  if (!callee || !callee->isDeclaration() || call->arg_empty())
    return std::nullopt;
  if (isExtendedQuery(*callee))
    return asExtendedQuery(*call);
  ImageCall found = {.call = call, .image = call->getArgOperand(0)};
  if (!ImageShape::of(*found.image))
    return std::nullopt;

  StringRef name = ir::baseName(callee->getName());
  if (name.consume_front("read_image"))
    return asAccess(found, name);
  if (name.consume_front("write_image")) {
    found.kind = ImageCall::Kind::Write;
    return asAccess(found, name);
  }
  std::optional<ArgumentProperty> property = propertyNamed(name);
  if (property && call->getType()->isIntegerTy()) {
    found.kind = ImageCall::Kind::Property;
    found.property = *property;
    return found;
  }
  found.kind = ImageCall::Kind::Dimensions;
  bool givesVector = call->getType()->isVectorTy() && call->getType()->isIntOrIntVectorTy(32);
  return name == "get_image_dim" && givesVector ? std::optional(found) : std::nullopt;
}

std::vector<ImageCall> imageCallsIn(Function &function) {
  std::vector<ImageCall> calls;
  for (Instruction &instruction : instructions(function))
    if (std::optional<ImageCall> call = asImageCall(instruction))
      calls.push_back(*call);
  return calls;
}

bool usesImages(const Module &module) {
  return any_of(module, [](const Function &function) {
    return isExtendedQuery(function) ||
           any_of(function.getFunctionType()->subtypes(),
                  [](const Type *type) { return type->isTargetExtTy(); });
  });
}

} // namespace clast::vulkan
