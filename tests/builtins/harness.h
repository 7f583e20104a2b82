#pragma once

#include "clast/compiler.h"
#include "runtime/range.h"

#include <gtest/gtest.h>

#include <string>
#include <vector>

namespace clast::tests {

/// What a test compiles for: the device as it is, or with all that can be emulated switched off.
enum class Profile { Native, Emulated };

using Bytes = std::vector<uint8_t>;

/// For Vulkan by way of Kernel-flavour SPIR-V. With CLAST_THROUGH_SPIRV set, every test does that.
CompileResult compileThroughSpirv(const std::string &source, const Options &options);

class BuiltinTest : public testing::TestWithParam<Profile> {
protected:
  BuiltinTest();

  /// Runs each kernel of a program on the buffers, and gives what they print.
  std::string run(const std::string &source, const std::vector<Bytes *> &buffers,
                  const runtime::Range &range) const;

  Options options;
};

#define CLAST_TEST_ON_PROFILES(Suite)                                                              \
  INSTANTIATE_TEST_SUITE_P(On, Suite, testing::Values(Profile::Native, Profile::Emulated),         \
                           [](const auto &info) { return info.index ? "Emulated" : "Native"; })

} // namespace clast::tests
