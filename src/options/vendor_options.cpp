#include "options/vendor_options.h"

namespace clast::target {

void addVendorOptions(OptionTable &table) {
  // No beginning here may cover a mistyped option of OpenCL's or of Clast's.
  auto add = [&](std::string_view vendor, std::initializer_list<std::string_view> beginnings,
                 std::initializer_list<std::string_view> withValue = {}) {
    table.group(vendor);
    for (const std::string_view beginning : beginnings)
      table.ignoreAllLike(beginning);
    for (const std::string_view name : withValue)
      table.value(name, "X", "", [](std::string_view) { return Result<void>(); });
  };
  add("Ignored options of NVIDIA's driver", {"-cl-nv-", "-nv-"},
      {"-cl-nv-arch", "-cl-nv-maxrregcount", "-cl-nv-opt-level"});
  add("Ignored options of AMD's drivers",
      {"-fbin-", "-fno-bin-", "-fsc-", "-frontend", "-fuse-native", "-legacy", "-mcumode",
       "-mno-cumode", "-mwavefrontsize", "-mno-wavefrontsize", "-save-temps"},
      {"-mllvm"});
  add("Ignored options of Intel's drivers",
      {"-cl-intel-", "-ze-", "-auto-prefetch-level", "-cl-fp64-gen-emu",
       "-cl-poison-unsupported-fp64-kernels", "-profiling"},
      {"-cl-intel-num-thread-per-eu", "-cl-intel-reqd-eu-thread-count", "-igc_opts"});
  add("Ignored options of Apple's, Arm's and Qualcomm's drivers",
      {"-cl-auto-vectorize-", "-fkernel-", "-fno-kernel-", "-fregister-allocation", "-qcom-"});
  add("Ignored options of PoCL and other drivers that use Clang",
      {"-fno-builtin", "-fno-strict-aliasing", "-fstrict-aliasing", "-fno-unroll-loops",
       "-funroll-loops", "-spir-std"});
}

} // namespace clast::target
