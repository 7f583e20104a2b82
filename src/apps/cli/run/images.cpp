#include "apps/cli/run/images.h"

#include "apps/cli/data/notation.h"
#include "apps/cli/run/data_files.h"
#include "support/text.h"

#include <CL/cl.h>

#include <algorithm>
#include <array>
#include <set>

namespace clast::cli {
namespace {

using runtime::ImageType;

struct Shape {
  std::string_view typeName;
  ImageType type;
  size_t axes;
  bool isDepth = false;
};

constexpr std::array<Shape, 8> shapes = {
    {{"image1d_t", ImageType::Image1D, 1},
     {"image1d_buffer_t", ImageType::Image1DBuffer, 1},
     {"image1d_array_t", ImageType::Image1DArray, 2},
     {"image2d_t", ImageType::Image2D, 2},
     {"image2d_array_t", ImageType::Image2DArray, 3},
     {"image3d_t", ImageType::Image3D, 3},
     {"image2d_depth_t", ImageType::Image2D, 2, true},
     {"image2d_array_depth_t", ImageType::Image2DArray, 3, true}}};

/// A channel type, with the values that it stores and those that a kernel sees.
struct Channel {
  uint32_t dataType;
  ScalarType stored;
  ScalarType::Kind seen;
};

using enum ScalarType::Kind;
constexpr std::array<Channel, 12> channels = {{{CL_UNORM_INT8, {Unsigned, 1}, Float},
                                               {CL_UNORM_INT16, {Unsigned, 2}, Float},
                                               {CL_SNORM_INT8, {Signed, 1}, Float},
                                               {CL_SNORM_INT16, {Signed, 2}, Float},
                                               {CL_HALF_FLOAT, {Float, 2}, Float},
                                               {CL_FLOAT, {Float, 4}, Float},
                                               {CL_UNSIGNED_INT8, {Unsigned, 1}, Unsigned},
                                               {CL_UNSIGNED_INT16, {Unsigned, 2}, Unsigned},
                                               {CL_UNSIGNED_INT32, {Unsigned, 4}, Unsigned},
                                               {CL_SIGNED_INT8, {Signed, 1}, Signed},
                                               {CL_SIGNED_INT16, {Signed, 2}, Signed},
                                               {CL_SIGNED_INT32, {Signed, 4}, Signed}}};

const Channel *findChannel(ScalarType stored, std::optional<ScalarType::Kind> seen) {
  const auto *found = std::ranges::find_if(channels, [&](const Channel &channel) {
    return channel.stored == stored && seen.value_or(channel.seen) == channel.seen;
  });
  return found == channels.end() ? nullptr : found;
}

Result<Shape> shapeOf(const Argument &parameter) {
  if (!parameter.info)
    return Error{"the module does not say the image's type; compile it with -cl-kernel-arg-info"};
  const ArgumentInfo &info = *parameter.info;
  for (const Shape &shape : shapes)
    if (shape.typeName == info.typeName || shape.typeName == info.baseTypeName)
      return shape;
  return Error{"an image of type " + info.typeName + " cannot be made from the command line"};
}

/// Whether the kernel sees float, int or uint, with which the format has to agree. Nothing if the
/// image is unused, or is accessed in several ways.
std::optional<ScalarType::Kind> accessOf(const ImageRequest &request) {
  std::set<ScalarType::Kind> kinds;
  for (ElementType type : request.accessed)
    kinds.insert(type.scalar.kind);
  // SPIR-V input may leave the sign to the image.
  if (kinds == std::set{Signed, Unsigned})
    return request.asked && request.asked->scalar.kind == Unsigned ? Unsigned : Signed;
  return kinds.size() == 1 ? std::optional(*kinds.begin()) : std::nullopt;
}

bool isNormalized(ScalarType stored, std::optional<ScalarType::Kind> access) {
  const Channel *channel = findChannel(stored, access);
  return channel && channel->seen == Float && stored.kind != Float;
}

/// The file's own type, unless an image of it cannot be accessed in the kernel's way.
ElementType typeForFile(const Array &array, const Shape &shape, bool isPicture,
                        std::optional<ScalarType::Kind> access) {
  size_t lanes = array.shape.size() > shape.axes ? array.shape.back() : 1;
  return {findChannel(array.type, access) ? array.type : ScalarType{access.value_or(Float)},
          !isPicture      ? static_cast<uint32_t>(lanes)
          : shape.isDepth ? 1
                          : 4};
}

Result<Grid> loadTexels(const std::string &text, const Shape &shape,
                        std::optional<ElementType> &type, std::optional<ScalarType::Kind> access,
                        const BindContext &context) {
  if (!isDataFile(text)) {
    type = type.value_or(ElementType{{access.value_or(Float)}, shape.isDepth ? 1U : 4U});
    return generate(text, *type);
  }
  Result<DataFile> file = DataFile::read(text, context.files);
  if (!file)
    return file.error();
  Array &array = file->array;
  if (!file->isPicture && array.shape.size() > shape.axes && array.shape.back() == 1)
    array.shape.pop_back();
  bool isAsked = type.has_value();
  type = type.value_or(typeForFile(array, shape, file->isPicture, access));
  bool normalizes = isNormalized(type->scalar, access);
  if (normalizes && access && !isAsked && !file->isPicture)
    context.console.report(Severity::Note, text + " holds " + std::string(array.type.name()) +
                                               " values, which the kernel sees divided by " +
                                               formatNumber(array.type.highest(), array.type));
  return file->toGrid(*type, normalizes ? PixelUse::NormalizedImage : PixelUse::Image,
                      context.console);
}

Result<runtime::ImageDescription> describe(const Grid &grid, const Shape &shape, ElementType type,
                                           uint32_t dataType) {
  if (grid.extent.size() != shape.axes || type.lanes > 4 ||
      grid.array.shape.size() != shape.axes + (type.lanes > 1 ? 1 : 0))
    return Error{"an " + std::string(shape.typeName) + " needs " + std::to_string(shape.axes) +
                 " axes, and one to four channels"};
  uint32_t order = shape.isDepth     ? CL_DEPTH
                   : type.lanes == 1 ? CL_R
                   : type.lanes == 2 ? CL_RG
                                     : CL_RGBA;
  runtime::ImageDescription description{shape.type, {order, dataType}};
  bool isArray = shape.type == ImageType::Image1DArray || shape.type == ImageType::Image2DArray;
  std::array lengths = {&description.width, &description.height, &description.depth};
  if (isArray)
    lengths[shape.axes - 1] = &description.layers;
  for (size_t axis = 0; axis < shape.axes; ++axis)
    *lengths[axis] = static_cast<uint32_t>(std::min<size_t>(grid.extent[axis], UINT32_MAX));
  return description;
}

} // namespace

Result<void> bindImage(BoundArgument &argument, const Argument &parameter,
                       const ImageRequest &request, const BindContext &context) {
  std::optional<ElementType> asked = request.asked;
  std::optional<ScalarType::Kind> access = accessOf(request);
  CLAST_TRY_ASSIGN(Shape shape, shapeOf(parameter));
  CLAST_TRY_ASSIGN(Grid grid, loadTexels(request.text, shape, asked, access, context));
  ElementType type = *asked;
  const Channel *channel = findChannel(type.scalar, access);
  if (!channel)
    return Error{"the kernel accesses it as " +
                 std::string(ScalarType{access.value_or(Float)}.name()) + ", which an image of " +
                 std::string(type.scalar.name()) + " does not allow"};
  if (type.lanes == 3) {
    Number opaque = isNormalized(type.scalar, access) ? type.scalar.highest() : 1;
    type.lanes = 4;
    CLAST_TRY_ASSIGN(grid.array, resizeLastAxis(grid.array, 4, opaque));
  }
  CLAST_TRY_ASSIGN(runtime::ImageDescription description,
                   describe(grid, shape, type, channel->dataType));
  CLAST_TRY_ASSIGN(argument.value, plain(runtime::Image::create(context.device, description)));
  argument.contents = std::move(grid);
  argument.type = type;
  return {};
}

} // namespace clast::cli
