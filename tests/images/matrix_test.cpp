// Image types, formats and samplers against the specification's formulas.

#include "images/image_model.h"

#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <random>

namespace clast::test {
namespace {

using Bits = std::array<uint32_t, 4>;

constexpr cl_image_format rgbaFloat{CL_RGBA, CL_FLOAT};

std::string describe(cl_image_format format) {
  return (testing::Message() << std::hex << "order " << format.image_channel_order << ", type "
                             << format.image_channel_data_type)
      .GetString();
}

/// Defines the macros that the kernels below are written in.
std::string optionsFor(const ImageKind &kind, const std::string &suffix) {
  std::string scalar = suffix == "f" ? "float" : suffix == "i" ? "int" : "uint";
  return std::string("-cl-std=CL3.0 -DIMAGE=") + kind.typeName + " -DLANES=" + kind.lanes() +
         " -DREAD=read_image" + suffix + " -DWRITE=write_image" + suffix + " -DCOLOUR=" + scalar +
         "4";
}

/// Points in and around the image. They lie on odd sixteenths of a texel, so that no nearest read
/// is a tie. In a volume they lie on odd eighths and quarters, so that there too each texel's
/// weight is exact in the 8 bits that a device may have.
std::vector<Point> pointsFor(const ImageModel &model, bool normalized) {
  const std::array<int, 3> steps =
      model.kind.axes == 3 ? std::array{8, 8, 4} : std::array{16, 16, 0};
  std::mt19937 random(model.kind.type);
  std::vector<Point> points(96);
  for (Point &point : points) {
    for (unsigned axis = 0; axis < model.kind.axes; ++axis) {
      int size = model.size[axis];
      int reach = random() % 2 == 0 ? size + 2 : 5 * size;
      int half = steps[axis] / 2;
      int position = 2 * static_cast<int>(random() % (half * reach)) + 1 - half * (reach - size);
      point[axis] =
          static_cast<float>(position) / static_cast<float>(steps[axis] * (normalized ? size : 1));
    }
    if (model.kind.arrayed)
      point[model.kind.axes] = static_cast<float>(random() % 10) / 2 - 1;
  }
  return points;
}

void expectSamples(const ImageModel &model, const SamplerMode &mode,
                   const std::vector<Point> &points, const std::vector<Bits> &results,
                   double tolerance) {
  for (size_t index = 0; index < points.size(); ++index)
    ASSERT_EQ(difference(colourFromBits(results[index], model.format),
                         model.sample(mode, points[index]), tolerance),
              "")
        << mode.literal() << " at " << testing::PrintToString(points[index]) << ", "
        << describe(model.format);
}

constexpr const char *sampleSource = R"(
  kernel void sample(read_only IMAGE image, sampler_t sampler, global float4 *at, global COLOUR *out) {
    out[get_global_id(0)] = READ(image, sampler, at[get_global_id(0)] LANES);
  })";

void expectSampler(const Program &program, const std::string &kernel, const ImageModel &model,
                   const SamplerMode &mode, double tolerance) {
  const std::vector<Point> points = pointsFor(model, mode.normalized);
  std::vector<Bits> results(points.size());
  program.run(kernel, {{points.size()}}, model.upload(CL_MEM_READ_ONLY), mode.create(), points,
              results);
  expectSamples(model, mode, points, results, tolerance);
}

/// A device may keep only 8 bits of a weight, along each of up to three axes, and colours span 2.
double toleranceOf(const SamplerMode &mode) {
  return mode.filter == CL_FILTER_LINEAR ? 6.0 / 256 : 0;
}

class Sampled : public testing::TestWithParam<ImageKind> {};
class Unsampled : public testing::TestWithParam<ImageKind> {};

TEST_P(Sampled, ArgumentSamplers) {
  ImageModel model(GetParam(), rgbaFloat);
  Program program(sampleSource, optionsFor(GetParam(), "f"));
  for (const SamplerMode &mode : samplerModes())
    expectSampler(program, "sample", model, mode, toleranceOf(mode));
}

// filter-in-kernel, filter-signed-bytes and filter-unsigned-bytes
TEST_P(Sampled, BytesAreFilteredWithinOneStep) {
  Program program(sampleSource, optionsFor(GetParam(), "f"));
  for (auto [format, steps] : {std::pair<cl_image_format, int>{{CL_RGBA, CL_UNORM_INT8}, 255},
                               {{CL_R, CL_UNORM_INT8}, 255},
                               {{CL_RGBA, CL_SNORM_INT8}, 127}})
    for (const SamplerMode &mode : samplerModes())
      expectSampler(program, "sample", ImageModel(GetParam(), format), mode, 1.0 / steps);
}

TEST_P(Sampled, LiteralSamplers) {
  std::vector<SamplerMode> modes = samplerModes();
  std::string source;
  for (size_t index = 0; index < modes.size(); ++index)
    source +=
        "kernel void sample" + std::to_string(index) +
        "(read_only IMAGE image, sampler_t unused, global float4 *at, global float4 *out) {"
        "  const sampler_t sampler = " +
        modes[index].literal() +
        "; out[get_global_id(0)] = read_imagef(image, sampler, at[get_global_id(0)] LANES); }\n";
  Program program(source, optionsFor(GetParam(), "f"));
  ImageModel model(GetParam(), rgbaFloat);
  for (size_t index = 0; index < modes.size(); ++index)
    expectSampler(program, "sample" + std::to_string(index), model, modes[index],
                  toleranceOf(modes[index]));
}

TEST_P(Sampled, IntegerCoordinates) {
  ImageModel model(GetParam(), {CL_RG, CL_SIGNED_INT16});
  Program program(R"(
    kernel void sample(read_only IMAGE image, sampler_t sampler, global float4 *at, global int4 *out) {
      out[get_global_id(0)] = read_imagei(image, sampler, convert_int4_rtn(at[get_global_id(0)]) LANES);
    })",
                  optionsFor(GetParam(), "i"));
  std::vector<Point> points = pointsFor(model, false);
  for (Point &point : points)
    for (float &lane : point)
      lane = std::floor(lane);
  for (cl_addressing_mode addressing : {CL_ADDRESS_CLAMP, CL_ADDRESS_CLAMP_TO_EDGE}) {
    SamplerMode mode{false, addressing, CL_FILTER_NEAREST};
    std::vector<Bits> results(points.size());
    program.run("sample", {{points.size()}}, model.upload(CL_MEM_READ_ONLY), mode.create(),
                std::as_const(points), results);
    expectSamples(model, mode, points, results, 0);
  }
}

constexpr const char *copySource = R"(
  kernel void copy(read_only IMAGE in, write_only IMAGE out, global int4 *at) {
    WRITE(out, at[get_global_id(0)] LANES, READ(in, at[get_global_id(0)] LANES));
  })";

/// The target starts with other contents, since they depend on the format.
void expectCopy(const Program &program, const ImageKind &kind, cl_image_format from,
                cl_image_format to, double tolerance) {
  ImageModel source(kind, from);
  ImageModel target(kind, to);
  Handle<cl_mem> written = target.upload(CL_MEM_WRITE_ONLY);
  const auto positions = source.positions();
  program.run("copy", {{positions.size()}}, source.upload(CL_MEM_READ_ONLY), written, positions);
  target.download(written);
  for (auto [x, y, z, unused] : positions)
    ASSERT_EQ(difference(target.texel({x, y, z}), source.texel({x, y, z}), tolerance), "")
        << describe(to) << " at " << x << ", " << y << ", " << z;
}

TEST_P(Unsampled, ReadsAndWrites) {
  auto copyAs = [&](const char *suffix, cl_channel_type from, cl_channel_type to) {
    expectCopy(Program(copySource, optionsFor(GetParam(), suffix)), GetParam(), {CL_RGBA, from},
               {CL_RGBA, to}, 0);
  };
  copyAs("f", CL_HALF_FLOAT, CL_FLOAT);
  copyAs("i", CL_SIGNED_INT8, CL_SIGNED_INT32);
  copyAs("ui", CL_UNSIGNED_INT8, CL_UNSIGNED_INT16);
  if (deviceHas("cl_khr_fp16"))
    copyAs("h", CL_FLOAT, CL_HALF_FLOAT);
}

TEST_P(Unsampled, ReadWriteImages) {
  ImageModel before(GetParam(), {CL_RGBA, CL_SIGNED_INT16});
  Handle<cl_mem> image = before.upload(CL_MEM_READ_WRITE);
  const auto positions = before.positions();
  Program(R"(
    kernel void twice(read_write IMAGE image, global int4 *at) {
      for (int round = 0; round < 2; ++round) {
        write_imagei(image, at[get_global_id(0)] LANES, read_imagei(image, at[get_global_id(0)] LANES) / 2);
        atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
      }
    })",
          optionsFor(GetParam(), "i"))
      .run("twice", {{positions.size()}}, image, positions);
  ImageModel after = before;
  after.download(image);
  for (auto [x, y, z, unused] : positions)
    ASSERT_EQ(after.texel({x, y, z})[2], std::trunc(before.texel({x, y, z})[2] / 4));
}

auto kindName = [](const auto &info) { return std::string(info.param.name); };

INSTANTIATE_TEST_SUITE_P(Images, Sampled,
                         testing::Values(image1D, image1DArray, image2D, flatImage, image2DArray,
                                         image3D),
                         kindName);
INSTANTIATE_TEST_SUITE_P(Images, Unsampled,
                         testing::Values(image1D, image1DBuffer, image1DArray, image2D, flatImage,
                                         image2DArray, image3D),
                         kindName);

class Formats : public testing::TestWithParam<ImageKind> {
protected:
  const Program &programFor(const char *source, cl_image_format format) {
    std::string suffix = accessSuffix(format);
    return programs.try_emplace(suffix, source, optionsFor(GetParam(), suffix)).first->second;
  }

private:
  std::map<std::string, Program> programs;
};

TEST_P(Formats, ReadWithTheirBorderColour) {
  for (cl_image_format format : supportedFormats(CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D)) {
    // The specification allows half a step of the 8-bit encoding for sRGB, and a few ULP otherwise.
    bool srgb = format.image_channel_order == CL_sRGBA || format.image_channel_order == CL_sBGRA;
    expectSampler(programFor(sampleSource, format), "sample", ImageModel(GetParam(), format),
                  {false, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST}, srgb ? 0.0045 : 2e-7);
  }
}

TEST_P(Formats, KeepWhatIsWritten) {
  for (cl_image_format format : supportedFormats(CL_MEM_WRITE_ONLY, CL_MEM_OBJECT_IMAGE2D)) {
    ImageModel source(GetParam(), format);
    Handle<cl_mem> written = source.upload(CL_MEM_WRITE_ONLY);
    const size_t origin[3] = {};
    const size_t region[] = {5, 3, 1};
    const Bits black{};
    check(clEnqueueFillImage(queue(), written, &black, origin, region, 0, nullptr, nullptr));
    const auto positions = source.positions();
    programFor(copySource, format)
        .run("copy", {{positions.size()}}, source.upload(CL_MEM_READ_ONLY), written, positions);
    ImageModel target = source;
    target.download(written);
    for (auto [x, y, z, unused] : positions)
      ASSERT_EQ(target.texel({x, y, z}), source.texel({x, y, z})) << describe(format);
  }
}

INSTANTIATE_TEST_SUITE_P(Images, Formats, testing::Values(image2D, flatImage), kindName);

} // namespace
} // namespace clast::test
