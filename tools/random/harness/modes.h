#pragma once

#include <string_view>

namespace clast::random {

/// A way to compile a kernel, none of which may change its results.
struct Mode {
  std::string_view name;
  /// For clBuildProgram.
  std::string_view options;
  /// If not empty, `clast` first makes OpenCL-flavour SPIR-V with these options.
  std::string_view spirvOptions;
  bool has64BitTypes = true;

  bool hasWidePointers() const { return options.find("-arch=spir") == std::string_view::npos; }
};

#define CLAST_MINIMAL_DEVICE                                                                       \
  "--features=-int8,-int16,-int64,-float16,-float64,-storage8,-storage16,-int64-atomics"

/// The first is the only one that every OpenCL driver has.
constexpr Mode modes[] = {
    {"default"},
    {"O0", "-O0 -physical-storage-buffers=false"},
    {"descriptors", "-physical-storage-buffers=false"},
    {"O3", "-O3"},
    {"general", "--variants=false"},
    {"32-bit", "-arch=spir"},
    {"32-bit-O0", "-arch=spir -O0"},
    {"physical", "-physical-storage-buffers --expand-wide-float-operations"},
    {"physical-O0", "-physical-storage-buffers -O0"},
    {"minimal", "-arch=spir " CLAST_MINIMAL_DEVICE, "", false},
    {"minimal-O0", "-O0 " CLAST_MINIMAL_DEVICE, "", false},
    {"spirv", "", "-arch=spir64 -O2"},
    {"spirv-O0", "", "-arch=spir64 -O0"},
};

#undef CLAST_MINIMAL_DEVICE

} // namespace clast::random
