#include "programs.h"

#include <clast/formats.h>
#include <clspv/Compiler.h>
#include <clspv/Sampler.h>
#include <gtest/gtest.h>

#include <array>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>

#include <unistd.h>

namespace clast::test {
namespace {

using Words = std::vector<uint32_t>;
using clspv::version0::DescriptorMapEntry;

Words compileShade() {
  Words words;
  EXPECT_EQ(clspv::CompileFromSourceString(shade, "", "--validate", &words), 0);
  return words;
}

TEST(ClspvApi, HasTheDefaultsOfClspv) {
  Words words = compileShade();
  EXPECT_EQ(words.at(1), 0x10000U);
  EXPECT_EQ(reflect(words)->kernels.at(0).arguments.at(1).kind, ArgumentKind::PodPushConstant);

  std::string log;
  EXPECT_NE(clspv::CompileFromSourceString(faulty, "", "", &words, &log), 0);
  EXPECT_TRUE(log.starts_with("source.cl:2:10: error:")) << log;
}

TEST(ClspvApi, TheOlderFormReturnsTheDescriptorMap) {
  Words words;
  std::vector<DescriptorMapEntry> entries;
  testing::internal::CaptureStderr();
  int status = clspv::CompileFromSourceString(
      shade, samplerMap, "--validate -samplermap=none -o none -descriptormap=none", &words,
      &entries);
  std::string warnings = testing::internal::GetCapturedStderr();
  ASSERT_EQ(status, 0) << warnings;
  for (const char *option :
       {"-samplermap is ignored", "-o is ignored", "-descriptormap is ignored"})
    EXPECT_NE(warnings.find(option), std::string::npos) << warnings;
  EXPECT_FALSE(std::filesystem::exists("none"));

  std::ostringstream map;
  for (const DescriptorMapEntry &entry : entries)
    map << '\n' << entry;
  EXPECT_EQ(map.str(), R"(
sampler,39,samplerExpr,"CLK_ADDRESS_REPEAT|CLK_FILTER_LINEAR|CLK_NORMALIZED_COORDS_TRUE",descriptorSet,0,binding,0
sampler,18,samplerExpr,"CLK_ADDRESS_CLAMP_TO_EDGE|CLK_FILTER_NEAREST|CLK_NORMALIZED_COORDS_FALSE",descriptorSet,0,binding,1
kernel,shade,arg,out,argOrdinal,0,descriptorSet,1,binding,0,offset,0,argKind,buffer
kernel,shade,arg,gain,argOrdinal,1,descriptorSet,1,binding,1,offset,0,argKind,pod,argSize,4
kernel,shade,arg,in,argOrdinal,2,descriptorSet,1,binding,2,offset,0,argKind,ro_image
kernel,shade,arg,tile,argOrdinal,3,argKind,local,arrayElemSize,4,arrayNumElemSpecId,3
kernel,shade,arg,row,argOrdinal,4,descriptorSet,1,binding,3,offset,0,argKind,pod,argSize,4)");
  EXPECT_EQ(entries.at(4).kernel_arg_data.arg_kind, clspv::ArgKind::ReadOnlyImage);
}

TEST(ClspvApi, LinksBitcodeFromSeparateCompiles) {
  std::vector<std::string> objects;
  Words words;
  std::string log;
  for (const char *source : {"#include \"f.h\"\nkernel void k(global int *out) { *out = f(); }",
                             "int f(void) { return 7; }"}) {
    ASSERT_EQ(clspv::CompileFromSourcesStringWithHeaders({source}, {{"f.h", "int f(void);"}},
                                                         "--output-format=bc", &words, &log),
              0)
        << log;
    objects.emplace_back(reinterpret_cast<const char *>(words.data()), 4 * words.size());
  }
  ASSERT_EQ(clspv::CompileFromSourcesString(objects, "-x ir --validate", &words, &log), 0) << log;
  Words whole;
  clspv::CompileFromSourceString("kernel void k(global int *out) { *out = 7; }", "", "", &whole);
  EXPECT_EQ(words, whole);
}

TEST(ClspvApi, CompileIsTheCommand) {
  std::string stem = testing::TempDir() + "clast-library-" + std::to_string(getpid());
  std::string source = stem + ".cl";
  std::string output = stem + ".spv";
  std::ofstream(source) << shade;
  std::array arguments = {"clspv", source.c_str(), "-o", output.c_str()};
  EXPECT_EQ(clspv::Compile(arguments.size(), arguments.data()), 0);
  Words expected = compileShade();
  Words written(expected.size());
  std::ifstream(output).read(reinterpret_cast<char *>(written.data()), 4 * written.size());
  EXPECT_EQ(written, expected);
  std::filesystem::remove(source);
  std::filesystem::remove(output);
}

TEST(ClspvApi, TheCFunction) {
  const char *text = shade.c_str();
  char *output = nullptr;
  size_t size = 0;
  char *log = nullptr;
  ASSERT_EQ(clspvCompileFromSourcesString(1, nullptr, &text, "", &output, &size, &log),
            CLSPV_SUCCESS);
  Words expected = compileShade();
  ASSERT_EQ(size, 4 * expected.size());
  EXPECT_EQ(std::memcmp(output, expected.data(), size), 0);
  clspvFreeOutputBuildObjs(output, log);

  size_t cut = shade.size() - 1;
  EXPECT_EQ(clspvCompileFromSourcesString(1, &cut, &text, nullptr, &output, &size, &log),
            CLSPV_ERROR);
  EXPECT_NE(std::strstr(log, "expected '}'"), nullptr);
  clspvFreeOutputBuildObjs(output, log);
  EXPECT_EQ(clspvCompileFromSourcesString(0, nullptr, nullptr, "", &output, &size, nullptr),
            CLSPV_INVALID_ARG);
}

TEST(ClspvApi, Names) {
  EXPECT_STREQ(clspv::GetSamplerCoordsName(39), "CLK_NORMALIZED_COORDS_TRUE");
  EXPECT_STREQ(clspv::GetSamplerAddressingModeName(39), "CLK_ADDRESS_REPEAT");
  EXPECT_STREQ(clspv::GetSamplerFilteringModeName(39), "CLK_FILTER_LINEAR");
  EXPECT_STREQ(clspv::GetArgKindName(clspv::ArgKind::PodUBO), "pod_ubo");
  EXPECT_EQ(clspv::GetArgKindFromName("wo_image"), clspv::ArgKind::WriteOnlyImage);
}

} // namespace
} // namespace clast::test
