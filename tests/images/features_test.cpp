#include "images/image_model.h"

#include <CL/cl_ext.h>
#include <gtest/gtest.h>

namespace clast::test {
namespace {

constexpr cl_image_format redFloat{CL_R, CL_FLOAT};
constexpr SamplerMode border{false, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST};
constexpr SamplerMode edge{false, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST};

template <class T>
Handle<cl_mem> makeImage(cl_image_format format, const cl_image_desc &description,
                         std::vector<T> texels) {
  return create(clReleaseMemObject, clCreateImage, context(),
                texels.empty() ? CL_MEM_READ_WRITE : CL_MEM_COPY_HOST_PTR, &format, &description,
                texels.empty() ? nullptr : texels.data());
}

Handle<cl_mem> makeRow(const std::vector<float> &texels) {
  return makeImage(redFloat, {CL_MEM_OBJECT_IMAGE2D, texels.size(), 1}, texels);
}

/// 8 x 8 texels and three smaller levels, each filled with its number of steps.
Handle<cl_mem> makeMipmapped(cl_image_format format = redFloat, float step = 10) {
  Handle<cl_mem> image = makeImage<float>(format,
                                          {.image_type = CL_MEM_OBJECT_IMAGE2D,
                                           .image_width = 8,
                                           .image_height = 8,
                                           .num_mip_levels = 4},
                                          {});
  for (size_t level = 0; level < 4; ++level) {
    const size_t origin[] = {0, 0, level};
    const size_t region[] = {8U >> level, 8U >> level, 1};
    const Point colour{step * static_cast<float>(level)};
    check(clEnqueueFillImage(queue(), image, &colour, origin, region, 0, nullptr, nullptr));
  }
  return image;
}

class Queries : public testing::TestWithParam<const char *> {
protected:
  /// The values of some expressions in a kernel with these parameters.
  template <class... Arguments>
  static std::vector<int> evaluate(const std::string &parameters,
                                   const std::vector<std::string> &expressions,
                                   Arguments &&...arguments) {
    std::string source = "kernel void ask(global int *out, " + parameters + ") {";
    for (const std::string &expression : expressions)
      source += "*out++ = " + expression + ";\n";
    std::vector<int> values(expressions.size(), -1);
    Program(source + "}", std::string("-cl-std=CL3.0 --image-queries=") + GetParam())
        .run("ask", {{1}}, values, std::forward<Arguments>(arguments)...);
    return values;
  }

  static Handle<cl_mem> any(const ImageKind &kind, cl_image_format format = redFloat,
                            cl_mem_flags flags = CL_MEM_READ_WRITE) {
    return ImageModel(kind, format).upload(flags);
  }
};

TEST_P(Queries, Sizes) {
  EXPECT_EQ(evaluate("image1d_t a, image1d_buffer_t b, write_only image2d_t c, image3d_t d",
                     {"get_image_width(a)", "get_image_width(b)", "get_image_width(c)",
                      "get_image_height(c)", "get_image_dim(c).y", "get_image_depth(d)",
                      "get_image_dim(d).z", "get_image_dim(d).w"},
                     any(image1D), any(image1DBuffer), any(image2D), any(image3D)),
            (std::vector{5, 5, 5, 3, 3, 4, 4, 0}));
}

TEST_P(Queries, ArraySizes) {
  EXPECT_EQ(evaluate("image1d_array_t a, image2d_array_t b",
                     {"get_image_array_size(a)", "get_image_array_size(b)", "get_image_dim(b).y"},
                     makeImage<float>(redFloat, {CL_MEM_OBJECT_IMAGE1D_ARRAY, 4, 0, 0, 6}, {}),
                     makeImage<float>(redFloat, {CL_MEM_OBJECT_IMAGE2D_ARRAY, 4, 2, 0, 7}, {})),
            (std::vector{6, 7, 2}));
}

TEST_P(Queries, MipLevels) {
  EXPECT_EQ(
      evaluate("image2d_t a, image2d_t b",
               {"get_image_num_mip_levels(a)", "get_image_width(a)", "get_image_num_mip_levels(b)"},
               makeMipmapped(), any(image2D)),
      (std::vector{4, 8, 1}));
}

TEST_P(Queries, Format) {
  EXPECT_EQ(evaluate("image2d_t a, image2d_t b",
                     {"get_image_channel_order(a)", "get_image_channel_data_type(a)",
                      "clast_image_srgb_channel_order(a)", "clast_image_srgb_channel_order(b)"},
                     any(image2D, {CL_RG, CL_SIGNED_INT16}),
                     any(image2D, {CL_sRGBA, CL_UNORM_INT8}, CL_MEM_READ_ONLY)),
            (std::vector{CL_RG, CL_SIGNED_INT16, 0, CL_sRGBA}));
}

TEST_P(Queries, Samplers) {
  std::vector<std::string> expressions;
  for (const char *sampler : {"a", "b", "CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST"})
    for (const char *property : {"address_mode", "normalized_coords", "filter_mode", "needs_snap"})
      expressions.push_back(std::string("clast_sampler_") + property + "(" + sampler + ")");
  SamplerMode repeating{true, CL_ADDRESS_REPEAT, CL_FILTER_LINEAR};
  EXPECT_EQ(evaluate("sampler_t a, sampler_t b", expressions, border.create(), repeating.create()),
            (std::vector{4, 0, 0x10, 1, 6, 1, 0x20, 0, 4, 0, 0x10, 1}));
}

TEST_P(Queries, FlatImages) {
  EXPECT_EQ(
      evaluate("image2d_t a, image2d_t b",
               {"clast_image_is_flat(a)", "clast_image_is_flat(b)", "clast_image_flat_offset(a)",
                "clast_image_flat_width(a)", "clast_image_flat_height(a)",
                "clast_image_flat_pitch(a)", "get_image_width(a)", "get_image_height(a)"},
               any(flatImage), any(image2D)),
      (std::vector{1, 0, 0, 5, 3, 7, 5, 3}));
}

TEST_P(Queries, MoveToABufferWhenPushConstantsAreFull) {
  std::vector<int> values(3);
  Program("kernel void ask(global int *out, image2d_t a, int16 big) { out[0] = "
          "get_image_channel_order(a);"
          "out[1] = get_image_height(a); out[2] = big.s7; }",
          std::string("-max-pushconstant-size=64 --image-queries=") + GetParam())
      .run("ask", {{1}}, values, any(image2D), cl_int16{{0, 1, 2, 3, 4, 5, 6, 77}});
  EXPECT_EQ(values, (std::vector{CL_R, 3, 77}));
}

TEST_P(Queries, ReachThroughHelpers) {
  std::vector<int> values(2);
  Program(R"(
    __attribute__((noinline)) int inner(image2d_t i, sampler_t s) {
      return read_imageui(i, s, (int2)(get_image_width(i) - 1, 0)).x + clast_sampler_address_mode(s);
    }
    __attribute__((noinline)) int outer(sampler_t s, image2d_t i) { return inner(i, s); }
    kernel void ask(global int *out, image2d_t a, image2d_t b, sampler_t s) {
      out[0] = outer(s, a);
      out[1] = outer(CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST, b);
    })",
          std::string("--image-queries=") + GetParam())
      .run("ask", {{1}}, values,
           makeImage<uint8_t>({CL_R, CL_UNSIGNED_INT8}, {CL_MEM_OBJECT_IMAGE2D, 2, 1}, {0, 100}),
           makeImage<uint8_t>({CL_R, CL_UNSIGNED_INT8}, {CL_MEM_OBJECT_IMAGE2D, 3, 1}, {0, 0, 200}),
           edge.create());
  EXPECT_EQ(values, (std::vector{102, 204}));
}

INSTANTIATE_TEST_SUITE_P(Images, Queries, testing::Values("native", "implicit"),
                         [](const auto &info) { return std::string(info.param); });

TEST(Images, TinyNegativeCoordinatesReadTheBorder) {
  std::vector<float> values{-1e-20F, -1e-42F, -0.0F, 0.5F};
  Program(R"(kernel void k(image2d_t image, sampler_t sampler, global float *v) {
               v[get_global_id(0)] = read_imagef(image, sampler, (float2)(v[get_global_id(0)], 0.5f)).x;
             })",
          "--snap-negative-coordinates")
      .run("k", {{values.size()}}, makeRow({7, 8}), border.create(), values);
  EXPECT_EQ(values, (std::vector<float>{0, 0, 7, 7}));
}

TEST(Images, LevelsAndGradientsChooseMipLevels) {
  const std::vector<cl_sampler_properties> properties{CL_SAMPLER_MIP_FILTER_MODE_KHR,
                                                      CL_FILTER_LINEAR, CL_SAMPLER_ADDRESSING_MODE,
                                                      CL_ADDRESS_REPEAT, 0};
  std::vector<float> values(5);
  Program(R"(
    kernel void k(image2d_t image, sampler_t blending, global float *v) {
      const sampler_t nearest = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;
      const sampler_t whole = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
      v[0] = read_imagef(image, nearest, (float2)0.4f, 2.0f).x;
      v[1] = read_imagef(image, nearest, (float2)0.4f, 9.0f).x;
      v[2] = read_imagef(image, nearest, (float2)0.4f, (float2)(0.25f, 0), (float2)(0, 0.125f)).x;
      v[3] = read_imagef(image, blending, (float2)0.4f, 1.5f).x;
      v[4] = read_imagef(image, whole, (int2)(7, 7)).x + 1;
    })",
          "-cl-std=CL3.0")
      .run("k", {{1}}, makeMipmapped({CL_R, CL_HALF_FLOAT}),
           create(clReleaseSampler, clCreateSamplerWithProperties, context(), properties.data()),
           values);
  EXPECT_EQ(values, (std::vector<float>{20, 30, 10, 15, 1}));
}

TEST(Images, EachMipLevelIsFilteredByItsOwnSize) {
  for (auto [format, step] :
       {std::pair<cl_image_format, float>{redFloat, 10}, {{CL_R, CL_UNORM_INT8}, 0.2F}}) {
    std::vector<float> values(4);
    Program(R"(
      kernel void k(image2d_t image, global float *v) {
        const sampler_t s = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;
        v[get_global_id(0)] = read_imagef(image, s, (float2)(0.125f, 0.5f), get_global_id(0) + 1.2f).x;
      })",
            "-cl-std=CL3.0")
        .run("k", {{values.size()}}, makeMipmapped(format, step), values);
    // The level's number, times the weight that does not go to the border.
    const float expected[] = {1 * 1.0F, 2 * 0.75F, 3 * 0.625F, 3 * 0.625F};
    for (size_t index = 0; index < values.size(); ++index)
      EXPECT_NEAR(values[index], expected[index] * step, step / 50) << index;
  }
}

TEST(Images, FilteredMipLevelsAreBlended) {
  for (cl_filter_mode mipFilter : {CL_FILTER_NEAREST, CL_FILTER_LINEAR}) {
    const std::vector<cl_sampler_properties> properties{CL_SAMPLER_MIP_FILTER_MODE_KHR,
                                                        mipFilter,
                                                        CL_SAMPLER_FILTER_MODE,
                                                        CL_FILTER_LINEAR,
                                                        CL_SAMPLER_ADDRESSING_MODE,
                                                        CL_ADDRESS_CLAMP_TO_EDGE,
                                                        0};
    std::vector<float> values{-1.5F, 1, 1.75F, 7.5F};
    Program(R"(
      kernel void k(image2d_t image, sampler_t s, global float *v) {
        v[get_global_id(0)] = read_imagef(image, s, (float2)0.4f, v[get_global_id(0)]).x;
      })",
            "-cl-std=CL3.0")
        .run("k", {{values.size()}}, makeMipmapped({CL_R, CL_UNORM_INT8}, 0.2F),
             create(clReleaseSampler, clCreateSamplerWithProperties, context(), properties.data()),
             values);
    const float expected[] = {0, 0.2F, mipFilter == CL_FILTER_LINEAR ? 0.35F : 0.4F, 0.6F};
    for (size_t index = 0; index < values.size(); ++index)
      EXPECT_NEAR(values[index], expected[index], 1.0 / 255) << index;
  }
}

TEST(Images, UnnormalizedCoordinatesDoNotRepeatInAnyFormat) {
  std::vector<float> values(2);
  const cl_image_desc row{CL_MEM_OBJECT_IMAGE2D, 2, 1};
  Program(R"(
    kernel void k(image2d_t floats, image2d_t bytes, global float *v) {
      const sampler_t s = CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;
      v[0] = read_imagef(floats, s, (float2)(2, 0.5f)).x;
      v[1] = read_imagef(bytes, s, (float2)(2, 0.5f)).x;
    })")
      .run("k", {{1}}, makeRow({0, 1}), makeImage<uint8_t>({CL_R, CL_UNORM_INT8}, row, {0, 255}),
           values);
  EXPECT_EQ(values, (std::vector<float>{1, 1}));
}

TEST(Images, ACpuFiltersAVolumeExactlyAtTheCentresOfTexels) {
  if (info<cl_device_type>(clGetDeviceInfo, device(), CL_DEVICE_TYPE) != CL_DEVICE_TYPE_CPU)
    GTEST_SKIP() << "only a CPU's filter is expected to be exact";
  // Dividing by this width and multiplying again changes some coordinates.
  constexpr size_t width = 86;
  std::vector<float> texels(2 * width);
  for (size_t index = 0; index < texels.size(); index += 2)
    texels[index] = 1e6F;
  std::vector<float> values(width);
  Program(R"(
    kernel void k(image3d_t image, global float *v) {
      const float4 centre = (float4)(get_global_id(0), 0, 0, 0) + 0.5f;
      v[get_global_id(0)] = read_imagef(image, CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR, centre).x;
    })")
      .run("k", {{width}}, makeImage(redFloat, {CL_MEM_OBJECT_IMAGE3D, width, 1, 2}, texels),
           values);
  texels.resize(width);
  EXPECT_EQ(values, texels);
}

TEST(Images, WritesChooseMipLevels) {
  if (!deviceHas("cl_khr_mipmap_image_writes"))
    GTEST_SKIP() << "the device has too few storage images";
  Handle<cl_mem> image = makeMipmapped();
  Program program(R"(
    kernel void put(write_only image2d_t out) {
      int level = get_global_id(0);
      if (level != 2)
        write_imagef(out, (int2)0, level, (float4)(100 + level + get_image_num_mip_levels(out)));
    }
    kernel void get(image2d_t in, global float *v) {
      const sampler_t s = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
      v[get_global_id(0)] = read_imagef(in, s, (float2)0.01f, (float)get_global_id(0)).x;
    })",
                  "-cl-std=CL3.0");
  std::vector<float> values(4);
  program.run("put", {{6}}, image);
  program.run("get", {{4}}, image, values);
  EXPECT_EQ(values, (std::vector<float>{104, 105, 20, 107}));
}

TEST(Images, AnImageSharesItsTexelsWithAnSrgbView) {
  cl_image_desc description{CL_MEM_OBJECT_IMAGE2D, 1, 1};
  Handle<cl_mem> linear = makeImage<uint8_t>({CL_RGBA, CL_UNORM_INT8}, description, {});
  description.mem_object = linear;
  auto viewAs = [&](cl_image_format format) {
    return create(clReleaseMemObject, clCreateImage, context(), CL_MEM_READ_ONLY, &format,
                  &description, nullptr);
  };
  Program program(R"(
    kernel void put(write_only image2d_t out) { write_imagef(out, (int2)0, (float4)0.6f); }
    kernel void get(image2d_t in, global float4 *v) { *v = read_imagef(in, (int2)0); })");
  std::vector<float> colour(4);
  check(Kernel(program, "put").bind(linear).enqueue({{1}}));
  program.run("get", {{1}}, viewAs({CL_sRGBA, CL_UNORM_INT8}), colour);
  EXPECT_NEAR(colour[0], 0.3185, 0.0025);
  EXPECT_FLOAT_EQ(colour[3], 0.6F);
  EXPECT_THROW(viewAs({CL_BGRA, CL_UNORM_INT8}), std::runtime_error);
}

TEST(Images, OneSamplerReadsPlainAndLayeredImages) {
  std::vector<float> values(2);
  Program(R"(kernel void k(image2d_t plain, image1d_array_t layered, sampler_t s, global float *v) {
               v[0] = read_imagef(plain, s, (float2)(2.5f, 0)).x;
               v[1] = read_imagef(layered, s, (float2)(1.5f, 1)).x;
             })")
      .run("k", {{1}}, makeRow({1, 2, 3, 4, 5}),
           makeImage<float>(redFloat, {CL_MEM_OBJECT_IMAGE1D_ARRAY, 3, 0, 0, 2},
                            {6, 7, 8, 9, 10, 11}),
           edge.create(), values);
  EXPECT_EQ(values, (std::vector<float>{3, 10}));
}

TEST(Images, AreReadInSeveralWays) {
  Program program(R"(kernel void k(image2d_t image, global float *v) {
    *v = get_image_channel_data_type(image) == CLK_FLOAT ? read_imagef(image, (int2)(1, 0)).x
                                                         : read_imageui(image, (int2)(1, 0)).x;
  })");
  std::vector<float> value(1);
  program.run("k", {{1}}, makeRow({0, 2.5}), value);
  EXPECT_EQ(value[0], 2.5);
  program.run("k", {{1}},
              makeImage<uint8_t>({CL_R, CL_UNSIGNED_INT8}, {CL_MEM_OBJECT_IMAGE2D, 2, 1}, {0, 200}),
              value);
  EXPECT_EQ(value[0], 200);
}

TEST(Images, SamplersAreChosenAtRunTime) {
  for (const char *level : {"-O0", "-O2"}) {
    std::vector<float> values{0, 1};
    Program(R"(
      constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
      kernel void k(image2d_t image, sampler_t given, global float *v) {
        size_t i = get_global_id(0);
        v[i] = read_imagef(image, v[i] != 0 ? edge : given, (int2)(-1, 0)).x;
      })",
            level)
        .run("k", {{2}}, makeRow({7, 8}), border.create(), values);
    EXPECT_EQ(values, (std::vector<float>{0, 7}));
  }
}

TEST(Images, DepthImagesHaveOneChannel) {
  cl_image_format depth{CL_DEPTH, CL_FLOAT};
  cl_image_desc description{CL_MEM_OBJECT_IMAGE2D, 2, 1};
  Handle<cl_mem> between = makeImage<float>(depth, description, {});
  Program program(R"(
    kernel void put(write_only image2d_depth_t out) { write_imagef(out, (int2)(1, 0), 0.25f); }
    kernel void get(image2d_depth_t in, global float *v) { *v = read_imagef(in, (int2)(1, 0)); })",
                  "-cl-std=CL3.0");
  std::vector<float> value(1);
  program.run("put", {{1}}, between);
  program.run("get", {{1}}, between, value);
  EXPECT_EQ(value[0], 0.25);
}

TEST(Images, WritesFollowTheChannelOrder) {
  const char *source = R"(kernel void k(write_only image2d_t out) {
    write_imageui(out, (int2)0, (uint4)(1, 2, 3, get_image_channel_order(out) == CLK_ARGB ? 4 : 0));
  })";
  Handle<cl_mem> image =
      makeImage<uint8_t>({CL_ARGB, CL_UNSIGNED_INT8}, {CL_MEM_OBJECT_IMAGE2D, 1, 1}, {});
  Program(source, "-cl-std=CL3.0").run("k", {{1}}, image);
  const size_t origin[] = {0, 0, 0};
  const size_t region[] = {1, 1, 1};
  std::vector<uint8_t> stored(4);
  check(clEnqueueReadImage(queue(), image, CL_TRUE, origin, region, 0, 0, stored.data(), 0, nullptr,
                           nullptr));
  EXPECT_EQ(stored, (std::vector<uint8_t>{4, 1, 2, 3}));
  EXPECT_EQ(Kernel(Program(source, "-cl-std=CL3.0 --image-queries=native"), "k")
                .bind(image)
                .enqueue({{1}}),
            CL_OUT_OF_RESOURCES);
}

TEST(Images, WritesSaturate) {
  Handle<cl_mem> image =
      makeImage<int8_t>({CL_RGBA, CL_SIGNED_INT8}, {CL_MEM_OBJECT_IMAGE2D, 1, 1}, {});
  std::vector<int> values(4);
  Program program(R"(
    kernel void put(write_only image2d_t out) { write_imagei(out, (int2)0, (int4)(300, -300, 5, -5)); }
    kernel void get(image2d_t in, global int4 *v) { *v = read_imagei(in, (int2)0); })");
  program.run("put", {{1}}, image);
  program.run("get", {{1}}, image, values);
  EXPECT_EQ(values, (std::vector{127, -128, 5, -5}));
}

TEST(Images, AFlatImageSharesItsBuffer) {
  size_t lead = info<cl_uint>(clGetDeviceInfo, device(), CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 32;
  Handle<cl_mem> whole = makeBuffer(std::vector<float>(lead + 6, 1));
  cl_buffer_region region{lead * sizeof(float), 6 * sizeof(float)};
  Handle<cl_mem> part = create(clReleaseMemObject, clCreateSubBuffer, cl_mem(whole), 0,
                               CL_BUFFER_CREATE_TYPE_REGION, &region);
  cl_image_desc description{CL_MEM_OBJECT_IMAGE2D, 2, 2, 0, 0, 3 * sizeof(float)};
  description.buffer = part;
  Handle<cl_mem> image = makeImage<float>(redFloat, description, {});
  Program program(R"(
    kernel void viaBuffer(global float *texels) { texels[4] = 9; }
    kernel void viaImage(image2d_t in, global float *v) { *v = read_imagef(in, (int2)(1, 1)).x; }
    kernel void put(write_only image2d_t out) {
      write_imagef(out, (int2)(0, 1), (float4)5);
      write_imagef(out, (int2)(2, 0), (float4)6);
    })");
  std::vector<float> value(1);
  program.run("viaBuffer", {{1}}, part);
  program.run("viaImage", {{1}}, image, value);
  program.run("put", {{1}}, image);
  EXPECT_EQ(value[0], 9);
  EXPECT_EQ(readBuffer<float>(part), (std::vector<float>{1, 1, 1, 5, 9, 1}));
}

TEST(Images, BadDescriptionsGetTheirErrorCodes) {
  auto codeFor = [](cl_image_format format, cl_image_desc description) {
    cl_int code = CL_SUCCESS;
    EXPECT_EQ(clCreateImage(context(), 0, &format, &description, nullptr, &code), nullptr);
    return code;
  };
  auto widest = info<size_t>(clGetDeviceInfo, device(), CL_DEVICE_IMAGE2D_MAX_WIDTH);
  cl_image_desc small{CL_MEM_OBJECT_IMAGE2D, 4, 4};
  EXPECT_EQ(codeFor(redFloat, {CL_MEM_OBJECT_IMAGE2D, widest + 1, 1}), CL_INVALID_IMAGE_SIZE);
  EXPECT_EQ(codeFor({CL_BGRA, CL_FLOAT}, small), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  EXPECT_EQ(codeFor({CL_RGB, CL_UNORM_SHORT_555}, small), CL_IMAGE_FORMAT_NOT_SUPPORTED);
  EXPECT_EQ(codeFor(redFloat, {CL_MEM_OBJECT_IMAGE1D_BUFFER, 4}), CL_INVALID_IMAGE_DESCRIPTOR);
  EXPECT_NO_THROW(makeImage<float>(redFloat, {CL_MEM_OBJECT_IMAGE2D, widest, 1}, {}));
}

} // namespace
} // namespace clast::test
