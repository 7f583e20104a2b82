// What the device reports must hold. These also run as on small devices, through the test layer.

#include "support/driver.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace clast::test {
namespace {

template <class T> T limit(cl_device_info name) { return info<T>(clGetDeviceInfo, device(), name); }

/// `pattern` once for each number below `count`, which stands in for every '#'.
std::string repeated(const std::string &pattern, unsigned count) {
  std::string text;
  for (unsigned index = 0; index < count; ++index)
    for (char letter : pattern)
      text += letter == '#' ? std::to_string(index) : std::string(1, letter);
  return text;
}

void setHandle(cl_kernel kernel, cl_uint index, const void *handle) {
  check(clSetKernelArg(kernel, index, sizeof handle, static_cast<const void *>(&handle)));
}

template <class T> Handle<cl_mem> makeRow(cl_image_format format, std::vector<T> texels) {
  const cl_image_desc description{CL_MEM_OBJECT_IMAGE2D, texels.size(), 1};
  return create(clReleaseMemObject, clCreateImage, context(), CL_MEM_COPY_HOST_PTR, &format,
                &description, texels.data());
}

template <class T> T firstTexel(cl_mem image) {
  const size_t origin[3] = {}, region[] = {1, 1, 1};
  T texel{};
  check(clEnqueueReadImage(queue(), image, CL_TRUE, origin, region, 0, 0, &texel, 0, nullptr,
                           nullptr));
  return texel;
}

TEST(DeviceLimits, TheProfileIsFullOnlyWithItsMinimums) {
  const bool reachesThem = limit<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE) >= 32768 &&
                           limit<cl_uint>(CL_DEVICE_MAX_CONSTANT_ARGS) >= 8 &&
                           limit<cl_uint>(CL_DEVICE_MAX_READ_IMAGE_ARGS) >= 128 &&
                           limit<cl_uint>(CL_DEVICE_MAX_WRITE_IMAGE_ARGS) >= 64 &&
                           limit<size_t>(CL_DEVICE_IMAGE2D_MAX_WIDTH) >= 16384 &&
                           limit<size_t>(CL_DEVICE_IMAGE3D_MAX_WIDTH) >= 2048 &&
                           limit<size_t>(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE) >= 2048;
  EXPECT_EQ(deviceHas("cl_khr_mipmap_image_writes"),
            limit<cl_uint>(CL_DEVICE_MAX_WRITE_IMAGE_ARGS) >= 16);
  const std::string profile = reachesThem ? "FULL_PROFILE" : "EMBEDDED_PROFILE";
  EXPECT_EQ(infoText(clGetDeviceInfo, device(), CL_DEVICE_PROFILE), profile);
  EXPECT_EQ(
      infoText(clGetPlatformInfo, limit<cl_platform_id>(CL_DEVICE_PLATFORM), CL_PLATFORM_PROFILE),
      profile);
  EXPECT_NE(limit<cl_uint>(CL_DEVICE_VENDOR_ID), 0U);
  std::vector<int> macros(2);
  Program(R"(
    kernel void k(global int *defined) {
    #if defined(__EMBEDDED_PROFILE__) && defined(cles_khr_int64)
      defined[0] = 1;
    #endif
    #ifdef cl_khr_mipmap_image_writes
      defined[1] = 1;
    #endif
    })")
      .run("k", {{1}}, macros);
  EXPECT_EQ(macros, (std::vector<int>{!reachesThem, deviceHas("cl_khr_mipmap_image_writes")}));
}

TEST(DeviceLimits, AKernelTakesAsManyConstantArgumentsAsReported) {
  const auto count = limit<cl_uint>(CL_DEVICE_MAX_CONSTANT_ARGS);
  Program program("constant int weights[] = {1, 2, 3};\n"
                  "kernel void k(global int *sum" +
                  repeated(", constant int *c#", count) + ") {\n" +
                  repeated("  *sum += weights[*c# % 3];\n", count) +
                  "  if (*sum < 0) printf(\"%d\", *sum);\n}");
  Kernel kernel(program, "k");
  std::vector<int> sum(1);
  kernel.bind(sum);
  std::vector<Handle<cl_mem>> buffers;
  int expected = 0;
  for (cl_uint index = 0; index < count; ++index) {
    setHandle(kernel, index + 1, buffers.emplace_back(makeBuffer(std::vector{index})));
    expected += int(index % 3 + 1);
  }
  kernel.run({{1}});
  EXPECT_EQ(sum[0], expected);
}

TEST(DeviceLimits, AKernelWritesAsManyImagesAsReportedInAnyFormats) {
  const cl_uint count = std::min(limit<cl_uint>(CL_DEVICE_MAX_WRITE_IMAGE_ARGS), 8U);
  Program program("kernel void k(" + repeated("write_only image2d_t i#, ", count) + "float v) {\n" +
                  repeated("  write_imagef(i#, (int2)0, (float4)v);\n", count) + "}");
  Kernel kernel(program, "k");
  const float one = 1;
  check(clSetKernelArg(kernel, count, sizeof one, &one));
  const std::pair<cl_image_format, uint32_t> formats[] = {{{CL_RGBA, CL_UNORM_INT8}, 0xFFFFFFFF},
                                                          {{CL_R, CL_FLOAT}, 0x3F800000},
                                                          {{CL_RGBA, CL_SNORM_INT8}, 0x7F7F7F7F}};
  for (cl_uint round = 0; round < 2; ++round) {
    std::vector<Handle<cl_mem>> images;
    for (cl_uint index = 0; index < count; ++index)
      setHandle(kernel, index,
                images.emplace_back(makeRow<uint32_t>(formats[(index + round) % 3].first, {0})));
    kernel.run({{1}});
    for (cl_uint index = 0; index < count; ++index)
      EXPECT_EQ(firstTexel<uint32_t>(images[index]), formats[(index + round) % 3].second);
  }
}

TEST(DeviceLimits, FloatsAreFilteredOnEveryDevice) {
  const std::string source =
      repeated("kernel void k#(read_only image2d_t image, global float *out) {\n"
               "  const sampler_t filter = # ? CLK_FILTER_LINEAR : CLK_FILTER_NEAREST;\n"
               "  *out = read_imagef(image, filter, (float2)(1.25f, 0.5f)).x;\n}\n",
               2);
  const Handle<cl_mem> image = makeRow<float>({CL_R, CL_FLOAT}, {0, 4});
  const Handle<cl_mem> out = makeBuffer(std::vector<float>(1));
  Program(source).run("k1", {{1}}, image, out);
  EXPECT_EQ(readBuffer<float>(out)[0], 3);

  // Of kernels that leave it to the device, only one that filters can be refused.
  Program program(source, "--filter-in-kernel=false");
  program.run("k0", {{1}}, image, out);
  EXPECT_EQ(readBuffer<float>(out)[0], 4);
  const cl_int status = Kernel(program, "k1").bind(image, out).enqueue({{1}});
  EXPECT_EQ(readBuffer<float>(out)[0], status == CL_SUCCESS ? 3 : 4);
}

} // namespace
} // namespace clast::test
