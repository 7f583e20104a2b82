#include "apps/cli/data/png.h"

#include "support/try.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include <png.h>

namespace clast::cli {
namespace {

constexpr ScalarType uchar = {ScalarType::Unsigned, 1};
constexpr ScalarType ushort = {ScalarType::Unsigned, 2};
constexpr uint32_t maxSide = 32768;

// libpng needs an error handler that does not return, and its frames hold nothing to release.
struct PngFailure {
  std::string message;
};

[[noreturn]] void fail(png_structp, const char *message) { throw PngFailure{message}; }
void ignoreWarning(png_structp, const char *) {}

void readBytes(png_structp png, png_bytep to, size_t size) {
  auto &rest = *static_cast<std::string_view *>(png_get_io_ptr(png));
  if (rest.size() < size)
    fail(png, "it is truncated");
  std::memcpy(to, rest.data(), size);
  rest.remove_prefix(size);
}

void appendBytes(png_structp png, png_bytep from, size_t size) {
  static_cast<std::string *>(png_get_io_ptr(png))->append(from, from + size);
}

struct Reader {
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, ignoreWarning);
  png_infop info = png_create_info_struct(png);
  ~Reader() { png_destroy_read_struct(&png, &info, nullptr); }
};

struct Writer {
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, ignoreWarning);
  png_infop info = png_create_info_struct(png);
  ~Writer() { png_destroy_write_struct(&png, &info); }
};

Result<Array> read(std::string_view bytes) {
  Reader reader;
  auto &[png, info] = reader;
  png_set_user_limits(png, maxSide, maxSide);
  png_set_read_fn(png, &bytes, readBytes);
  png_read_png(png, info, PNG_TRANSFORM_EXPAND | PNG_TRANSFORM_SWAP_ENDIAN, nullptr);
  Array array =
      CLAST_TRY(Array::zeros(png_get_bit_depth(png, info) == 16 ? ushort : uchar,
                             {png_get_image_height(png, info), png_get_image_width(png, info),
                              png_get_channels(png, info)}));
  size_t rowSize = array.bytes.size() / array.shape[0];
  for (size_t row = 0; row < array.shape[0]; ++row)
    std::memcpy(&array.bytes[row * rowSize], png_get_rows(png, info)[row], rowSize);
  return array;
}

std::string write(const Array &pixels, size_t channels) {
  constexpr std::array colourTypes = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                      PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA};
  Writer writer;
  auto &[png, info] = writer;
  std::string bytes;
  png_set_write_fn(png, &bytes, appendBytes, [](png_structp) {});
  png_set_IHDR(png, info, pixels.shape[1], pixels.shape[0], 8 * pixels.type.size,
               colourTypes[channels - 1], PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
               PNG_FILTER_TYPE_DEFAULT);
  png_write_info(png, info);
  png_set_swap(png);
  size_t rowSize = pixels.bytes.size() / pixels.shape[0];
  for (size_t row = 0; row < pixels.shape[0]; ++row)
    png_write_row(png, &pixels.bytes[row * rowSize]);
  png_write_end(png, info);
  return bytes;
}

Result<Array> toPixels(const Array &array, size_t channels) {
  if (array.type == uchar || array.type == ushort)
    return array;
  Number black = 0;
  Number white = array.type.kind == ScalarType::Float || channels == 1 ? 1 : uchar.highest();
  for (size_t i = 0; channels == 1 && i < array.count(); ++i) {
    if (Number value = array.at(i); std::isfinite(value)) {
      black = std::min(black, value);
      white = std::max(white, value);
    }
  }
  Array pixels = CLAST_TRY(Array::zeros(uchar, array.shape));
  for (size_t i = 0; i < array.count(); ++i) {
    auto level = static_cast<double>((array.at(i) - black) / (white - black));
    pixels.bytes[i] = static_cast<uint8_t>(level > 0 ? std::lround(std::min(level, 1.0) * 255) : 0);
  }
  return pixels;
}

} // namespace

Result<Array> decodePng(std::string_view bytes) {
  try {
    return read(bytes);
  } catch (const PngFailure &failure) {
    return Error{"not a valid PNG file: " + failure.message};
  }
}

Result<std::string> encodePng(const Array &array) {
  size_t channels = array.shape.size() == 3 ? array.shape[2] : 1;
  if (array.shape.size() < 2 || array.shape.size() > 3 || channels > 4)
    return Error{"a PNG file has a width, a height and at most four channels"};
  try {
    return write(CLAST_TRY(toPixels(array, channels)), channels);
  } catch (const PngFailure &failure) {
    return Error{failure.message};
  }
}

} // namespace clast::cli
