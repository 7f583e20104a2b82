// The calls that make, describe and copy images. tests/images has what kernels do with them.

#include "support/driver.h"

#include <gtest/gtest.h>

#include <array>
#include <numeric>
#include <utility>

namespace clast::test {
namespace {

using Triple = std::array<size_t, 3>;
using Texels = std::vector<int>;

constexpr cl_image_format oneInt{CL_R, CL_SIGNED_INT32};
constexpr Triple zero{};

Texels counting(size_t count) {
  Texels texels(count);
  std::iota(texels.begin(), texels.end(), 0);
  return texels;
}

Texels readImage(cl_mem image, const Triple &region) {
  Texels texels(region[0] * region[1] * region[2]);
  check(clEnqueueReadImage(queue(), image, CL_TRUE, zero.data(), region.data(), 0, 0, texels.data(),
                           0, nullptr, nullptr));
  return texels;
}

/// 3 by 2, from rows of 4.
Handle<cl_mem> plane() {
  return create(clReleaseMemObject, clCreateImage2D, context(), CL_MEM_COPY_HOST_PTR, &oneInt, 3, 2,
                16, counting(8).data());
}

TEST(ImageCalls, A2DImageTakesARowPitch) {
  Handle<cl_mem> image = plane();
  EXPECT_EQ(readImage(image, {3, 2, 1}), (Texels{0, 1, 2, 4, 5, 6}));
  EXPECT_EQ(info<size_t>(clGetImageInfo, image, CL_IMAGE_WIDTH), 3U);
  EXPECT_EQ(info<size_t>(clGetImageInfo, image, CL_IMAGE_HEIGHT), 2U);
  EXPECT_EQ(info<size_t>(clGetImageInfo, image, CL_IMAGE_DEPTH), 0U);
  EXPECT_EQ(info<size_t>(clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE), 4U);
  EXPECT_EQ(info<cl_image_format>(clGetImageInfo, image, CL_IMAGE_FORMAT).image_channel_data_type,
            oneInt.image_channel_data_type);
  EXPECT_EQ(clGetImageInfo(makeBuffer(Texels(1)), CL_IMAGE_WIDTH, 0, nullptr, nullptr),
            CL_INVALID_MEM_OBJECT);
}

TEST(ImageCalls, A3DImageTakesASlicePitch) {
  Handle<cl_mem> image = create(clReleaseMemObject, clCreateImage3D, context(),
                                CL_MEM_COPY_HOST_PTR, &oneInt, 2, 1, 2, 8, 24, counting(12).data());
  EXPECT_EQ(readImage(image, {2, 1, 2}), (Texels{0, 1, 6, 7}));
  EXPECT_EQ(info<size_t>(clGetImageInfo, image, CL_IMAGE_DEPTH), 2U);
  cl_int code = CL_SUCCESS;
  clCreateImage3D(context(), 0, &oneInt, 2, 2, 1, 0, 0, nullptr, &code);
  EXPECT_EQ(code, CL_INVALID_IMAGE_SIZE);
}

TEST(ImageCalls, ImagesAndBuffersTakeOnlyAnEmptyListOfProperties) {
  const cl_mem_properties none[] = {0};
  const cl_mem_properties unknown[] = {0x7777, 1, 0};
  const cl_image_desc shape{CL_MEM_OBJECT_IMAGE1D, 2};
  Texels texels{5, 6};
  Handle<cl_mem> image = create(clReleaseMemObject, clCreateImageWithProperties, context(), none,
                                CL_MEM_COPY_HOST_PTR, &oneInt, &shape, texels.data());
  Handle<cl_mem> buffer = create(clReleaseMemObject, clCreateBufferWithProperties, context(), none,
                                 CL_MEM_COPY_HOST_PTR, 8, texels.data());
  EXPECT_EQ(readImage(image, {2, 1, 1}), texels);
  EXPECT_EQ(readBuffer<int>(buffer), texels);
  size_t size = 0;
  check(clGetMemObjectInfo(buffer, CL_MEM_PROPERTIES, 0, nullptr, &size));
  EXPECT_EQ(size, sizeof none);
  cl_int code = CL_SUCCESS;
  clCreateImageWithProperties(context(), unknown, 0, &oneInt, &shape, nullptr, &code);
  EXPECT_EQ(std::exchange(code, CL_SUCCESS), CL_INVALID_PROPERTY);
  clCreateBufferWithProperties(context(), unknown, 0, 8, nullptr, &code);
  EXPECT_EQ(code, CL_INVALID_PROPERTY);
}

TEST(ImageCalls, WritesAndFillsChangeOnlyTheirRegion) {
  Handle<cl_mem> image = plane();
  const Triple column{1, 2, 1};
  const Texels rowsOfTwo{50, -1, 60, -1};
  const std::array colour{9, 0, 0, 0};
  check(clEnqueueWriteImage(queue(), image, CL_TRUE, Triple{1, 0, 0}.data(), column.data(), 8, 0,
                            rowsOfTwo.data(), 0, nullptr, nullptr));
  check(clEnqueueFillImage(queue(), image, colour.data(), Triple{2, 1, 0}.data(),
                           Triple{1, 1, 1}.data(), 0, nullptr, nullptr));
  EXPECT_EQ(readImage(image, {3, 2, 1}), (Texels{0, 50, 2, 4, 60, 9}));
  EXPECT_EQ(clEnqueueWriteImage(queue(), image, CL_TRUE, Triple{3, 0, 0}.data(), column.data(), 0,
                                0, rowsOfTwo.data(), 0, nullptr, nullptr),
            CL_INVALID_VALUE);
}

TEST(ImageCalls, ARegionIsPackedIntoABuffer) {
  Handle<cl_mem> buffer = makeBuffer(Texels(6, -1));
  auto copyTo = [&](size_t offset) {
    return clEnqueueCopyImageToBuffer(queue(), plane(), buffer, Triple{1, 0, 0}.data(),
                                      Triple{2, 2, 1}.data(), offset, 0, nullptr, nullptr);
  };
  check(copyTo(4));
  EXPECT_EQ(copyTo(12), CL_INVALID_VALUE);
  EXPECT_EQ(readBuffer<int>(buffer), (Texels{-1, 1, 2, 5, 6, -1}));
}

TEST(ImageCalls, ARectangleIsWrittenIntoABuffer) {
  Handle<cl_mem> buffer = makeBuffer(Texels(8, -1));
  check(clEnqueueWriteBufferRect(queue(), buffer, CL_TRUE, Triple{4, 0, 0}.data(),
                                 Triple{0, 1, 0}.data(), Triple{8, 2, 1}.data(), 16, 0, 12, 0,
                                 counting(9).data(), 0, nullptr, nullptr));
  EXPECT_EQ(readBuffer<int>(buffer), (Texels{-1, 3, 4, -1, -1, 6, 7, -1}));
}

TEST(ImageCalls, ASamplerOfOpenCL1SamplesAsItSays) {
  Handle<cl_sampler> sampler = create(clReleaseSampler, clCreateSampler, context(), CL_TRUE,
                                      CL_ADDRESS_REPEAT, CL_FILTER_NEAREST);
  EXPECT_EQ(info<cl_bool>(clGetSamplerInfo, sampler, CL_SAMPLER_NORMALIZED_COORDS),
            cl_bool{CL_TRUE});
  EXPECT_EQ(info<cl_uint>(clGetSamplerInfo, sampler, CL_SAMPLER_ADDRESSING_MODE),
            cl_uint{CL_ADDRESS_REPEAT});
  EXPECT_EQ(info<cl_uint>(clGetSamplerInfo, sampler, CL_SAMPLER_FILTER_MODE),
            cl_uint{CL_FILTER_NEAREST});
  EXPECT_EQ(info<cl_context>(clGetSamplerInfo, sampler, CL_SAMPLER_CONTEXT), context());
  Texels value(1);
  Program(R"(kernel void k(global int *v, read_only image2d_t image, sampler_t sampler) {
    *v = read_imagei(image, sampler, (float2)(1.5f, -0.25f)).x;
  })")
      .run("k", {{1}}, value, plane(), sampler);
  EXPECT_EQ(value[0], 5);
  cl_int code = CL_SUCCESS;
  clCreateSampler(context(), CL_TRUE, CL_FILTER_LINEAR, CL_ADDRESS_REPEAT, &code);
  EXPECT_EQ(code, CL_INVALID_VALUE);
}

} // namespace
} // namespace clast::test
