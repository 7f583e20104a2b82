// What DPC++'s runtime asks of a driver, beside USM.

#include "support/driver.h"

#include <CL/cl_ext.h>
#include <gtest/gtest.h>
#include <spirv/unified1/spirv.hpp>

namespace clast::test {
namespace {

/// Kernel `add` adds 1 to the variable `n`, which starts as 5. No kernel uses the variable `u`, and
/// kernel `bad` calls a function that is defined nowhere.
std::string moduleWithVariables() {
  enum : uint32_t { Int = 1, Pointer, Void, Signature, One, Five, Used, Unused };
  enum : uint32_t { Add = Unused + 1, AddStart, Old, New, Missing, Bad, BadStart, Call, Bound };
  constexpr uint32_t hostAccess = 6147;
  constexpr uint32_t readWrite = 2;
  auto name = [](std::string_view text) {
    uint32_t word = 0;
    text.copy(reinterpret_cast<char *>(&word), text.size());
    return word;
  };
  const std::vector<uint32_t> instructions[] = {
      {spv::OpCapability, spv::CapabilityKernel},
      {spv::OpMemoryModel, spv::AddressingModelPhysical64, spv::MemoryModelOpenCL},
      {spv::OpEntryPoint, spv::ExecutionModelKernel, Add, name("add")},
      {spv::OpEntryPoint, spv::ExecutionModelKernel, Bad, name("bad")},
      {spv::OpDecorate, Used, hostAccess, readWrite, name("n")},
      {spv::OpDecorate, Unused, hostAccess, readWrite, name("u")},
      {spv::OpDecorate, Missing, spv::DecorationLinkageAttributes, name("f"),
       spv::LinkageTypeImport},
      {spv::OpTypeInt, Int, 32, 0},
      {spv::OpTypePointer, Pointer, spv::StorageClassCrossWorkgroup, Int},
      {spv::OpTypeVoid, Void},
      {spv::OpTypeFunction, Signature, Void},
      {spv::OpConstant, Int, One, 1},
      {spv::OpConstant, Int, Five, 5},
      {spv::OpVariable, Pointer, Used, spv::StorageClassCrossWorkgroup, Five},
      {spv::OpVariable, Pointer, Unused, spv::StorageClassCrossWorkgroup, One},
      {spv::OpFunction, Void, Missing, 0, Signature},
      {spv::OpFunctionEnd},
      {spv::OpFunction, Void, Add, 0, Signature},
      {spv::OpLabel, AddStart},
      {spv::OpLoad, Int, Old, Used},
      {spv::OpIAdd, Int, New, Old, One},
      {spv::OpStore, Used, New},
      {spv::OpReturn},
      {spv::OpFunctionEnd},
      {spv::OpFunction, Void, Bad, 0, Signature},
      {spv::OpLabel, BadStart},
      {spv::OpFunctionCall, Void, Call, Missing},
      {spv::OpReturn},
      {spv::OpFunctionEnd}};
  std::vector<uint32_t> words = {spv::MagicNumber, 0x10000, 0, Bound, 0};
  for (std::vector<uint32_t> instruction : instructions) {
    instruction[0] |= instruction.size() << spv::WordCountShift;
    words.insert(words.end(), instruction.begin(), instruction.end());
  }
  return {reinterpret_cast<const char *>(words.data()), words.size() * sizeof(uint32_t)};
}

cl_int transfer(const char *function, cl_program program, const char *name, int &value,
                size_t offset = 0) {
  using Transfer = cl_int (*)(cl_command_queue, cl_program, const char *, cl_bool, size_t, size_t,
                              void *, cl_uint, const cl_event *, cl_event *);
  auto *platform = info<cl_platform_id>(clGetDeviceInfo, device(), CL_DEVICE_PLATFORM);
  return reinterpret_cast<Transfer>(clGetExtensionFunctionAddressForPlatform(platform, function))(
      queue(), program, name, CL_TRUE, sizeof value, offset, &value, 0, nullptr, nullptr);
}

TEST(Sycl, TheHostReachesVariablesByName) {
  constexpr const char *reading = "clEnqueueReadGlobalVariableINTEL";
  constexpr const char *writing = "clEnqueueWriteGlobalVariableINTEL";
  Program program = Program::fromIl(moduleWithVariables());
  auto read = [&](const char *name) {
    int value = 0;
    check(transfer(reading, program, name, value));
    return value;
  };
  check(Kernel(program, "add").enqueue({{1}}));
  EXPECT_EQ(read("n"), 6);
  int value = 40;
  check(transfer(writing, program, "n", value));
  check(Kernel(program, "add").enqueue({{1}}));
  EXPECT_EQ(read("n"), 41);
  EXPECT_EQ(read("u"), 1);
  EXPECT_EQ(transfer(writing, program, "n", value, 1), CL_INVALID_VALUE);
  EXPECT_EQ(transfer(writing, program, "x", value), CL_INVALID_ARG_VALUE);
}

TEST(Sycl, AKernelThatCannotBeCompiledFailsAlone) {
  Program program = Program::fromIl(moduleWithVariables());
  EXPECT_EQ(infoText(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES), "add");
  EXPECT_NE(buildLog(program).find("kernel 'bad' is left out: undefined function 'f'"),
            std::string::npos);
}

TEST(Sycl, OnlyTheReportedSubgroupSizeCanBeRequired) {
  if (!deviceHas("cl_intel_required_subgroup_size"))
    GTEST_SKIP() << "the device has no subgroups";
  auto size = info<size_t>(clGetDeviceInfo, device(), CL_DEVICE_SUB_GROUP_SIZES_INTEL);
  Program program(R"(#define REQUIRING(n) __attribute__((intel_reqd_sub_group_size(n))) kernel void
  REQUIRING(SIZE) fits(global int *p) { *p = sub_group_reduce_add(1); }
  REQUIRING(2 * SIZE) wider(global int *p) { *p = sub_group_reduce_add(1); }
  REQUIRING(2 * SIZE) asking(global int *p) { *p = get_max_sub_group_size(); }
  REQUIRING(2 * SIZE) blind(global int *p) { *p = 5; })",
                  "-cl-std=CL3.0 -DSIZE=" + std::to_string(size));
  std::vector<int> count(1);
  program.run("fits", {{2 * size}, {2 * size}}, count);
  EXPECT_EQ(size_t(count[0]), size);
  Kernel wider(program, "wider");
  EXPECT_EQ(info<size_t>(clGetKernelSubGroupInfo, wider, device(),
                         CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL, 0, nullptr),
            2 * size);
  EXPECT_EQ(wider.bind(count).enqueue({{2 * size}}), CL_OUT_OF_RESOURCES);
  EXPECT_EQ(Kernel(program, "asking").bind(count).enqueue({{1}}), CL_OUT_OF_RESOURCES);
  program.run("blind", {{1}}, count);
  EXPECT_EQ(count[0], 5);
}

} // namespace
} // namespace clast::test
