// Part of Clast's stand-in for the library of clspv. The names are that project's.
#pragma once

#include "clast/export.h"
#include "clspv/ArgKind.h"

#include <cstdint>
#include <iosfwd>
#include <string>

namespace clspv {
namespace version0 {

/// A row of a descriptor map. `kind` says which of the three `_data` members is filled in.
struct DescriptorMapEntry {
  enum Kind { Sampler, KernelArg, Constant };

  struct SamplerData {
    uint32_t mask;
    /// The row then lists the sampler's names in alphabetical order.
    bool from_sampler_map;
  };

  struct KernelArgData {
    std::string kernel_name;
    std::string arg_name;
    uint32_t arg_ordinal;
    ArgKind arg_kind;
    uint32_t local_spec_id;
    uint32_t local_element_size;
    uint32_t pod_offset;
    uint32_t pod_arg_size;
  };

  struct ConstantData {
    ArgKind constant_kind;
    std::string hex_bytes;
  };

  Kind kind;
  uint32_t descriptor_set;
  uint32_t binding;
  SamplerData sampler_data;
  KernelArgData kernel_arg_data;
  ConstantData constant_data;
};

/// Writes the row, without a line break.
CLAST_API std::ostream &operator<<(std::ostream &stream, const DescriptorMapEntry &entry);

} // namespace version0
} // namespace clspv
