#include "compiler/lower/builtins/table.h"

namespace clast::builtins {
namespace {

/// The code is what OpenCL C's value has over SPIR-V's.
constexpr Form query(spv::Op opcode) {
  return instruction(opcode).writtenBy(writeImageQuery).readBy(readImageQuery);
}

// For Vulkan these need the kernel's bindings, so `lower/vulkan/images` replaces them later.
constexpr Builtin table[] = {
    {"read_image{rest}", "mx*", irregular(writeImageRead)},
    {"write_image{rest}", "mxx*", irregular(writeImageWrite)},
    {"get_image_width", "m", irregular(writeImageSize), nullptr, 0},
    {"get_image_height", "m", irregular(writeImageSize), nullptr, 1},
    {"get_image_depth", "m", irregular(writeImageSize), nullptr, 2},
    {"get_image_array_size", "m", irregular(writeImageArraySize)},
    {"get_image_dim", "m", irregular(writeImageDimensions)},
    {"get_image_channel_order", "m", query(spv::OpImageQueryOrder), nullptr, 0x10B0},
    {"get_image_channel_data_type", "m", query(spv::OpImageQueryFormat), nullptr, 0x10D0},
    {"get_image_num_mip_levels", "m", query(spv::OpImageQueryLevels)},
    {"get_image_num_samples", "m", query(spv::OpImageQuerySamples)},
};

} // namespace

Family imageBuiltins() { return table; }

} // namespace clast::builtins
