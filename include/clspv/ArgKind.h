// Part of Clast's stand-in for the library of clspv. The names are that project's.
#pragma once

#include "clast/export.h"

#include <string>

namespace clspv {

enum class ArgKind : int {
  Buffer,
  BufferUBO,
  Local,
  Pod,
  PodUBO,
  PodPushConstant,
  SampledImage,
  StorageImage,
  Sampler,
  PointerUBO,
  PointerPushConstant,
  StorageTexelBuffer,
  UniformTexelBuffer,
  ReadOnlyImage = SampledImage,
  WriteOnlyImage = StorageImage,
};

/// The names are those of a descriptor map. An unknown one gives `Buffer`.
CLAST_API const char *GetArgKindName(ArgKind kind);
CLAST_API ArgKind GetArgKindFromName(const std::string &name);

} // namespace clspv
