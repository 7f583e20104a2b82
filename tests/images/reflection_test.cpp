// What only the compiler's own interface and the runtime can show.

#include "clast/compiler.h"
#include "runtime/declared_formats.h"
#include "runtime/queue.h"

#include <CL/cl.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <set>

namespace clast {
namespace {

using enum ArgumentProperty;

CompileResult compileSource(const std::string &source, const std::string &optionText,
                            Options defaults = {}) {
  defaults.spirv.validate = true;
  return compile({{{"k.cl", source}}, {}, *parseOptions(optionText, defaults)});
}

std::set<ArgumentProperty> implicitProperties(const std::string &body,
                                              const std::string &options = "") {
  CompileResult result = compileSource(
      "kernel void k(image2d_t plain, image3d_t volume, sampler_t s, global float4 *v) {" + body +
          "}",
      options);
  EXPECT_TRUE(result.succeeded) << formatDiagnostics(result.diagnostics);
  std::set<ArgumentProperty> properties;
  Reflection decoded = *reflect(result.words());
  for (const ImplicitArgument &implicit : decoded.kernels.at(0).implicitArguments)
    properties.insert(implicit.property);
  return properties;
}

TEST(ImageReflection, OnlyWhatIsUsedIsPassed) {
  using Set = std::set<ArgumentProperty>;
  EXPECT_EQ(implicitProperties("*v = read_imagef(plain, s, v->xy) * get_image_width(plain);",
                               "--snap-negative-coordinates=false --filter-in-kernel=false"),
            Set());
  EXPECT_EQ(implicitProperties("*v = get_image_height(plain);", "--image-queries=implicit"),
            Set{ImageHeight});
  EXPECT_EQ(implicitProperties("*v = read_imagef(volume, s, *v);"),
            (Set{SamplerMask, SamplerLinearMask, ImageNeedsFilter}));
  EXPECT_EQ(implicitProperties("*v = read_imagef(plain, s, v->xy);"),
            (Set{SamplerNeedsSnap, SamplerLinearMask, ImageNeedsFilter}));
  EXPECT_EQ(implicitProperties("const sampler_t l = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;"
                               "*v = read_imagef(volume, l, *v);"),
            Set());
}

TEST(ImageReflection, ALiteralSamplerMustBeInTheSamplerMap) {
  const char *source = R"(constant sampler_t s = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
    kernel void k(image2d_t image, global float4 *v) { *v = read_imagef(image, s, (int2)0); })";
  Options options;
  options.interface.samplerMap = {0x12, 0x14};
  std::vector<LiteralSampler> bound = compileSource(source, "", options).reflection.literalSamplers;
  ASSERT_EQ(bound.size(), 2U);
  EXPECT_EQ(std::pair(bound[1].mask, bound[1].descriptor.binding), std::pair(0x14U, 1U));

  options.interface.samplerMap = {0x12};
  std::string message = formatDiagnostics(compileSource(source, "", options).diagnostics);
  EXPECT_TRUE(message.starts_with("k.cl:2:") && message.find("sampler map") != message.npos)
      << message;
}

runtime::Outcome<uint32_t> countSamples(const std::string &queryMode) {
  using namespace runtime;
  InstanceOptions options;
  if (const char *validate = std::getenv("CLAST_VALIDATE"); validate && *validate == '1')
    options.onValidationMessage = [](std::string_view text) { ADD_FAILURE() << text; };
  CLAST_TRY_ASSIGN(auto instance, Instance::create(options));
  CLAST_TRY_ASSIGN(auto device, Device::open(*instance, instance->adapters().front()));
  DeviceFeatures features = device->features();
  addDeclaredFormatFeatures(features);
  CompileResult compiled = compileSource(R"(
    #pragma OPENCL EXTENSION cl_khr_gl_msaa_sharing : enable
    kernel void k(image2d_msaa_t image, global int *v) { *v = get_image_num_samples(image); })",
                                         "--image-queries=" + queryMode, {.device = features});
  CLAST_TRY_ASSIGN(auto module, Module::create(*device, compiled.words()));
  CLAST_TRY_ASSIGN(auto image,
                   Image::create(*device, {.format = {CL_RGBA, CL_UNORM_INT8}, .samples = 4}));
  CLAST_TRY_ASSIGN(BufferRange result, Buffer::create(*device, sizeof(uint32_t)));
  uint32_t count = 0;
  Queue &queue = device->queue();
  CLAST_TRY_ASSIGN(auto kernel, module->kernel("k"));
  CLAST_TRY_ASSIGN(Launch launch, prepareLaunch(std::move(kernel), {image, result}, {}));
  CLAST_TRY(queue.launch(launch));
  CLAST_TRY(queue.read(result, &count));
  CLAST_TRY(queue.finish());
  return count;
}

TEST(ImageReflection, SampleCount) {
  for (const char *mode : {"native", "implicit"}) {
    runtime::Outcome<uint32_t> count = countSamples(mode);
    ASSERT_TRUE(count) << count.error().message;
    EXPECT_EQ(*count, 4U);
  }
}

} // namespace
} // namespace clast
