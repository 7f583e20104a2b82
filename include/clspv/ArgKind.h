// Part of Clast's stand-in for the library of clspv. The names are that project's.
#pragma once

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

} // namespace clspv
