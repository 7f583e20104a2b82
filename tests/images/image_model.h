#pragma once

#include "support/driver.h"

#include <array>
#include <cstdint>
#include <ostream>
#include <string>
#include <vector>

/// Images on the host, read by the formulas of the OpenCL specification.
namespace clast::test {

using Colour = std::array<double, 4>;
using Point = std::array<float, 4>;

struct SamplerMode {
  bool normalized;
  cl_addressing_mode addressing;
  cl_filter_mode filter;

  /// As OpenCL C writes it.
  std::string literal() const;
  Handle<cl_sampler> create() const;
};

/// Every mode whose results the specification defines outside the image too.
std::vector<SamplerMode> samplerModes();

struct ImageKind {
  const char *name;
  const char *typeName;
  cl_mem_object_type type;
  unsigned axes;
  bool arrayed = false;
  bool inBuffer = false;

  /// The coordinates' type for `scalar`, and the matching lanes of a 4-vector.
  std::string coordinateType(const std::string &scalar) const;
  std::string lanes() const;
};

// NOLINTNEXTLINE(readability-identifier-naming): GoogleTest looks for this name
inline void PrintTo(const ImageKind &kind, std::ostream *stream) { *stream << kind.name; }

inline constexpr ImageKind image1D{"1D", "image1d_t", CL_MEM_OBJECT_IMAGE1D, 1};
inline constexpr ImageKind image1DBuffer{
    "1DBuffer", "image1d_buffer_t", CL_MEM_OBJECT_IMAGE1D_BUFFER, 1, false, true};
inline constexpr ImageKind image1DArray{"1DArray", "image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY,
                                        1, true};
inline constexpr ImageKind image2D{"2D", "image2d_t", CL_MEM_OBJECT_IMAGE2D, 2};
inline constexpr ImageKind flatImage{"Flat", "image2d_t", CL_MEM_OBJECT_IMAGE2D, 2, false, true};
inline constexpr ImageKind image2DArray{"2DArray", "image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY,
                                        2, true};
inline constexpr ImageKind image3D{"3D", "image3d_t", CL_MEM_OBJECT_IMAGE3D, 3};

std::vector<cl_image_format> supportedFormats(cl_mem_flags flags, cl_mem_object_type type);

/// `f`, `i` or `ui`, as in read_imagef.
std::string accessSuffix(cl_image_format format);

/// An image of 5, 3 and 4 texels along the axes that it has, with 3 layers if it is an array.
class ImageModel {
public:
  ImageModel(const ImageKind &kind, cl_image_format format);

  Handle<cl_mem> upload(cl_mem_flags flags) const;
  void download(cl_mem image);

  /// The position's lanes are the axes and then the layer. Outside the image it gives the border.
  Colour texel(std::array<int, 3> position) const;
  Colour sample(const SamplerMode &mode, const Point &point) const;
  /// Every texel's position, in the order of memory.
  std::vector<std::array<int, 4>> positions() const;

  const ImageKind kind;
  const cl_image_format format;
  /// By axis, and then the number of layers.
  std::array<int, 3> size{1, 1, 1};

private:
  double channel(size_t index) const;
  size_t channelBytes() const;
  size_t rowPitch() const;

  /// Which colour component each stored channel holds.
  std::string channels;
  std::vector<uint8_t> bytes;
};

/// A colour as a kernel stored it, in floats or integers as the format asks.
Colour colourFromBits(const std::array<uint32_t, 4> &bits, cl_image_format format);

/// Empty if the colours agree within the tolerance, otherwise both of them.
std::string difference(const Colour &actual, const Colour &expected, double tolerance);

} // namespace clast::test
