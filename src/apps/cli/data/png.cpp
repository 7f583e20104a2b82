#include "apps/cli/data/png.h"

#include <array>
#include <cstring>

#include <png.h>

namespace clast::cli {
namespace {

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

Result<Picture> read(std::string_view bytes) {
  Reader reader;
  auto &[png, info] = reader;
  png_set_user_limits(png, maxSide, maxSide);
  png_set_read_fn(png, &bytes, readBytes);
  png_read_info(png, info);
  int colourType = png_get_color_type(png, info);
  bool isPlainColour = (colourType == PNG_COLOR_TYPE_RGB || colourType == PNG_COLOR_TYPE_RGBA) &&
                       png_get_valid(png, info, PNG_INFO_tRNS) == 0;
  png_set_expand(png);
  png_set_swap(png);
  png_set_interlace_handling(png);
  png_read_update_info(png, info);
  Result<Array> pixels =
      Array::zeros(png_get_bit_depth(png, info) == 16 ? ushortType : ucharType,
                   {png_get_image_height(png, info), png_get_image_width(png, info),
                    png_get_channels(png, info)});
  if (!pixels)
    return pixels.error();
  std::vector<png_bytep> rows(pixels->shape[0]);
  for (size_t row = 0; row < rows.size(); ++row)
    rows[row] = &pixels->bytes[row * png_get_rowbytes(png, info)];
  png_read_image(png, rows.data());
  png_read_end(png, nullptr);
  return Picture{std::move(*pixels), isPlainColour};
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

} // namespace

Result<Picture> decodePng(std::string_view bytes) {
  try {
    return read(bytes);
  } catch (const PngFailure &failure) {
    return Error{"not a valid PNG file: " + failure.message};
  }
}

Result<std::string> encodePng(const Array &pixels) {
  size_t channels = pixels.shape.size() == 3 ? pixels.shape[2] : 1;
  if (pixels.shape.size() < 2 || pixels.shape.size() > 3 || channels > 4)
    return Error{"a PNG file has a width, a height and at most four channels"};
  try {
    return write(pixels, channels);
  } catch (const PngFailure &failure) {
    return Error{failure.message};
  }
}

} // namespace clast::cli
