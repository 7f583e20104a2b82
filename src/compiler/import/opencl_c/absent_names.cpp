#include "compiler/import/opencl_c/absent_names.h"

#include "clast/compiler.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

namespace clast::frontend {
namespace {

struct Absence {
  const char *names;
  /// The names are absent without this feature, or before this version; otherwise always.
  const char *feature;
  std::optional<Standard> since;
  std::string_view reason;
};

constexpr Absence absences[] = {
    {"(convert_|as_)?double[0-9]*(_rt.)?|atomic_double", "cl_khr_fp64", std::nullopt,
     "it needs cl_khr_fp64, which the device lacks"},
    {"(convert_|as_)?half[0-9]*(_rt.)?", "cl_khr_fp16", std::nullopt,
     "it needs cl_khr_fp16, which the device lacks"},
    {"atomic_u?long", "cl_khr_int64_base_atomics", std::nullopt,
     "it needs cl_khr_int64_base_atomics, which the device lacks"},
    {"(read|write)_image(f|i|ui|h)|get_image_.*", "__opencl_c_images", std::nullopt,
     "it needs images, which the device lacks"},
    {"(.*_)?(read|write)_pipe|get_pipe_.*|reserve_id_t|is_valid_reserve_id", nullptr, std::nullopt,
     "pipes are not supported"},
    {"enqueue_(kernel|marker)|get_default_queue|ndrange_(t|[123]D)|queue_t|clk_event_t|"
     "(create_user|is_valid|retain|release)_event|set_user_event_status|get_kernel_.*|"
     "capture_event_profiling_info|CLK_ENQUEUE_.*",
     "__opencl_c_device_enqueue", std::nullopt, "device-side enqueue is not supported"},
    {"(get_(.*_)?)?sub_group(s|_.*)", "__opencl_c_subgroups", std::nullopt,
     "it needs subgroups, which the device lacks"},
    {"ctz|work_group_.*|to_(global|local|private)|get_(enqueued_local_size|.*_linear_id|fence)|"
     "memory_(order|scope).*|atomic_(u?int|u?long|float|flag|init|load|store|exchange|fetch_|"
     "compare_).*",
     nullptr, Standard::CL2_0, "it needs -cl-std=CL2.0 or CL3.0"},
    {"printf|popcount", nullptr, Standard::CL1_2, "it needs -cl-std=CL1.2 or later"},
    {"asm", nullptr, std::nullopt, "inline assembly is not supported"},
};

} // namespace

std::string_view whyAbsent(std::string_view name, const Options &options) {
  for (const Absence &absence : absences) {
    if (!llvm::Regex("^(" + std::string(absence.names) + ")$").match(name))
      continue;
    const bool isThere = absence.feature
                             ? llvm::is_contained(supportedFeatures(options), absence.feature)
                             : absence.since && options.language.standard >= absence.since;
    if (!isThere)
      return absence.reason;
  }
  return {};
}

} // namespace clast::frontend
