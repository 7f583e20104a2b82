// A program binary opens only on the device that it names. So these tests put in the name of the
// present device, by their own knowledge of the format, and check separately that a device's name
// is still what the release made of it.

#include "runtime/adapter.h"
#include "runtime/disk_cache.h"
#include "support/driver.h"

#include <gtest/gtest.h>

#include <cstring>
#include <fstream>
#include <numeric>
#include <optional>
#include <sstream>

namespace clast::test {
namespace {

/// "CLASTBIN" and a digest come first, and then fields that each start with their length.
constexpr size_t headerSize = 24;
constexpr size_t deviceField = 1;

std::string readStored(const std::string &name) {
  std::ifstream file(CLAST_STORED "/0.1.0/" + name, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

std::vector<std::string> fieldsOf(const std::string &binary) {
  std::vector<std::string> fields;
  for (size_t at = headerSize; at + sizeof(uint64_t) <= binary.size();) {
    uint64_t size = 0;
    std::memcpy(&size, &binary[at], sizeof size);
    fields.push_back(binary.substr(at + sizeof size, size));
    at += sizeof size + size;
  }
  return fields;
}

std::string binaryFrom(const std::vector<std::string> &fields) {
  std::string record;
  for (const std::string &field : fields)
    record.append(runtime::bytesOf(std::array<uint64_t, 1>{field.size()})).append(field);
  return "CLASTBIN" + std::string(runtime::bytesOf(runtime::digestOf(record))) + record;
}

std::string presentDevice() {
  Program program("kernel void k() {}");
  std::string binary(info<size_t>(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES), '\0');
  char *destination = binary.data();
  check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof destination, &destination, nullptr));
  return fieldsOf(binary).at(deviceField);
}

Handle<cl_program> load(const std::string &name) {
  const std::string stored = readStored(name);
  std::vector<std::string> fields = fieldsOf(stored);
  EXPECT_TRUE(binaryFrom(fields) == stored) << "the digest has changed";
  fields.at(deviceField) = presentDevice();
  const std::string binary = binaryFrom(fields);
  const auto *bytes = reinterpret_cast<const unsigned char *>(binary.data());
  const size_t size = binary.size();
  cl_device_id only = device();
  return create(clReleaseProgram, clCreateProgramWithBinary, context(), 1, &only, &size, &bytes,
                nullptr);
}

TEST(StoredBinaries, NameTheirDeviceAsItIsStillNamed) {
  const std::string stored = fieldsOf(readStored("addresses.bin")).at(deviceField);
  runtime::Adapter adapter;
  VkPhysicalDeviceProperties &properties = adapter.properties;
  std::istringstream text(stored);
  std::getline(text, adapter.name);
  std::getline(text, adapter.driver);
  text >> properties.vendorID >> properties.deviceID >> properties.driverVersion;
  text.ignore();
  text.read(reinterpret_cast<char *>(adapter.driverUuid.data()), VK_UUID_SIZE);
  text.read(reinterpret_cast<char *>(properties.pipelineCacheUUID), VK_UUID_SIZE);
  EXPECT_EQ(adapter.identity(), stored);
}

class StoredBinary : public testing::TestWithParam<const char *> {
protected:
  void SetUp() override {
    if (GetParam() == std::string("addresses.bin") && !deviceHasAddresses())
      GTEST_SKIP() << "the device has no buffer addresses";
    program.emplace(load(GetParam()));
  }

  std::optional<Program> program;
  const Range group{{8}, {8}};
  const std::vector<int> counting{0, 1, 2, 3, 4, 5, 6, 7};
  std::vector<int> out = std::vector<int>(8);
};

TEST_P(StoredBinary, TakesEachKindOfValue) {
  const struct {
    int add;
    float scale;
  } step{1, 2};
  program->run("values", {{8}, {8}, {1000}}, out, counting, Local{32}, step);
  EXPECT_EQ(out, (std::vector{1267, 1205, 1131, 1089, 1043, 1021, 1007, 1001}));
}

TEST_P(StoredBinary, ObservesAddresses) {
  Handle<cl_mem> a = makeBuffer(counting);
  program->run("addresses", group, out, a, makeBuffer(std::vector(8, 50)));
  EXPECT_EQ(out, (std::vector{0, 50, 2, 50, 4, 50, 6, 50}));
  program->run("addresses", group, out, a, a);
  EXPECT_EQ(out, (std::vector{1000, 1001, 1002, 1003, 1004, 1005, 1006, 1007}));
  program->run("addresses", group, out, a, nullptr);
  EXPECT_EQ(out, (std::vector{100, 101, 102, 103, 104, 105, 106, 107}));
}

TEST_P(StoredBinary, KeepsVariablesBetweenLaunches) {
  for (int expected : {101, 102}) {
    program->run("variables", group, out);
    EXPECT_EQ(out[0], expected);
  }
}

TEST_P(StoredBinary, Prints) {
  testing::internal::CaptureStdout();
  EXPECT_NO_THROW(program->run("prints", group, counting));
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "stored 2 0.5 3,4\n");
}

TEST_P(StoredBinary, UsesImagesAndSamplers) {
  std::vector<float> texels(8);
  std::iota(texels.begin(), texels.end(), 0);
  const cl_image_format format{CL_R, CL_FLOAT};
  const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, 8, 1};
  auto image = [&] {
    return create(clReleaseMemObject, clCreateImage, context(), CL_MEM_COPY_HOST_PTR, &format,
                  &shape, texels.data());
  };
  const cl_sampler_properties border[] = {CL_SAMPLER_NORMALIZED_COORDS, CL_FALSE, 0};
  Handle<cl_mem> result = image();
  program->run("images", group, result, image(),
               create(clReleaseSampler, clCreateSamplerWithProperties, context(), border));
  const size_t origin[] = {0, 0, 0};
  const size_t region[] = {8, 1, 1};
  check(clEnqueueReadImage(queue(), result, CL_TRUE, origin, region, 0, 0, texels.data(), 0,
                           nullptr, nullptr));
  EXPECT_EQ(texels, (std::vector<float>{1801, 1802, 1804, 1806, 1808, 1810, 1812, 1813}));
}

TEST_P(StoredBinary, DescribesItsArguments) {
  EXPECT_EQ(infoText(clGetKernelArgInfo, Kernel(*program, "values"), 3, CL_KERNEL_ARG_TYPE_NAME),
            "Step");
}

INSTANTIATE_TEST_SUITE_P(Release0_1_0, StoredBinary,
                         testing::Values("executable.bin", "addresses.bin", "object.bin"));

} // namespace
} // namespace clast::test
