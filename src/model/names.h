#pragma once

#include "clast/reflection.h"

#include <array>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// The words that the text formats use for reflection's enumerations.
namespace clast::reflection {

/// In the order of `ArgumentProperty`.
constexpr auto propertyNames = std::to_array<std::string_view>({
    "buffer_identity",      "image_width",
    "image_height",         "image_depth",
    "image_array_size",     "image_mip_levels",
    "image_sample_count",   "image_channel_data_type",
    "image_channel_order",  "image_srgb_channel_order",
    "sampler_address_mode", "sampler_normalized_coordinates",
    "sampler_needs_snap",   "sampler_mask",
    "image_is_flat",        "flat_image_buffer",
    "flat_image_offset",    "flat_image_width",
    "flat_image_height",    "flat_image_pitch",
    "sampler_filter_mode",  "buffer_address_low",
    "buffer_address_high",  "buffer_narrow_address",
    "buffer_size",          "image_unused_channel_bits",
    "extent_size_low",      "extent_size_high",
    "extent_offset_low",    "extent_offset_high",
    "image_needs_filter",   "sampler_linear_mask",
});

std::string_view nameOf(ArgumentKind kind);
std::string_view nameOf(ArgumentProperty property);
std::string_view nameOf(ImplicitStorage storage);
std::string_view nameOf(PushConstantKind kind);
std::string_view nameOf(ModuleBufferBinding::Kind kind);

/// The name and SpecId of each module-wide specialization constant that is present.
std::vector<std::pair<std::string, uint32_t>> namedSpecIds(const SpecConstants &constants);

} // namespace clast::reflection
